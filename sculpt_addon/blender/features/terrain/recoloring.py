"""Colours by height and slope, from a terrain's mesh as it is shown."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Context

from ....errors import ShapeError, naming
from ....formats.linkset.model import Build, Region
from ....formats.terrain.colors import ColorPicture
from ....geometry.prim.face_settings import FaceSettings
from ....geometry.terrain import raster
from ....geometry.terrain.relief import LARGEST_SIDE, relief_colors
from ....geometry.terrain.voids import value_range
from ...core import images, meshes
from ...core.frames import world_matrix
from ...core.interface import show_in_solid_view
from ...model.faces.materials import is_ours, material_for
from ...model.linkset.ground import ground_face
from ...model.part.source import origin_of, source_of
from ...model.stored import require_editable
from ...model.terrain.objects import map_from_above
from ...model.terrain.sampling import shown_land
from . import coloring


class _Relief(NamedTuple):
    heights: np.ndarray  # in the world, on a grid that turns with the object
    extent: tuple[float, float]


def recolor(context: Context, terrains: Sequence[Any]) -> None:
    """They share one range of heights, so that pieces match along their seams."""
    grounds, regions = {}, {}
    for obj in terrains:
        require_editable(obj.data)
        with naming(obj.name):
            if _has_made_ground(obj):
                regions[obj.data] = _region_face(context, obj)
                continue
            if any(material and not _relief_node(material) for material in obj.data.materials):
                raise ShapeError("it has a material of its own. Remove that first")
            grounds[obj.data] = _measured(context, obj)
    ends = [end for ground in grounds.values() for end in value_range(ground.heights)]
    for mesh, ground in grounds.items():
        _paint(context, mesh, ColorPicture(relief_colors(*ground, 1, (min(ends), max(ends))), is_relief=True))
    for mesh, face in regions.items():
        _ensure_uvs(mesh)
        mesh.materials[0] = material_for("", face)
    show_in_solid_view(context, "TEXTURE")


def _has_made_ground(obj: Any) -> bool:
    """Whether it looks as Make Region left it. An archive's ground has textures that would be lost."""
    materials = obj.data.materials
    is_made = obj.data.height_field.source == "REGION" and origin_of(obj) is None
    return (
        is_made
        and len(materials) == 1
        and is_ours(materials[0])
        and source_of(obj).ground == Region("").ground
    )


def _region_face(context: Context, obj: Any) -> FaceSettings:
    """A region is coloured as a viewer blends its ground."""
    land = shown_land(context, [obj])
    region = Region(obj.name.removesuffix(" terrain"), (round(land.corner[0]), round(land.corner[1])))
    return ground_face(land.heights(land.shape)[0], region, Build())


def _measured(context: Context, obj: Any) -> _Relief:
    record, matrix = obj.data.height_field, world_matrix(obj)
    shape = min(max(record.rows, 256), LARGEST_SIDE), min(max(record.columns, 256), LARGEST_SIDE)
    with meshes.evaluated_mesh(context, obj) as mesh:
        positions = meshes.read_positions(mesh)
        corners = meshes.read_faces(mesh)[0]
        triangles = corners[meshes.read_triangles(mesh)]
        uvs = meshes.read_attribute(mesh, mesh.uv_layers[0].name) if mesh.uv_layers else None
    if len(triangles) == 0 or not np.isfinite(positions).all() or not np.ptp(positions[:, :2], axis=0).all():
        raise ShapeError("it covers no ground when seen from above. Select a terrain")
    low, sides = positions[:, :2].min(axis=0), np.ptp(positions[:, :2], axis=0)
    points = np.column_stack([(positions[:, :2] - low) / sides, positions @ matrix[2, :3] + matrix[2, 3]])
    if uvs is not None:  # which is where the texture will lie
        points[corners, :2] = uvs
    heights = raster.top_heights(
        raster.to_grid_units(points, np.array([(0, 0), (1, 1)]), shape), triangles, shape
    )
    width, depth = sides * np.linalg.norm(matrix[:3, :2], axis=0)
    if np.isnan(heights).all() or not width * depth:
        raise ShapeError("it or its UVs cover no ground. Undo that, or delete its UV map")
    return _Relief(heights.astype(np.float32), (width, depth))


def _ensure_uvs(mesh: Any) -> None:
    if not mesh.uv_layers:  # Dyntopo and remeshing drop them
        plan = meshes.read_positions(mesh)[:, :2]
        map_from_above(mesh, np.ptp(plan, axis=0), plan.min(axis=0))


def _paint(context: Context, mesh: Any, picture: ColorPicture) -> None:
    """What the user changed in the material is kept, and a duplicate's is left alone."""
    _ensure_uvs(mesh)
    slot = next((slot for slot, material in enumerate(mesh.materials) if material), None)
    if slot is None:
        mesh.materials.clear()
        coloring.apply(context, mesh, coloring.Paint(picture, mesh.name, "TEXTURE"))
        return
    if mesh.materials[slot].users > 1 or mesh.materials[slot].library:
        mesh.materials[slot] = mesh.materials[slot].copy()
    node = _relief_node(mesh.materials[slot])
    stale, node.image = node.image, None
    if stale and not stale.users:
        bpy.data.images.remove(stale)
    node.image = images.packed_image(mesh.name, *picture.texture_file())


def _relief_node(material: Any) -> Any:
    return material.node_tree and material.node_tree.nodes.get(coloring.RELIEF_NODE)
