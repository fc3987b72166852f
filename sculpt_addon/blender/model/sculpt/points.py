"""Showing a sculpt's control vertices as dots in their map colours."""

from typing import Any

import bpy
import numpy as np

from ....geometry.surface import Surface
from ...core.formulas import Nodes, Value, node_group
from ...core.meshes import COLOR_LAYER
from ...core.nodes import building_nodes, feed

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
        modifier.node_group = node_group(
            NAME, "GeometryNodeTree", {"Geometry": "Geometry"}, "Geometry", _dots
        )
    elif modifier and not shown:
        obj.modifiers.remove(modifier)


def _dots(nodes: Nodes, vertices: Value) -> Value:
    # The dots undo the object's uneven scale, to stay round.
    scale = nodes.output("GeometryNodeObjectInfo", "Scale", *nodes.add("GeometryNodeSelfObject"))
    scale = scale.math("ABSOLUTE")
    evened = scale.math("DOT_PRODUCT", (1 / 3,) * 3) / scale
    ball = nodes.add("GeometryNodeMeshIcoSphere", _DOT_RADIUS, 1)[0]
    dots = nodes.add("GeometryNodeInstanceOnPoints", vertices, None, ball, None, None, None, evened)[0]
    dots = nodes.add("GeometryNodeRealizeInstances", dots)[0]
    dots = nodes.add("GeometryNodeSetMaterial", dots, None, _new_dot_material())[0]
    # The vertices stay in the result, which hands on the active colour and lets export find them.
    joined = nodes.add("GeometryNodeJoinGeometry", dots)[0]
    nodes.feed(joined.socket.node, vertices)
    return joined


def _new_dot_material() -> bpy.types.Material:
    material = bpy.data.materials.new(NAME)
    with building_nodes(material) as tree:
        color = tree.add("VertexColor", (-200, 0), layer_name=COLOR_LAYER)
        feed(tree.add("OutputMaterial", (0, 0)), Surface=color.outputs["Color"])  # unlit
    return material
