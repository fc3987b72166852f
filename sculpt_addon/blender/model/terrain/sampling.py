"""Measuring any meshes from above, on the grid that they came from if they have one."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import bpy
import numpy as np
from bpy.types import Context

from ....errors import ShapeError, naming
from ....formats.terrain import REGION_SIDE
from ....geometry.terrain import raster
from ...core import meshes
from ...core.frames import in_metres, world_matrix
from ..controls.terrain import whole_metres
from ..kinds import is_terrain
from ..types import HeightField, Object
from .land import Land, Shape
from .objects import SOURCE_HEIGHTS, layout_of, place_of
from .water import shown_water


class _Piece(NamedTuple):
    """An object as it is shown, in metres."""

    obj: Object
    record: HeightField | None
    turn: np.ndarray  # (3, 3) its rotation and scale
    origin: np.ndarray  # (3,) in the world
    positions: np.ndarray  # (V, 3) from its origin
    bounds: np.ndarray  # (2, 2) the plan of its first and last sample, from its origin
    is_in_place: bool  # a terrain whose origin is still its corner

    @property
    def sides(self) -> np.ndarray:
        return self.bounds[1] - self.bounds[0]


def shown_land(context: Context, objects: Sequence[Object]) -> Land:
    """The top of the objects as they are shown, turned and scaled. The first terrain speaks for them all.

    Heights count from its origin while that is its corner, and otherwise from the world's.
    """
    pieces: list[_Piece] = []
    for obj in objects:
        with naming(obj.name):
            pieces += filter(None, [_piece(context, obj)])
    if not pieces:
        raise ShapeError(f"{objects[0].name}: it has no faces. Select the terrain's mesh")
    first = next((piece for piece in pieces if piece.record), pieces[0])
    base = np.array([*first.origin[:2], first.origin[2] if first.is_in_place else 0])
    corners = np.concatenate([piece.bounds + (piece.origin - base)[:2] for piece in pieces])
    bounds = np.stack([corners.min(axis=0), corners.max(axis=0)])
    sides = bounds[1] - bounds[0]
    if sides.min() <= 1e-6 * sides.max():
        raise ShapeError(
            f"{first.obj.name}: it covers no ground when seen from above. Turn it so that Z is up"
        )
    shape, has_grid = _own_shape(pieces, sides)
    land = Land(
        first.obj.name,
        (float(sides[0]), float(sides[1])),
        shape,
        partial(_heights, context, pieces, base, bounds),
        has_grid,
        corner=tuple((base + np.append(bounds[0], 0)).tolist()),
    )
    return _as_imported(land, first, first.record, bounds) if first.record else land


def _piece(context: Context, obj: Object) -> _Piece | None:
    record = obj.data.height_field if is_terrain(obj) else None
    matrix = in_metres(world_matrix(obj))[:3]
    with meshes.evaluated_mesh(context, obj) as mesh:
        if not mesh.polygons:
            return None
        local = meshes.read_positions(mesh)
        if not np.isfinite(local).all():
            raise ShapeError("some of its vertices are not at any finite place. Delete them")
        is_in_place = bool(
            record and _is_in_place(mesh, local[:, :2], np.array([record.width, record.depth]))
        )
    turn = matrix[:, :3]
    outline = positions = local if np.array_equal(turn, np.eye(3)) else local @ turn.T
    if record and is_in_place:
        outline = np.array([(x, y, 0) for x in (0, record.width) for y in (0, record.depth)]) @ turn.T
    bounds = np.array([outline.min(axis=0)[:2], outline.max(axis=0)[:2]], np.float64)
    return _Piece(obj, record, turn, matrix[:, 3], positions, bounds, is_in_place)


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


def _as_imported(land: Land, piece: _Piece, record: HeightField, bounds: np.ndarray) -> Land:
    """With what the terrain remembers of its file. It has a place on the globe while north is still north."""
    widening = piece.sides / (record.width, record.depth)
    scales = np.linalg.norm(piece.turn, axis=0)
    resizing = float(widening.prod() ** 0.5)
    is_upright = np.allclose(piece.turn, np.diag(scales), 0, 1e-6 * scales.max())
    water = shown_water(piece.obj, land.corner[2])
    place = known = place_of(record)
    if place and is_upright and (piece.is_in_place or np.isclose(widening[0], widening[1], 1e-3)):
        own_cell = piece.sides / (record.columns - 1, record.rows - 1)
        place = place.moved(*((bounds[0] - piece.bounds[0]) / own_cell).tolist())
        place = place.spaced(*(land.cell(land.shape) / own_cell).tolist())
    else:
        place = None
    return replace(
        land,
        source=record.source,
        import_scales=(record.width / (record.columns - 1), record.z_scale),
        resizing=(resizing, resizing * float(scales[2] / scales[:2].prod() ** 0.5)),
        water=record.water_height if water is None else whole_metres(water),
        shown_water=water,
        layout=layout_of(record),
        place=place,
        has_lost_place=known is not None and place is None,
    )


def _own_shape(pieces: list[_Piece], sides: np.ndarray) -> tuple[Shape, bool]:
    """The finest terrain's grid, carried on over the rest, else a region's. And whether it has one."""
    gridded = [piece for piece in pieces if piece.record] or pieces[: len(pieces) == 1]
    sized = [(piece, size) for piece in gridded if piece.sides.all() and (size := _own_size(piece))]
    if sized:
        cell = np.min([piece.sides / (np.array(size) - 1) for piece, size in sized], axis=0)
        columns, rows = np.rint(sides / cell).astype(np.int64) + 1
    elif sides.min() > 0.8 * sides.max():
        columns = rows = REGION_SIDE
    else:
        columns, rows = np.maximum(np.rint(sides / sides.max() * REGION_SIDE), 2)
    return (int(rows), int(columns)), bool(sized)


def _own_size(piece: _Piece) -> tuple[int, int] | None:
    """The columns and rows of the file that the mesh came from, else of its own grid."""
    record, sides, positions = piece.record, piece.sides, piece.positions
    if record and np.allclose(sides, (record.width, record.depth), rtol=1e-4):
        return record.columns, record.rows
    across, along = (len(np.unique(np.rint(positions[:, axis] / sides[axis] * 1e5))) for axis in (0, 1))
    if across * along == len(positions) and max(across, along) >= 32:
        return across, along
    if record:
        is_turned = (sides[0] - sides[1]) * (record.width - record.depth) < 0
        return (record.rows, record.columns) if is_turned else (record.columns, record.rows)
    return None


def _heights(
    context: Context, pieces: list[_Piece], base: np.ndarray, bounds: np.ndarray, shape: Shape, divisor: float
) -> np.ndarray:
    """Each piece is measured on just the part of the grid that it reaches."""
    heights = np.full(shape, np.nan, np.float32)
    for piece in pieces:
        offset = piece.origin - base
        points = raster.to_grid_units(piece.positions, bounds - offset[:2], shape)
        if offset[2]:
            points[:, 2] += offset[2]
        west, south = (max(int(np.ceil(points[:, axis].min())), 0) for axis in (0, 1))
        east, north = (max(int(np.floor(points[:, axis].max())) + 1, 0) for axis in (0, 1))
        part = heights[south:north, west:east]
        if part.size:
            points[:, :2] -= (west, south)
            with meshes.evaluated_mesh(context, piece.obj) as mesh:
                found = _measure(mesh, points, part.shape, divisor)
            np.copyto(part, found, where=~(part >= found) & ~np.isnan(found))
    return heights


def _measure(mesh: bpy.types.Mesh, points: np.ndarray, shape: Shape, divisor: float) -> np.ndarray:
    """A vertex right over a sample gives its height bit for bit, unless the mesh passes above it."""
    vertices, samples = raster.vertices_on_samples(points, shape)
    shown = points[vertices, 2].astype(np.float32)
    heights = np.full(shape, np.nan, np.float32)
    heights.put(samples, shown)
    if len(points) != heights.size or np.isnan(heights).any():
        triangles = meshes.read_faces(mesh)[0][meshes.read_triangles(mesh)]
        heights = raster.top_heights(points, triangles, shape).astype(np.float32)
    on_top = shown == heights.take(samples)
    scale = np.float32(divisor)
    heights /= scale
    exact = shown / scale
    if SOURCE_HEIGHTS in mesh.attributes:
        source = meshes.read_attribute(mesh, SOURCE_HEIGHTS)[vertices]
        exact = np.where(source * scale == shown, source, exact)
    heights.put(samples[on_top], exact[on_top])
    return heights
