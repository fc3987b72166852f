"""Laying a picture over a terrain, as vertex colours or as a texture."""

from typing import Any

import bpy
import numpy as np

from ....formats.images import resample
from ....formats.terrain.colors import ColorPicture
from ...core import images, meshes
from ...core.nodes import building_nodes, feed
from ...model.terrain.objects import nearest_samples
from ...model.types import Mesh


def paint_vertices(mesh: Mesh, picture: ColorPicture) -> None:
    record, rgb = mesh.height_field, picture.rgb
    if rgb.shape[:2] != (record.rows, record.columns):
        rgb = resample(rgb, record.columns, record.rows)
    colors = np.ones((len(mesh.vertices), 4), np.float32)
    colors[:, :3] = rgb[nearest_samples(mesh)] / np.float32(255)
    meshes.write_attribute(mesh, meshes.COLOR_LAYER, "BYTE_COLOR", "POINT", colors)
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = meshes.COLOR_LAYER
    _add_material(mesh, "VertexColor").layer_name = meshes.COLOR_LAYER


def drape_texture(mesh: Mesh, picture: ColorPicture, name: str) -> None:
    node = _add_material(mesh, "TexImage")
    node.image = images.packed_image(name, *picture.texture_file())
    node.image.alpha_mode = "CHANNEL_PACKED"  # so that clear pixels keep their colour
    node.extension = "EXTEND"  # or each edge would take a line of the opposite one


def _add_material(mesh: Mesh, color_node: str) -> Any:
    """Give the mesh a matt material, and return the new node that feeds its colour."""
    material = bpy.data.materials.new(mesh.name)
    material.roughness = 1
    with building_nodes(material) as tree:
        node = tree.nodes.active = tree.add(color_node, (-320, 0))
        shader = tree.add("BsdfPrincipled", (0, 0))
        feed(shader, Base_Color=node.outputs["Color"], Roughness=1)
        feed(tree.add("OutputMaterial", (300, 0)), Surface=shader.outputs[0])
    mesh.materials.append(material)
    return node
