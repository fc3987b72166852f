"""Hover text as a text object that faces the scene's camera, at one size in its picture."""

from typing import Any

import bpy
import numpy as np

from ....formats.linkset.model import HoverText
from ....geometry.colors import to_linear
from ...core.formulas import MARK, Nodes, Value, marked, node_group, set_inputs
from ...core.scene import metres_per_unit
from ..faces.shading import sample_emission
from ..types import Object

_NAME = "Hover Text"
_HEIGHT = 0.6  # above the prim's centre, as a share of its size along Z
_ANGLE = 0.025  # that a line takes up in the view
_MOST_LETTERS = 254
_FADE = (8.0, 12.0)  # metres
_WITHOUT_CAMERA = 5.0  # metres


def new_text(name: str) -> Any:
    text: Any = bpy.data.curves.new(name, "FONT")
    text.align_x, text.align_y, text.resolution_u = "CENTER", "BOTTOM", 3
    return text


def show_text(child: Object, hover_text: HoverText) -> None:
    unit = metres_per_unit()
    child.data.body = hover_text.text[:_MOST_LETTERS]
    child.color = (*to_linear(np.array(hover_text.color)), hover_text.alpha)
    child.data.materials.clear()
    child.data.materials.append(_material(unit))
    child.visible_shadow = child.visible_diffuse = child.visible_glossy = False
    modifier: Any = child.modifiers.get(_NAME) or child.modifiers.new(_NAME, "NODES")
    inputs = {"Geometry": "Geometry", "Metres": "Float"}
    modifier.node_group = node_group(_NAME, "GeometryNodeTree", inputs, "Geometry", _facing)
    set_inputs(modifier, unit)


def _facing(nodes: Nodes, geometry: Value, metres: Value) -> Value:
    """The object has its prim's transform, of which only the place is wanted."""
    own = nodes.output("GeometryNodeObjectInfo", "Transform", nodes.add("GeometryNodeSelfObject")[0])
    height = nodes.add("FunctionNodeTransformDirection", (0.0, 0.0, _HEIGHT), own)[0].math("LENGTH")
    anchor = nodes.add("FunctionNodeTransformPoint", None, own)[0] + nodes.vector(0, 0, height)
    camera = nodes.add("GeometryNodeObjectInfo", nodes.add("GeometryNodeInputActiveCamera")[0])
    location, rotation = camera[1:3]
    has_camera = location.math("LENGTH").math("GREATER_THAN", 0)
    distance = (location.math("DISTANCE", anchor) * metres).math("MINIMUM", _FADE[1])
    size = (distance * has_camera + (1 - has_camera) * _WITHOUT_CAMERA) * _ANGLE / metres
    flat = nodes.add("GeometryNodeInputPosition")[0] * size
    x, y, _ = flat.xyz()
    turned = nodes.add("FunctionNodeRotateVector", flat, rotation)[0]
    shown = anchor + turned * has_camera + nodes.vector(x, 0, y) * (1 - has_camera)
    inverse = nodes.add("FunctionNodeInvertMatrix", own)[0]
    local = nodes.add("FunctionNodeTransformPoint", shown, inverse)[0]
    return nodes.add("GeometryNodeSetPosition", geometry, None, local)[0]


def _material(unit: float) -> Any:
    """One for all texts, which takes each object's colour."""
    name = _NAME if unit == 1 else f"{_NAME} {unit:g}"
    if material := marked(bpy.data.materials, name):
        return material
    material = bpy.data.materials.new(name)
    material[MARK] = name
    nodes = Nodes.afresh(material)
    color = nodes.output("ShaderNodeObjectInfo", "Color")
    distance = nodes.output("ShaderNodeCameraData", "View Distance") * unit
    nearness = ((_FADE[1] - distance) / (_FADE[1] - _FADE[0])).clamped(0, 1)
    alpha = Value(color.socket.node.outputs["Alpha"]) * nearness
    clear, bright = nodes.add("ShaderNodeBsdfTransparent")[0], nodes.add("ShaderNodeEmission", color)[0]
    nodes.add("ShaderNodeOutputMaterial", nodes.add("ShaderNodeMixShader", alpha, clear, bright)[0])
    material.surface_render_method = "BLENDED"
    sample_emission(material, False)
    return material
