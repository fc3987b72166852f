"""Laying a picture over a terrain, as vertex colours or as a texture."""

from typing import Any

import bpy
import numpy as np

from ...formats.images import resample
from ...formats.terrain.colors import ColorPicture
from .. import images, meshes
from ..nodes import add_shader_node, emptied_tree, feed
from .objects import nearest_samples, record_of


def paint_vertices(mesh: bpy.types.Mesh, picture: ColorPicture) -> None:
    record, rgb = record_of(mesh), picture.rgb
    if rgb.shape[:2] != (record.rows, record.columns):
        rgb = resample(rgb, record.columns, record.rows)
    colors = np.ones((len(mesh.vertices), 4), np.float32)
    colors[:, :3] = rgb[nearest_samples(mesh)] / np.float32(255)
    meshes.write_attribute(mesh, meshes.COLOR_LAYER, "BYTE_COLOR", "POINT", colors)
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = meshes.COLOR_LAYER
    _add_material(mesh, "VertexColor").layer_name = meshes.COLOR_LAYER


def drape_texture(mesh: bpy.types.Mesh, picture: ColorPicture, name: str) -> None:
    node = _add_material(mesh, "TexImage")
    node.image = images.packed_image(name, *picture.texture_file())
    node.image.alpha_mode = "CHANNEL_PACKED"  # so that clear pixels keep their colour
    node.extension = "EXTEND"  # or each edge would take a line of the opposite one


def _add_material(mesh: bpy.types.Mesh, color_node: str) -> Any:
    """Give the mesh a matt material, and return the new node that feeds its colour."""
    material = bpy.data.materials.new(mesh.name)
    material.roughness = 1
    tree = emptied_tree(material)
    node = tree.nodes.active = add_shader_node(tree, color_node, (-320, 0))
    shader = add_shader_node(tree, "BsdfPrincipled", (0, 0))
    feed(shader, Base_Color=node.outputs["Color"], Roughness=1)
    feed(add_shader_node(tree, "OutputMaterial", (300, 0)), Surface=shader.outputs[0])
    mesh.materials.append(material)
    return node
