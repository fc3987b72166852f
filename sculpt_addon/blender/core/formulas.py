"""Node groups written as formulas: arithmetic on sockets adds the nodes that do it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import bpy

from .nodes import connect, set_properties, tree_of

MARK = "primwright"  # a custom property, on the blocks of ours that have no group of settings
_COLUMN, _ROW, _ROWS = 200, 220, 8
_VECTOR_OPERATIONS = {"LENGTH", "NORMALIZE", "DOT_PRODUCT", "CROSS_PRODUCT", "DISTANCE"}


class Value:
    """An output socket."""

    def __init__(self, socket: Any) -> None:
        self.socket = socket

    def math(self, operation: str, *others: object) -> "Value":
        """By the names of the Math and Vector Math nodes' operations."""
        inputs = (self, *others)
        is_vector = operation in _VECTOR_OPERATIONS or any(map(_is_vector, inputs))
        kind = "ShaderNodeVectorMath" if is_vector else "ShaderNodeMath"
        return Nodes(self.socket.id_data).add(kind, *inputs, operation=operation)[0]

    def __add__(self, other: object) -> "Value":
        return self.math("ADD", other)

    def __sub__(self, other: object) -> "Value":
        return self.math("SUBTRACT", other)

    def __rsub__(self, other: float) -> "Value":
        return self.math("MULTIPLY_ADD", -1, other)

    def __mul__(self, other: object) -> "Value":
        return self.math("MULTIPLY", other)

    def __truediv__(self, other: object) -> "Value":
        return self.math("DIVIDE", other)

    def clamped(self, least: object, most: object) -> "Value":
        return self.math("MAXIMUM", least).math("MINIMUM", most)

    def xyz(self) -> list["Value"]:
        return Nodes(self.socket.id_data).add("ShaderNodeSeparateXYZ", self)


class Nodes:
    def __init__(self, tree: Any) -> None:
        self.tree = tree

    @classmethod
    def afresh(cls, owner: Any) -> "Nodes":
        """The tree of a material or a light, emptied."""
        tree_of(owner).nodes.clear()
        return cls(owner.node_tree)

    def add(self, kind: str, *inputs: object, **properties: object) -> list[Value]:
        """The outputs that the new node shows. `inputs` go to those that it shows, in order."""
        node = self.tree.nodes.new(kind)
        column, row = divmod(len(self.tree.nodes), _ROWS)
        node.location = column * _COLUMN, -row * _ROW
        set_properties(node, properties)
        return self.feed(node, *inputs)

    def feed(self, node: Any, *inputs: object) -> list[Value]:
        """None leaves an input as it is."""
        for socket, value in zip((each for each in node.inputs if each.enabled), inputs, strict=False):
            if isinstance(value, Value):
                connect(socket, value.socket)
            elif value is not None:
                is_spread = socket.type == "VECTOR" and not _is_vector(value)
                connect(socket, (value,) * 3 if is_spread else value)
        return [Value(socket) for socket in node.outputs if socket.enabled]

    def output(self, kind: str, name: str, *inputs: object, **properties: object) -> Value:
        """For nodes whose outputs differ between releases."""
        return Value(self.add(kind, *inputs, **properties)[0].socket.node.outputs[name])

    def vector(self, *xyz: object) -> Value:
        return self.add("ShaderNodeCombineXYZ", *xyz)[0]


def node_group(
    name: str, kind: str, inputs: Mapping[str, str], output: str, build: Callable[..., Value]
) -> Any:
    """Ours of this name, made on first use. `build` is given Nodes and the inputs, whose types are named."""
    if group := marked(bpy.data.node_groups, name):
        return group
    tree: Any = bpy.data.node_groups.new(name, kind)  # type: ignore[arg-type]
    tree[MARK] = name
    for label, socket_type in inputs.items():
        socket = tree.interface.new_socket(label, in_out="INPUT", socket_type=f"NodeSocket{socket_type}")
        socket.hide_in_modifier = True  # they follow settings that are elsewhere
    tree.interface.new_socket(output, in_out="OUTPUT", socket_type=f"NodeSocket{output}")
    nodes = Nodes(tree)
    nodes.add("NodeGroupOutput", build(nodes, *nodes.add("NodeGroupInput")[: len(inputs)]))
    return tree


def marked(blocks: Iterable[Any], name: str) -> Any:
    """The block of this file that we made under `name`, or None."""
    return next((block for block in blocks if block.get(MARK) == name and not block.library), None)


def is_group(tree: Any, name: str) -> bool:
    """Whether this is the `node_group` of that name, whatever it is called now."""
    return tree is not None and tree.get(MARK) == name


def set_inputs(modifier: Any, *values: object) -> None:
    """Of a Geometry Nodes modifier, after its geometry."""
    sockets = [each for each in modifier.node_group.interface.items_tree if each.in_out == "INPUT"]
    for socket, value in zip(sockets[1:], values, strict=True):
        if hasattr(modifier, "properties"):  # from Blender 5.2
            getattr(modifier.properties.inputs, socket.identifier).value = value
        else:
            modifier[socket.identifier] = value
    modifier.id_data.update_tag()


def _is_vector(value: object) -> bool:
    return isinstance(value, tuple) or (isinstance(value, Value) and value.socket.type == "VECTOR")
