"""Laying a picture over a terrain, as vertex colours or as a texture."""

from typing import Any

import bpy
import numpy as np

from ...formats.images import resample
from ...formats.terrain.colors import ColorPicture
from .. import images, meshes
from .objects import nearest_samples, record_of


def paint_vertices(mesh: bpy.types.Mesh, picture: ColorPicture) -> None:
    record, rgb = record_of(mesh), picture.rgb
    if rgb.shape[:2] != (record.rows, record.columns):
        rgb = resample(rgb, record.columns, record.rows)
    colors = np.ones((len(mesh.vertices), 4), np.float32)
    colors[:, :3] = rgb[nearest_samples(mesh)] / np.float32(255)
    meshes.write_attribute(mesh, meshes.COLOR_LAYER, "BYTE_COLOR", "POINT", colors)
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = meshes.COLOR_LAYER
    _add_material(mesh, "ShaderNodeVertexColor").layer_name = meshes.COLOR_LAYER


def drape_texture(mesh: bpy.types.Mesh, picture: ColorPicture, name: str) -> None:
    node = _add_material(mesh, "ShaderNodeTexImage")
    node.image = images.packed_image(name, *picture.texture_file())
    node.image.alpha_mode = "CHANNEL_PACKED"  # so that clear pixels keep their colour
    node.extension = "EXTEND"  # or each edge would take a line of the opposite one


def _add_material(mesh: bpy.types.Mesh, color_node: str) -> Any:
    """Give the mesh a matt material, and return the new node that feeds its colour."""
    material = bpy.data.materials.new(mesh.name)
    if material.node_tree is None:
        material.use_nodes = True
    tree: Any = material.node_tree
    shader = next(node for node in tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Roughness"].default_value = material.roughness = 1
    node = tree.nodes.new(color_node)
    node.location = shader.location.x - 320, shader.location.y
    tree.links.new(node.outputs["Color"], shader.inputs["Base Color"])
    tree.nodes.active = node
    mesh.materials.append(material)
    return node
