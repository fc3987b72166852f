"""Building node trees. For each change to one, Blender looks through all the others, so few are made."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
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
        for name, value in properties.items():
            if getattr(node, name) != value:
                setattr(node, name, value)
        return node


@contextmanager
def building_nodes(material: Material) -> Iterator[Tree]:
    """Afterwards the material has only the nodes that the block asked for."""
    if material.node_tree is None:  # before Blender 5.0
        material.use_nodes = True
    tree = Tree(material.node_tree)  # type: ignore[arg-type]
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
    if isinstance(value, (tuple, float)):
        return np.array(value, np.float32).tolist() == (list(stored) if isinstance(value, tuple) else stored)
    return stored == value
