"""The viewer's vertex grid for a sculpt map: which pixels it reads, and how they are joined.

Arrays of shape (R, C, ...) are in the map's order: rows from the bottom, columns from the left, with the
stitched seams and poles repeated. With no flag set, the front is the side that sees them in that order.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import isqrt

import numpy as np

from ..surface import Surface

CELL_BUDGETS = {"HIGH": 1024, "MEDIUM": 256, "LOW": 64, "LOWEST": 36}
# At these cell counts the viewer's 32-bit rounding adds a row or a column of vertices.
_EXTRA_ROW = {12, 23, 46, 93, 204}
_EXTRA_COLUMN = {204}


@dataclass(frozen=True)
class Grid:
    width: int  # of the map, in pixels
    height: int
    stitching: str = "PLANE"  # or SPHERE, TORUS, CYLINDER
    lod: str = "HIGH"
    mirror: bool = False
    invert: bool = False

    @property
    def cells(self) -> tuple[int, int]:
        """The nominal cell counts, up and across, which set the UVs."""
        budget = min(CELL_BUDGETS[self.lod], self.width * self.height // 4)
        across = max(4, budget // max(4, isqrt(budget * self.height // self.width)))
        return budget // across, across

    @property
    def shape(self) -> tuple[int, int]:
        """R and C: the rows and columns of vertices."""
        up, across = self.cells
        return up + 1 + (up in _EXTRA_ROW), across + 1 + (across in _EXTRA_COLUMN)

    @property
    def wraps_across(self) -> bool:
        return self.stitching != "PLANE"

    @property
    def wraps_up(self) -> bool:
        return self.stitching == "TORUS"

    @property
    def is_reversed(self) -> bool:
        return self.mirror != self.invert

    def stations(self) -> tuple[np.ndarray, np.ndarray]:
        """The y of each row and the x of each column. A last one that wraps lies just outside the map."""
        rows, columns = self.shape
        y = np.minimum(np.arange(rows) * self.height // (rows - 1), self.height - (not self.wraps_up))
        x = np.minimum(np.arange(columns) * self.width // (columns - 1), self.width - (not self.wraps_across))
        return y, x

    def read(self, pixels: np.ndarray) -> np.ndarray:
        """(R, C, channels): the pixel of each vertex."""
        return pixels.take(_flat_indices(self, pixels.shape[2]))


@lru_cache(maxsize=256)
def pixel_indices(grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """y and x, each (R, C), of the pixel that each vertex reads."""
    rows, columns = grid.stations()
    y, x = np.meshgrid(rows % grid.height, columns % grid.width, indexing="ij")
    if grid.stitching == "SPHERE":
        x[[0, -1]] = grid.width // 2
    return y, x


@lru_cache(maxsize=256)
def _flat_indices(grid: Grid, channels: int) -> np.ndarray:
    y, x = pixel_indices(grid)
    return (y * grid.width + x)[..., None] * channels + np.arange(channels)


@dataclass(frozen=True, eq=False)
class WeldedGrid:
    """The welded mesh of a grid, less its positions. It is shared, so leave its arrays alone."""

    vertex_of: np.ndarray  # (R, C): the welded vertex at each grid point
    point_of: np.ndarray  # (V,): each vertex's first grid point, as an index into R * C
    coordinates: np.ndarray  # (L, 3): each corner's place in the grid, across and up from 0 to 1, and 0
    quads: np.ndarray  # (4, F): the vertices round each face, with a pole's twice
    face_of: np.ndarray  # (L,): each corner's face
    surface: Surface

    def with_points(self, points: np.ndarray) -> Surface:
        """The surface through `points` (R, C, 3).

        Builders double a row to get a crisp edge. The viewer gives the flat faces between no say in the
        shading, and Blender would, so their edges are sharp.
        """
        positions = points.reshape(-1, 3).take(self.point_of, axis=0)
        planes = as_planes(positions)
        a, b, k, d = planes.take(self.quads, axis=1).swapaxes(0, 1)
        is_flat = squared_spans(k - a, d - b) < 1e-13 * (planes.max() - planes.min()) ** 4
        return replace(self.surface, positions=positions, sharp=is_flat.take(self.face_of))


@lru_cache(maxsize=256)
def layout(grid: Grid) -> WeldedGrid:
    """Quads, with triangles at the poles. Each quad starts on the viewer's diagonal."""
    rows, columns = grid.shape
    _, point_of, vertex_of = np.unique(_stitch(grid), return_index=True, return_inverse=True)
    vertex_of = vertex_of.reshape(rows, columns).astype(np.int32)

    drawn = np.arange(rows * columns).reshape(rows, columns)[:, :: -1 if grid.is_reversed else 1]
    quads = quads_of(drawn)
    vertices = vertex_of.ravel()[quads]
    kept = vertices != np.roll(vertices, 1, axis=1)
    kept[kept.sum(axis=1) < 3] = False
    sizes = kept.sum(axis=1)
    faces, sizes = vertices[sizes > 0].T.copy(), sizes[sizes > 0]

    row, column = np.divmod(quads[kept], columns)
    up, across = grid.cells
    u = (
        1 - np.minimum((columns - 1 - column) / across, 1)
        if grid.is_reversed
        else np.minimum(column / across, 1)
    )
    uvs = np.stack([u, np.minimum(row / up, 1)], axis=1).astype(np.float32)
    coordinates = np.stack([column / (columns - 1), row / (rows - 1), 0 * row], axis=1).astype(np.float32)
    starts = (np.cumsum(sizes) - sizes).astype(np.int32)
    surface = Surface(np.zeros((len(point_of), 3)), vertices[kept], starts, uvs)
    edges, corner_edges = surface.find_edges()
    surface = replace(surface, edges=edges, corner_edges=corner_edges)
    return WeldedGrid(
        vertex_of, point_of, coordinates, faces, np.repeat(np.arange(len(sizes)), sizes), surface
    )


def quads_of(points: np.ndarray) -> np.ndarray:
    """(Q, 4) from the numbers of a grid's `points` (R, C). The viewer splits each from first to third."""
    corners = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    return np.stack(corners, axis=-1).reshape(-1, 4)


def on_triangles(corners: Sequence[np.ndarray], up: np.ndarray, across: np.ndarray) -> np.ndarray:
    """The value at shares `up` and `across` of quads, whose four `corners` are ordered as by `quads_of`."""
    first, right, opposite, above = corners
    low, high = np.minimum(up, across), np.maximum(up, across)
    return (1 - high) * first + (high - low) * np.where(across > up, right, above) + low * opposite


def _stitch(grid: Grid) -> np.ndarray:
    """(R, C) labels that are equal where the stitching joins two grid points."""
    rows, columns = grid.shape
    labels = np.arange(rows * columns).reshape(rows, columns)
    if grid.wraps_across:
        labels[:, -1] = labels[:, 0]
    if grid.wraps_up and rows > 3:  # fewer rows would weld into doubled faces
        labels[-1] = labels[0]
    if grid.stitching == "SPHERE":
        labels[[0, -1]] = labels[[0, -1], :1]
    return labels


def as_planes(points: np.ndarray) -> np.ndarray:
    """`points` (..., 3) as (3, ...) float32, on which numpy is several times quicker for one small grid."""
    return points.transpose(-1, *range(points.ndim - 1)).astype(np.float32, order="C")


def squared_spans(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The squared lengths of the cross products of vectors (3, ...). Quicker than np.cross."""
    return (
        (a[1] * b[2] - a[2] * b[1]) ** 2 + (a[2] * b[0] - a[0] * b[2]) ** 2 + (a[0] * b[1] - a[1] * b[0]) ** 2
    )


def signed_volume(points: np.ndarray) -> float:
    """Of the grid `points` (R, C, 3) about its middle: positive if a closed grid faces outward."""
    points = points - points.mean(axis=(0, 1))
    areas = np.cross(points[1:, 1:] - points[:-1, :-1], points[1:, :-1] - points[:-1, 1:])
    return float(np.sum(areas * points[:-1, :-1]) / 6)
