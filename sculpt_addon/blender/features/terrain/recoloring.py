"""Colours by height and slope, from a terrain's mesh as it is shown."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Context

from ....errors import ShapeError, naming
from ....formats.terrain.colors import ColorPicture
from ....geometry.terrain import raster
from ....geometry.terrain.relief import LARGEST_SIDE, relief_colors
from ....geometry.terrain.voids import value_range
from ...core import images, meshes
from ...core.frames import world_matrix
from ...core.interface import show_in_solid_view
from ...model.stored import require_editable
from ...model.terrain.objects import map_from_above
from . import coloring


class _Ground(NamedTuple):
    heights: np.ndarray  # in the world, on a grid that turns with the object
    extent: tuple[float, float]


def recolor(context: Context, terrains: Sequence[Any]) -> None:
    """They share one range of heights, so that pieces match along their seams."""
    grounds = {}
    for obj in terrains:
        require_editable(obj.data)
        with naming(obj.name):
            if any(material and not _relief_node(material) for material in obj.data.materials):
                raise ShapeError("it has a material of its own. Remove that first")
            grounds[obj.data] = _measured(context, obj)
    lows, highs = zip(*(value_range(ground.heights) for ground in grounds.values()), strict=True)
    for mesh, ground in grounds.items():
        _paint(
            context, mesh, ColorPicture(relief_colors(*ground, 1, (min(lows), max(highs))), is_relief=True)
        )


def _measured(context: Context, obj: Any) -> _Ground:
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
    return _Ground(heights.astype(np.float32), (width, depth))


def _paint(context: Context, mesh: Any, picture: ColorPicture) -> None:
    """What the user changed in the material is kept, and a duplicate's is left alone."""
    if not mesh.uv_layers:  # Dyntopo and remeshing drop them
        plan = meshes.read_positions(mesh)[:, :2]
        map_from_above(mesh, np.ptp(plan, axis=0), plan.min(axis=0))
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
    show_in_solid_view(context, "TEXTURE")


def _relief_node(material: Any) -> Any:
    return material.node_tree and material.node_tree.nodes.get(coloring.RELIEF_NODE)
