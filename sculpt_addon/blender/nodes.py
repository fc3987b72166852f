"""Building node trees."""

from typing import Any

import bpy


def emptied_tree(material: Any) -> Any:
    if material.node_tree is None:  # before Blender 5.0
        material.use_nodes = True
    material.node_tree.nodes.clear()
    return material.node_tree


def add_shader_node(tree: Any, kind: str, location: tuple[int, int], **properties: Any) -> Any:
    """`kind` is the type's name after "ShaderNode"."""
    node = tree.nodes.new(f"ShaderNode{kind}")
    node.location = location
    for name, value in properties.items():
        setattr(node, name, value)
    return node


def feed(node: Any, **inputs: Any) -> None:
    """`connect` the inputs of these names, with underscores for spaces."""
    for name, value in inputs.items():
        connect(node.inputs[name.replace("_", " ")], value)


def connect(socket: Any, value: Any) -> None:
    """Link `socket` to `value` if that is a socket, else set it."""
    if isinstance(value, bpy.types.NodeSocket):
        socket.id_data.links.new(value, socket)
    elif socket.default_value != value:  # each assignment makes Blender update the tree
        socket.default_value = value
