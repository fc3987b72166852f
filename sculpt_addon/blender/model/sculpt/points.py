"""Showing a sculpt's control vertices as dots in their map colours."""

from typing import Any

import bpy
import numpy as np

from ....geometry.surface import Surface
from ...core.meshes import COLOR_LAYER
from ...core.nodes import building_nodes, connect, feed

NAME = "Sculpt Dots"
_DOT_RADIUS = 0.011  # as a share of the sculpt's average side


def colored_points(surface: Surface, mirror: bool) -> Surface:
    """The vertices of a unit-size sculpt alone, each in the colour of its pixel."""
    colors = surface.positions * (-1 if mirror else 1, 1, 1) + 0.5
    nothing = np.empty(0, np.int32)
    return Surface(
        surface.positions, nothing, nothing, colors=np.column_stack([colors, np.ones(len(colors))])
    )


def show_dots(obj: bpy.types.Object, shown: bool = True) -> None:
    """Bare vertices do not render, so a modifier puts a small ball on each."""
    modifier: Any = obj.modifiers.get(NAME)
    if shown and not modifier:
        modifier = obj.modifiers.new(NAME, "NODES")
        modifier.node_group = bpy.data.node_groups.get(NAME) or _new_dot_nodes()
    elif modifier and not shown:
        obj.modifiers.remove(modifier)


def _new_dot_nodes() -> Any:
    tree: Any = bpy.data.node_groups.new(NAME, "GeometryNodeTree")  # type: ignore[arg-type]
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")

    def add(kind: str, inputs: dict[str | int, object], **options: str) -> Any:
        node = tree.nodes.new(kind)
        node.location = (180 * len(tree.nodes), 0)
        for option, value in options.items():
            setattr(node, option, value)
        for socket, fed in inputs.items():
            connect(node.inputs[socket], fed)
        return node.outputs

    vertices = add("NodeGroupInput", {})[0]
    # The dots undo the object's uneven scale, to stay round.
    scale = add("GeometryNodeObjectInfo", {"Object": add("GeometryNodeSelfObject", {})[0]})["Scale"]
    scale = add("ShaderNodeVectorMath", {0: scale}, operation="ABSOLUTE")[0]
    side = add("ShaderNodeVectorMath", {0: scale, 1: (1 / 3,) * 3}, operation="DOT_PRODUCT")["Value"]
    evened = add("ShaderNodeVectorMath", {0: side, 1: scale}, operation="DIVIDE")[0]
    ball = add("GeometryNodeMeshIcoSphere", {"Radius": _DOT_RADIUS, "Subdivisions": 1})[0]
    dots = add("GeometryNodeInstanceOnPoints", {"Points": vertices, "Instance": ball, "Scale": evened})[0]
    dots = add("GeometryNodeRealizeInstances", {0: dots})[0]
    dots = add("GeometryNodeSetMaterial", {0: dots, "Material": _new_dot_material()})[0]
    # The vertices stay in the result, which hands on the active colour and lets export find them.
    joined = add("GeometryNodeJoinGeometry", {0: dots})[0]
    tree.links.new(vertices, joined.node.inputs[0])
    add("NodeGroupOutput", {0: joined})
    return tree


def _new_dot_material() -> bpy.types.Material:
    material = bpy.data.materials.new(NAME)
    with building_nodes(material) as tree:
        color = tree.add("VertexColor", (-200, 0), layer_name=COLOR_LAYER)
        feed(tree.add("OutputMaterial", (0, 0)), Surface=color.outputs["Color"])  # unlit
    return material
