"""Ironing out the creases that long, slanted cells leave on a curved body."""

import numpy as np

from ...labels import sum_by
from ...vectors import length, unit
from ..grid import Grid, layout
from .descent import minimise

_STEPS = 250
# How firmly a vertex is held, along the surface and off it, for a move of one typical edge.
_HOLD_ALONG, _HOLD_OFF = 0.08, 1.5


def fair(points: np.ndarray, grid: Grid, is_free: np.ndarray) -> np.ndarray:
    """`points` (R, C, 3) of a closed grid, with the `is_free` (R, C) slid to where it bends least."""
    welded = layout(grid)
    triangles = welded.surface.corners[welded.surface.triangle_corners()]
    neighbours = _neighbours(triangles)
    start = points.reshape(-1, 3)[welded.point_of]
    areas = np.cross(*(start[triangles[:, 1:]] - start[triangles[:, :1]]).swapaxes(0, 1))
    edge = np.sqrt(length(areas).mean())
    outward = unit(sum_by(triangles.ravel(), np.repeat(areas, 3, axis=0), len(start)))
    free = is_free.reshape(-1, 1)[welded.point_of]

    def energy(flat: np.ndarray) -> tuple[float, np.ndarray]:
        moves = flat.reshape(-1, 3)
        bending, gradient = _bending(start / edge + moves, triangles, neighbours)
        hold = _HOLD_ALONG * moves + _HOLD_OFF * outward * (moves * outward).sum(axis=1, keepdims=True)
        return bending + float((hold * moves).sum()), ((gradient + 2 * hold) * free).ravel()

    moves = minimise(energy, np.zeros(start.size), _STEPS).reshape(-1, 3)
    return (start + moves * edge)[welded.vertex_of]


def _neighbours(triangles: np.ndarray) -> np.ndarray:
    """(T, 3) the triangle across each edge."""
    ends = np.sort(np.dstack([triangles, np.roll(triangles, 1, axis=1)]), axis=2).reshape(-1, 2)
    pairs = np.lexsort(ends.T).reshape(-1, 2)
    across = np.empty(triangles.size, np.int64)
    across[pairs] = pairs[:, ::-1] // 3
    return across.reshape(-1, 3)


def _bending(
    positions: np.ndarray, triangles: np.ndarray, neighbours: np.ndarray
) -> tuple[float, np.ndarray]:
    """The sum over edges of the squared difference between the two normals, and its gradient."""
    opposite = positions[triangles[:, [2, 0, 1]]] - positions[triangles[:, [1, 2, 0]]]
    areas = np.cross(opposite[:, 0], opposite[:, 1])
    sizes = np.sqrt(length(areas) ** 2 + 1e-4)[:, None]  # a face with no area has no normal
    normals = areas / sizes
    pull = 2 * (3 * normals - normals[neighbours].sum(axis=1))
    by_area = (pull - normals * (pull * normals).sum(axis=1, keepdims=True)) / sizes
    by_corner = np.cross(by_area[:, None], opposite).reshape(-1, 3)
    return float((pull * normals).sum() / 2), sum_by(triangles.ravel(), by_corner, len(positions))
