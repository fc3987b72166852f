"""A sculpt's grid as the fit sees it: free points, and the triangles and lines that join them."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ...labels import has_three_corners, renumber
from ...vectors import area_vectors, dot, unit
from ..grid import Grid, quads_of
from .form import Form
from .symmetry import Symmetry, mirror_signs

_HALVES = [[0, 1, 2], [0, 2, 3]]


@dataclass(frozen=True, eq=False)
class Net:
    point_of: np.ndarray  # (R, C): the free point at each place of the grid
    triangles: np.ndarray  # (T, 3): as the viewer draws them at the highest level of detail
    quads: np.ndarray  # (Q, 4): each split from its first corner to its third
    coarser: tuple[np.ndarray, ...]  # the same for the next two levels, through the nearest points
    lines: np.ndarray  # (N, 3): every three points in a row or a column
    rim: np.ndarray  # (N, 2): the sides along its open edges
    partner: np.ndarray  # (P,): each point's mirror image, or with no symmetry the point itself
    signs: np.ndarray  # (3,): what takes a point to its partner
    has_twin: bool

    def symmetrical(self, vectors: np.ndarray) -> np.ndarray:
        """The nearest positions or moves (P, 3) that keep the symmetry."""
        return (vectors + vectors[self.partner] * self.signs) / 2

    def free_points(self, grid_points: np.ndarray) -> np.ndarray:
        """(P, 3) from (R, C, 3)."""
        points = np.empty((len(self.partner), 3))
        points[self.point_of] = grid_points
        return self.symmetrical(points)

    def doubtful_quads(self, unit_points: np.ndarray, margin: float = 0.0) -> np.ndarray:
        """(N, 4): those bent past a right angle, which Blender splits the other way from the viewer.

        `unit_points` (P, 3) are scaled to a cube, as a sculpt's mesh is. `margin` is a cosine.
        """
        normals = unit(area_vectors(unit_points[self.quads[:, _HALVES]]))
        return self.quads[
            (dot(normals[:, 0], normals[:, 1]) < margin) & (dot(normals, normals).min(axis=1) > 0)
        ]


@lru_cache(maxsize=32)
def make_net(
    form: Form, width: int, height: int, symmetry: Symmetry | None = None, has_twin: bool = False
) -> Net:
    """For a map of `width` by `height` pixels.

    A mirror image of the grid has its quads split the other way. For a grid that `has_twin`, the second half
    of the triangles and quads are those.
    """
    grid = Grid(width, height, form.stitching)
    rows, columns = grid.shape
    labels = np.arange(rows * columns).reshape(rows, columns)
    if form.wraps_across:
        labels[:, -1] = labels[:, 0]
    if form.wraps_up:
        labels[-1] = labels[0]
    for row in (0, -1)[: form.poles]:
        labels[row] = labels[row, 0]
    used, point_of = renumber(labels)

    borders = [] if form.wraps_up else [*point_of[[0, -1][form.poles :]]]
    borders += [] if form.wraps_across else [*point_of.T[[0, -1]]]
    rim = np.array([side for border in borders for side in pairwise(border)], np.int64).reshape(-1, 2)
    coarser = []
    for lod in ("MEDIUM", "LOW"):
        pairs = zip(Grid(width, height, form.stitching, lod).stations(), grid.stations(), strict=True)
        coarser.append(
            _triangles(quads_of(point_of[np.ix_(*(np.abs(a[:, None] - b).argmin(axis=1) for a, b in pairs))]))
        )
    lines = np.concatenate([_lines(point_of, form.wraps_across), _lines(point_of.T, form.wraps_up)])
    quads = quads_of(point_of)
    if has_twin:
        quads = np.concatenate([quads, np.roll(quads, 1, axis=1)])
    partner, signs = np.arange(len(used)), np.ones(3)
    if symmetry:
        partner[point_of], signs = np.flip(point_of, symmetry.dimension), mirror_signs(symmetry.axis)
    return Net(point_of, _triangles(quads), quads, tuple(coarser), lines, rim, partner, signs, has_twin)


def _triangles(quads: np.ndarray) -> np.ndarray:
    triangles = quads[:, _HALVES].reshape(-1, 3)
    return triangles[has_three_corners(triangles)]


def _lines(points: np.ndarray, wraps: bool) -> np.ndarray:
    if wraps:
        points = np.concatenate([points, points[:, 1:2]], axis=1)
    lines = np.stack([points[:, :-2], points[:, 1:-1], points[:, 2:]], axis=-1).reshape(-1, 3)
    return np.unique(lines[has_three_corners(lines)], axis=0)
