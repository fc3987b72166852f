"""Colouring a terrain, on its vertices or with a texture: from a picture, or by its height and slope."""

from pathlib import PurePath
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Context

from ....errors import naming
from ....formats.images import resample
from ....formats.terrain.colors import ColorPicture, read_colors
from ....formats.terrain.entries import file_entry
from ....formats.terrain.grounds import Ground
from ....geometry.colors import to_linear
from ....geometry.terrain.meshing import Meshing
from ....geometry.terrain.proportions import Proportions
from ....geometry.terrain.relief import USUAL_COLOR, relief_colors
from ...core import images, meshes
from ...core.interface import show_in_solid_view
from ...core.nodes import building_nodes, feed
from ...core.operators import absolute_path
from ...core.properties import Options
from ...model.terrain.objects import nearest_samples
from ...model.types import Mesh

RELIEF_NODE = "Height and Slope"


class Paint(NamedTuple):
    picture: ColorPicture
    name: str
    mode: str  # VERTEX or TEXTURE


def paint_for(ground: Ground, proportions: Proportions, options: Options, meshing: Meshing) -> Paint | None:
    """Unless a mode was chosen: vertex colours where there is a vertex for every pixel, else a texture."""
    elevation, mode = ground.elevation, options.color_mode
    if mode == "NONE":
        return None
    if options.color_image and mode != "RELIEF":
        with naming((path := absolute_path(options.color_image)).name):
            picture = _cropped(read_colors(file_entry(path), images.decode_with_blender), ground)
        name = PurePath(options.color_image).stem
    elif elevation.colors and (elevation.is_colorful if mode == "AUTO" else mode != "RELIEF"):
        picture, name = ColorPicture(elevation.colors(), elevation.texture), ground.name
    else:
        picture = ColorPicture(relief_colors(elevation.values, *proportions), is_relief=True)
        return Paint(picture, ground.name, "VERTEX" if mode == "VERTEX" else "TEXTURE")
    if mode == "AUTO":
        thinned = meshing.simplifies or meshing.step > 1
        mode = "TEXTURE" if thinned or picture.rgb[..., 0].size > elevation.values.size else "VERTEX"
    return Paint(picture, name, mode)


def _cropped(picture: ColorPicture, ground: Ground) -> ColorPicture:
    """A picture made for a file with no place, or with a pixel for each sample, shows the whole of it."""
    if ground.elevation.place and picture.rgb.shape[:2] != ground.uncropped:
        return picture.over(ground.elevation.place, ground.elevation.values.shape)
    return picture.part(*np.divide(np.add(ground.window, (0, 0, 1, 1)), ground.uncropped[::-1] * 2))


def apply(context: Context, mesh: Mesh, paint: Paint) -> None:
    show_in_solid_view(context, paint.mode)
    if paint.mode == "VERTEX":
        _paint_vertices(mesh, paint.picture)
    else:
        _drape_texture(mesh, paint.picture, paint.name)
    if paint.picture.is_relief:  # Sculpt Mode shows no texture
        mesh.materials[-1].diffuse_color = (*to_linear(np.divide(USUAL_COLOR, 255)), 1)


def _paint_vertices(mesh: Mesh, picture: ColorPicture) -> None:
    record, rgb = mesh.height_field, picture.rgb
    if rgb.shape[:2] != (record.rows, record.columns):
        rgb = resample(rgb, record.columns, record.rows)
    colors = np.ones((len(mesh.vertices), 4), np.float32)
    colors[:, :3] = rgb[nearest_samples(mesh)] / np.float32(255)
    meshes.write_attribute(mesh, meshes.COLOR_LAYER, "BYTE_COLOR", "POINT", colors)
    mesh.color_attributes.active_color_name = mesh.color_attributes.default_color_name = meshes.COLOR_LAYER
    _add_material(mesh, "VertexColor").layer_name = meshes.COLOR_LAYER


def _drape_texture(mesh: Mesh, picture: ColorPicture, name: str) -> None:
    node = _add_material(mesh, "TexImage")
    node.image = images.packed_image(name, *picture.texture_file())
    node.image.alpha_mode = "CHANNEL_PACKED"  # so that clear pixels keep their colour
    if picture.is_relief:
        node.name = node.label = RELIEF_NODE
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
