"""Measuring any mesh from above, on the grid that it came from if it has one."""

from collections.abc import Collection
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Context

from ....errors import LimitError, ShapeError
from ....formats.terrain.region import REGION_SIDE
from ....geometry.terrain import raster
from ....geometry.terrain.voids import fill_voids
from ...core import meshes
from ...core.frames import world_matrix
from ...core.scene import metres_per_unit
from ..kinds import is_terrain
from ..types import HeightField, Object
from .objects import SOURCE_HEIGHTS

MAX_EXPORT_SAMPLES = 8193 * 8193


class Sampled(NamedTuple):
    heights: np.ndarray  # (rows, columns) float32, south row first
    cell: tuple[float, float]  # the distance between samples, east and north
    missed: int  # samples with no mesh over them, which were filled from their neighbours
    z_scale: float  # what the heights were divided by
    base: float  # the world's Z that the heights count from


def sample_heights(
    context: Context,
    obj: Object,
    columns: int = 0,
    rows: int = 0,
    unscaled: Collection[str] = ("REGION",),
) -> Sampled:
    """The top of the object as it is shown, turned and scaled. A side of 0 is chosen to suit the mesh.

    An imported terrain is measured from its origin while that is its corner, and all else from the world's.
    A terrain whose source is among `unscaled` is given back without the scales it was imported with.
    """
    record = obj.data.height_field if is_terrain(obj) else None
    z_scale = plan_scale = 1.0
    if record and record.source in unscaled:
        z_scale, plan_scale = record.z_scale, record.width / (record.columns - 1)
    matrix = world_matrix(obj) * metres_per_unit()
    with meshes.evaluated_mesh(context, obj) as mesh:
        if not mesh.polygons:
            raise ShapeError("it has no faces. Select the terrain's mesh")
        positions, bounds, base = _placed(mesh, matrix, record)
        shape = _shape(positions, bounds, record, columns, rows)
        points = raster.to_grid_units(positions, bounds, shape)
        heights = _measure(mesh, points, shape, z_scale)
    missed = int(np.isnan(heights).sum())
    if missed == heights.size:
        raise ShapeError("no sample falls on it when seen from above. Use more Columns and Rows")
    east, north = (bounds[1] - bounds[0]) / (np.array(shape[::-1]) - 1) / plan_scale
    return Sampled(fill_voids(heights), (float(east), float(north)), missed, z_scale, base)


def _placed(
    mesh: bpy.types.Mesh, matrix: np.ndarray, record: HeightField | None
) -> tuple[np.ndarray, np.ndarray, float]:
    """The vertices (V, 3), the plan (2, 2) of the first and last sample, and the world's Z at height 0."""
    local = meshes.read_positions(mesh)
    if not np.isfinite(local).all():
        raise ShapeError("some of its vertices are not at any finite place. Delete them")
    turn = matrix[:3, :3]
    positions = local if np.array_equal(turn, np.eye(3)) else local @ turn.T
    outline, base = positions, float(matrix[2, 3])
    if record and _is_in_place(mesh, local[:, :2], np.array([record.width, record.depth])):
        outline = np.array([(x, y, 0) for x in (0, record.width) for y in (0, record.depth)]) @ turn.T
    elif base:
        positions, base = positions + np.array([0, 0, base]), 0.0
    bounds = np.array([outline.min(axis=0)[:2], outline.max(axis=0)[:2]], np.float64)
    sides = bounds[1] - bounds[0]
    if sides.min() <= 1e-6 * sides.max():
        raise ShapeError("it covers no ground when seen from above. Turn it so that Z is up")
    return positions, bounds, base


def _is_in_place(mesh: bpy.types.Mesh, plan: np.ndarray, extent: np.ndarray) -> bool:
    """Whether the mesh still lies where it was imported, though brushes or holes have frayed its edges."""
    beyond = np.concatenate([-plan.min(axis=0) / extent, plan.max(axis=0) / extent - 1])
    if np.abs(beyond).max() < 1e-6:
        return True
    if not mesh.uv_layers:
        return bool(np.abs(beyond).max() < 0.02)
    uvs = meshes.read_attribute(mesh, mesh.uv_layers[0].name)
    some = slice(None, None, len(uvs) // 50_000 + 1)
    drift = np.abs(plan[meshes.read_faces(mesh)[0][some]] / extent - uvs[some]).max(axis=1)
    return bool(beyond.max() < 0.25 and np.median(drift) < 0.002)


def _shape(
    positions: np.ndarray, bounds: np.ndarray, record: HeightField | None, columns: int, rows: int
) -> tuple[int, int]:
    if not (columns and rows):
        own_columns, own_rows = _own_size(positions, bounds[1] - bounds[0], record)
        share = columns / own_columns or rows / own_rows or 1
        columns, rows = columns or max(round(own_columns * share), 2), rows or max(round(own_rows * share), 2)
    if min(columns, rows) < 2:
        raise ShapeError("a height field needs 2 x 2 samples. Raise Columns and Rows")
    if columns * rows > MAX_EXPORT_SAMPLES:
        raise LimitError(
            f"{columns:,} x {rows:,} samples are past the limit of {MAX_EXPORT_SAMPLES:,}. Ask for fewer"
        )
    return rows, columns


def _own_size(positions: np.ndarray, sides: np.ndarray, record: HeightField | None) -> tuple[int, int]:
    """The columns and rows of the file that the mesh came from, else of its own grid, else of a region."""
    if record and np.allclose(sides, (record.width, record.depth), rtol=1e-4):
        return record.columns, record.rows
    across, along = (len(np.unique(np.rint(positions[:, axis] / sides[axis] * 1e5))) for axis in (0, 1))
    if across * along == len(positions) and max(across, along) >= 32:
        return across, along
    if record:
        is_turned = (sides[0] - sides[1]) * (record.width - record.depth) < 0
        return (record.rows, record.columns) if is_turned else (record.columns, record.rows)
    if sides.min() > 0.8 * sides.max():
        return REGION_SIDE, REGION_SIDE
    across, along = np.maximum(np.rint(sides / sides.max() * REGION_SIDE), 2).astype(np.int64).tolist()
    return across, along


def _measure(mesh: bpy.types.Mesh, points: np.ndarray, shape: tuple[int, int], z_scale: float) -> np.ndarray:
    """A vertex right over a sample gives its height bit for bit, unless the mesh passes above it."""
    vertices, samples = raster.vertices_on_samples(points, shape)
    shown = points[vertices, 2].astype(np.float32)
    heights = np.full(shape, np.nan, np.float32)
    heights.put(samples, shown)
    if len(points) != heights.size or np.isnan(heights).any():
        triangles = meshes.read_faces(mesh)[0][meshes.read_triangles(mesh)]
        heights = raster.top_heights(points, triangles, shape).astype(np.float32)
    on_top = shown == heights.take(samples)
    scale = np.float32(z_scale)
    heights /= scale
    exact = shown / scale
    if SOURCE_HEIGHTS in mesh.attributes:
        source = meshes.read_attribute(mesh, SOURCE_HEIGHTS)[vertices]
        exact = np.where(source * scale == shown, source, exact)
    heights.put(samples[on_top], exact[on_top])
    return heights
