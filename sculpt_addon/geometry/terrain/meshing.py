"""From a grid of values to the surface that the user asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...errors import LimitError, ShapeError
from ...report import Show
from ..surface import Surface
from . import filters, mosaic
from .grid import grid_surface, without_vertices
from .seams import seam_normals
from .simplify import Simplified, simplify_pieces
from .solid import with_base
from .voids import fill_voids
from .window import Window

MAX_GRID_VERTICES = 44_000_000  # its UVs stay under 2 GiB
_BASE_SHARE = 0.02  # of the longer side


@dataclass(frozen=True)
class Meshing:
    """The choices that shape the mesh, named as the importer's properties are."""

    smooth_terraces: bool = False
    blur: int = 0  # samples
    step: int = 1
    max_error: float = 0
    max_triangles: int = 0
    fast: bool = False
    quads: bool = False
    no_data: str = "FILL"  # or HOLE
    solid: bool = False
    base_thickness: float = 0  # 0 suits it to the size

    @property
    def simplifies(self) -> bool:
        return self.max_error > 0 or self.max_triangles > 0

    @property
    def leaves_holes(self) -> bool:
        return self.no_data == "HOLE" and not self.solid

    def admit(self, columns: int, rows: int) -> None:
        """Refuse a grid that is too large to mesh whole."""

        def fits(step: int) -> bool:
            return len(filters.every(step, columns)) * len(filters.every(step, rows)) <= MAX_GRID_VERTICES

        if not self.simplifies and not fits(self.step):
            step = next(step for step in range(self.step, max(columns, rows)) if fits(step))
            raise LimitError(
                f"its {columns:,} x {rows:,} samples are too many to mesh whole; the limit is "
                f"{MAX_GRID_VERTICES:,} vertices. Set Step (step) to {step} or more, or simplify it with "
                "Max Error (max_error) or Max Triangles (max_triangles)"
            )


class Piece(NamedTuple):
    surface: Surface  # from its own first sample
    error: float  # its largest distance from a sample
    # Its first column and row, and its last. With a Step they may fall between samples.
    sides: tuple[float, float, float, float]
    number: int = 0  # of its window
    normals: np.ndarray | None = None  # of `seam_normals`


class _Grid(NamedTuple):
    """The samples that are meshed."""

    heights: np.ndarray
    void: np.ndarray | None
    columns: np.ndarray  # of the file
    rows: np.ndarray
    cell: tuple[float, float]  # between the file's samples

    def plan(self, window: Window) -> tuple[np.ndarray, np.ndarray]:
        """X and Y of its lines, from its first."""
        columns, rows = (
            self.columns[window.west : window.east + 1],
            self.rows[window.south : window.north + 1],
        )
        return (columns - columns[0]) * self.cell[0], (rows - rows[0]) * self.cell[1]

    def sides(self, window: Window) -> tuple[float, float, float, float]:
        west, east = self.columns[[window.west, window.east]].tolist()
        south, north = self.rows[[window.south, window.north]].tolist()
        return west, south, east, north

    def nearest(self, window: Window) -> Window:
        west, east = (int(np.abs(self.columns - side).argmin()) for side in window[::2])
        south, north = (int(np.abs(self.rows - side).argmin()) for side in window[1::2])
        return Window(west, south, east, north)


def terrain_surface(
    values: np.ndarray,
    extent: tuple[float, float],
    z_scale: float,
    meshing: Meshing,
    progress: Show = lambda share: None,
    windows: Sequence[Window] = (),
) -> tuple[Surface, float]:
    """The mesh over a rectangle of `extent` from the origin, and its largest distance from a sample.

    If there are `windows`, only they are covered, unless the terrain is solid.
    """
    if meshing.solid or mosaic.covers(values.shape, windows):
        windows = ()
    grid = _thinned(values, extent, z_scale, meshing, windows)
    whole, kept = mosaic.whole(grid.heights.shape), list(_on_grid(grid, windows).values())
    if meshing.simplifies:
        meshes = _simplified(grid, kept, meshing, progress)
        surface, error = _irregular(grid, _welded(meshes), whole), max(mesh.error for mesh in meshes)
    else:
        if kept:
            absent = mosaic.uncovered(grid.heights.shape, kept)
            grid = grid._replace(void=absent if grid.void is None else grid.void | absent)
        surface, error = _regular(grid, whole, meshing.quads), 0.0
    if len(surface.face_starts) == 0:
        raise _no_face()
    return (with_base(surface, _thickness(meshing, extent)) if meshing.solid else surface), error


def terrain_pieces(
    values: np.ndarray,
    extent: tuple[float, float],
    z_scale: float,
    meshing: Meshing,
    progress: Show,
    windows: Sequence[Window],
) -> list[Piece]:
    """As `terrain_surface`, with a mesh for each window that has any face. Neighbours meet exactly."""
    grid = _thinned(values, extent, z_scale, meshing, windows)
    kept = _on_grid(grid, windows)
    if meshing.simplifies:
        meshes = _simplified(grid, list(kept.values()), meshing, progress)
        made = [
            (_irregular(grid, mesh, window), mesh.error)
            for mesh, window in zip(meshes, kept.values(), strict=True)
        ]
    else:
        made = [(_regular(grid, window, meshing.quads), 0.0) for window in kept.values()]
    pieces = [
        Piece(surface, error, grid.sides(window), number)
        for (surface, error), (number, window) in zip(made, kept.items(), strict=True)
        if len(surface.face_starts)
    ]
    if not pieces:
        raise _no_face()
    if meshing.solid:
        lows = [float(piece.surface.positions[:, 2].min()) for piece in pieces]
        floor = min(lows) - _thickness(meshing, extent)
        return [
            piece._replace(surface=with_base(piece.surface, low - floor))
            for piece, low in zip(pieces, lows, strict=True)
        ]
    normals = seam_normals([_in_common_frame(grid, piece.surface, kept[piece.number]) for piece in pieces])
    return [piece._replace(normals=each) for piece, each in zip(pieces, normals, strict=True)]


def _thinned(
    values: np.ndarray,
    extent: tuple[float, float],
    z_scale: float,
    meshing: Meshing,
    windows: Sequence[Window],
) -> _Grid:
    """A full grid keeps the windows' sides. A simplified one needs even steps."""
    lines = []
    for axis, count in enumerate(values.shape[::-1]):
        sides = sorted({0, count - 1, *(side for window in windows for side in window[axis::2])})
        runs = [start + filters.every(meshing.step, end - start + 1) for start, end in pairwise(sides)]
        lines.append(
            filters.evenly(meshing.step, count) if meshing.simplifies else np.unique(np.concatenate(runs))
        )
    columns, rows = lines
    heights = filters.at_places(smoothed(values, meshing), columns, rows) * np.float32(z_scale)
    void = np.isnan(filters.at_places(values, columns, rows)) if meshing.leaves_holes else None
    cell = extent[0] / columns[-1], extent[1] / rows[-1]
    return _Grid(heights, void if void is not None and void.any() else None, columns, rows, cell)


def _on_grid(grid: _Grid, windows: Sequence[Window]) -> dict[int, Window]:
    """By their numbers, those that the Step leaves any cell."""
    nearest = enumerate(map(grid.nearest, windows))
    return {number: window for number, window in nearest if min(mosaic.shape_of(window)) > 1}


def _regular(grid: _Grid, window: Window, quads: bool) -> Surface:
    surface = grid_surface(window.of(grid.heights), *grid.plan(window), quads)
    return surface if grid.void is None else without_vertices(surface, window.of(grid.void).reshape(-1))


def _simplified(grid: _Grid, windows: list[Window], meshing: Meshing, progress: Show) -> list[Simplified]:
    limits = meshing.max_error, meshing.max_triangles, meshing.fast
    return simplify_pieces(grid.heights, windows, *limits, grid.void, progress)


def _irregular(grid: _Grid, mesh: Simplified, window: Window) -> Surface:
    xs, ys = grid.plan(window)
    places = (
        xs[mesh.columns - window.west],
        ys[mesh.rows - window.south],
        grid.heights[mesh.rows, mesh.columns],
    )
    return Surface.from_faces(np.stack(places, axis=1).astype(np.float32), mesh.faces)


def _welded(meshes: list[Simplified]) -> Simplified:
    if not meshes[1:]:
        return meshes[0]
    samples = np.concatenate([mesh.rows.astype(np.int64) << 32 | mesh.columns for mesh in meshes])
    samples, numbers = np.unique(samples, return_inverse=True)
    firsts = np.cumsum([0] + [len(mesh.rows) for mesh in meshes[:-1]])
    faces = numbers[np.concatenate([mesh.faces + first for mesh, first in zip(meshes, firsts, strict=True)])]
    return Simplified(samples & 0xFFFFFFFF, samples >> 32, faces, 0)


def _in_common_frame(grid: _Grid, surface: Surface, window: Window) -> Surface:
    """By looking each vertex up, since adding the piece's corner would round unlike its neighbour's."""
    positions, common = surface.positions.copy(), grid.plan(mosaic.whole(grid.heights.shape))
    for axis, own in enumerate(grid.plan(window)):
        lines = np.searchsorted(own.astype(np.float32), positions[:, axis])
        positions[:, axis] = common[axis][window[axis] + lines]
    return Surface(positions, surface.corners, surface.face_starts)


def _thickness(meshing: Meshing, extent: tuple[float, float]) -> float:
    return meshing.base_thickness or _BASE_SHARE * max(extent)


def _no_face() -> ShapeError:
    return ShapeError("its holes leave no face. Set No Data to Fill")


def smoothed(values: np.ndarray, meshing: Meshing) -> np.ndarray:
    filled = fill_voids(values)
    if meshing.smooth_terraces:
        filled = filters.remove_terraces(filled, filters.level_step(values))
    return filters.blur(filled, meshing.blur) if meshing.blur else filled
