"""Building node trees with few changes, since for each one Blender looks through all the other trees.

`Tree` is for materials that are painted again and again, and `formulas` for trees that are written whole.
"""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from bpy.types import Material, Node, NodeSocket, NodeTree


class Tree:
    """Hands out the nodes that a tree already has before it adds any."""

    def __init__(self, tree: NodeTree) -> None:
        self.nodes, self.spare = tree.nodes, tree.nodes[:]

    def add(self, kind: str, location: tuple[int, int], **properties: object) -> Any:
        """`kind` is the type's name after "ShaderNode"."""
        node: Any = next((node for node in self.spare if node.bl_idname == f"ShaderNode{kind}"), None)
        if node is None:
            node = self.nodes.new(f"ShaderNode{kind}")
        else:
            self.spare.remove(node)
        if node.location[:] != location:
            node.location = location
        set_properties(node, properties)
        return node


def tree_of(owner: Any) -> Any:
    """Of a material or a light."""
    if owner.node_tree is None:  # before Blender 5.0, or 5.1 for a light
        owner.use_nodes = True
    return owner.node_tree


def set_properties(node: Node, properties: Mapping[str, object]) -> None:
    for name, value in properties.items():
        if getattr(node, name) != value:
            setattr(node, name, value)


@contextmanager
def building_nodes(material: Material) -> Iterator[Tree]:
    """Afterwards the material has only the nodes that the block asked for."""
    tree = Tree(tree_of(material))
    if tree.nodes.id_data.animation_data:
        tree.nodes.id_data.animation_data_clear()
    yield tree
    for node in tree.spare:
        tree.nodes.remove(node)


def feed(node: Node, **inputs: object) -> None:
    """`connect` the inputs of these names, with underscores for spaces."""
    for name, value in inputs.items():
        connect(node.inputs[name.replace("_", " ")], value)


def connect(socket: Any, value: object) -> None:
    """Link `socket` to `value` if that is a socket, else set it."""
    links = socket.id_data.links
    link = next(link for link in links if link.to_socket == socket) if socket.is_linked else None
    if isinstance(value, NodeSocket):
        if link is None or link.from_socket != value:
            links.new(value, socket)
        return
    if link is not None:
        links.remove(link)
    if not _is_stored_as(value, socket.default_value):
        socket.default_value = value


def _is_stored_as(value: object, stored: Any) -> bool:
    """Blender rounds a float to 32 bits."""
    if isinstance(value, tuple):
        return array("f", value).tolist() == list(stored)
    if isinstance(value, float):
        return array("f", [value])[0] == stored
    return stored == value


def math_node(tree: Tree, location: tuple[int, int], operation: str, *inputs: object) -> Any:
    """Its output."""
    node = tree.add("Math", location, operation=operation)
    for socket, value in zip(node.inputs, (*inputs, 0.5), strict=False):
        connect(socket, value)
    return node.outputs[0]


def times(tree: Tree, location: tuple[int, int], value: object, factor: float) -> Any:
    """`value` is a socket, or None for 1."""
    if value is None or factor == 1:
        return factor if value is None else value
    return math_node(tree, location, "MULTIPLY", value, factor)


def tinted(tree: Tree, location: tuple[int, int], color: object, tint: Sequence[float]) -> Any:
    """`color` is a socket, or None for white. `tint` is RGB."""
    if color is None or tuple(tint) == (1, 1, 1):
        return (*tint, 1.0) if color is None else color
    mix = tree.add("Mix", location, data_type="RGBA", blend_type="MULTIPLY")
    sockets = {socket.identifier: socket for socket in (*mix.inputs, *mix.outputs)}
    for name, value in ("Factor_Float", 1), ("A_Color", color), ("B_Color", (*tint, 1.0)):
        connect(sockets[name], value)
    return sockets["Result_Color"]


def mixed(tree: Tree, location: tuple[int, int], *inputs: object) -> Any:
    """The output of a Mix Shader node."""
    mix = tree.add("MixShader", location)
    for socket, value in zip(mix.inputs, inputs, strict=True):
        connect(socket, value)
    return mix.outputs[0]
