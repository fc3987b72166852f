"""Copies of materials that show one thing to a bake: their colour, their opacity, or only the light on them.

Cycles' own colour pass is black for metal, glass and whatever glows, so each shader is swapped.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from typing import Any

import bpy

from ...core.nodes import building_nodes, feed

Swap = Callable[[Any, Any], Any]  # a node tree and one of its shaders -> the node to take its place
StandIns = Mapping[bpy.types.Image, bpy.types.Image]  # pictures to use in place of the material's own
_CLEAR = {"BSDF_TRANSPARENT", "HOLDOUT"}
_UNPAINTED = (0.8, 0.8, 0.8, 1.0)  # as Blender draws a face with no material


def as_color(tree: Any, shader: Any) -> Any:
    """Black where it is clear."""
    node = tree.nodes.new("ShaderNodeEmission")
    node.inputs["Color"].default_value = (0, 0, 0, 1)
    if shader.type not in _CLEAR:
        _carry(tree, _color_input(shader), node.inputs["Color"])
    return node


def as_opacity(tree: Any, shader: Any) -> Any:
    """Red is the opacity. Green is the share that `as_color` does not leave black."""
    node, channels = tree.nodes.new("ShaderNodeEmission"), tree.nodes.new("ShaderNodeCombineColor")
    for channel in channels.inputs[:2]:
        channel.default_value = shader.type not in _CLEAR
    _carry(tree, shader.inputs.get("Alpha"), channels.inputs[0])
    tree.links.new(channels.outputs[0], node.inputs["Color"])
    return node


def as_chalk(tree: Any, shader: Any) -> Any:
    """White, with the shader's bumps."""
    node = tree.nodes.new("ShaderNodeBsdfDiffuse")
    node.inputs["Color"].default_value = (1, 1, 1, 1)
    _carry(tree, shader.inputs.get("Normal"), node.inputs["Normal"])
    return node


def _color_input(shader: Any) -> Any:
    return shader.inputs.get("Base Color") or shader.inputs.get("Color")


def _carry(tree: Any, source: Any, target: Any) -> None:
    if source and source.is_linked and not source.links[0].is_muted:
        tree.links.new(source.links[0].from_socket, target)
    elif source:
        target.default_value = source.default_value


def swapped(
    material: Any, swap: Swap, canvas: bpy.types.Image, stand_ins: StandIns, paint: str, tidy: ExitStack
) -> bpy.types.Material:
    """A copy whose bakes go to `canvas`. `tidy` removes it.

    If it is plain grey, it shows the colour attribute `paint`, where one is named.
    """
    if material and material.node_tree and material.node_tree.get_output_node("CYCLES"):
        copy = material.copy()
    else:
        copy = bpy.data.materials.new("Plain")
        with building_nodes(copy) as nodes:
            shader = nodes.add("BsdfDiffuse", (0, 0))
            feed(shader, Color=material.diffuse_color[:] if material else _UNPAINTED)
            feed(nodes.add("OutputMaterial", (200, 0)), Surface=shader.outputs[0])
    tidy.callback(bpy.data.materials.remove, copy)
    tree = copy.node_tree
    for node in tree.nodes:
        if node.type == "TEX_IMAGE" and node.image in stand_ins:
            node.image = stand_ins[node.image]
    if paint:
        _show_paint(tree, paint)
    _swap_shaders(tree, swap, tidy)
    target = tree.nodes.new("ShaderNodeTexImage")
    target.image, target.select, tree.nodes.active = canvas, True, target
    return copy


def _show_paint(tree: Any, name: str) -> None:
    for link in tree.get_output_node("CYCLES").inputs["Surface"].links:
        color = _color_input(link.from_node)
        if color and color.type == "RGBA" and not color.is_linked and len({*color.default_value[:3]}) == 1:
            node = tree.nodes.new("ShaderNodeVertexColor")
            node.layer_name = name
            tree.links.new(node.outputs["Color"], color)


def _swap_shaders(tree: Any, swap: Swap, tidy: ExitStack) -> None:
    for node in [node for node in tree.nodes if any(each.type == "SHADER" for each in node.outputs)]:
        if node.type == "GROUP":
            node.node_tree = node.node_tree.copy()
            tidy.callback(bpy.data.node_groups.remove, node.node_tree)
            _swap_shaders(node.node_tree, swap, tidy)
        elif (
            node.type != "GROUP_INPUT"
            and not node.mute
            and all(each.type != "SHADER" for each in node.inputs)
        ):
            plain = swap(tree, node)
            for socket in [link.to_socket for link in node.outputs[0].links]:
                tree.links.new(plain.outputs[0], socket)
