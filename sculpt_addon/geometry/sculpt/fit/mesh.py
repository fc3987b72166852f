"""Triangle meshes, and the array arithmetic that the fit's steps share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...labels import key_pairs, pair_keys, renumber, sum_by
from ...vectors import TINY, area_vectors, dot, length, unit

NEXT, PREVIOUS = [1, 2, 0], [2, 0, 1]  # corners of a triangle


@dataclass(frozen=True, eq=False)
class Edges:
    """Side 3 t + k of a mesh runs from corner k of triangle t to the next corner."""

    ends: np.ndarray  # (E, 2) vertices, the lower first
    of_side: np.ndarray  # (3 T,) each side's edge
    counts: np.ndarray  # (E,) the number of sides on each edge
    sides: np.ndarray  # (E, 2) its first and last side, which on a rim are the same


@dataclass(frozen=True, eq=False)
class Mesh:
    positions: np.ndarray  # (V, 3) float64
    triangles: np.ndarray  # (T, 3) int, counter-clockwise

    def compact(self) -> "Mesh":
        """Without the vertices that no triangle uses."""
        used, triangles = renumber(self.triangles)
        return Mesh(self.positions[used], triangles)

    @cached_property
    def _area_vectors(self) -> np.ndarray:
        return area_vectors(self.positions[self.triangles])

    @cached_property
    def areas(self) -> np.ndarray:
        return length(self._area_vectors)

    @cached_property
    def normals(self) -> np.ndarray:
        return unit(self._area_vectors)

    @cached_property
    def vertex_areas(self) -> np.ndarray:
        return self.sum_at_vertices(self.areas[:, None] / 3)[:, 0]

    def sum_at_vertices(self, values: np.ndarray) -> np.ndarray:
        """(V, K): `values` (T, K) added up over the triangles round each vertex."""
        first, second, third = (sum_by(corner, values, len(self.positions)) for corner in self.triangles.T)
        return first + second + third

    @cached_property
    def edges(self) -> Edges:
        starts, stops = self.triangles.ravel(), self.triangles[:, NEXT].ravel()
        keys = pair_keys(np.minimum(starts, stops), np.maximum(starts, stops))
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        is_first = np.diff(keys, prepend=-1) != 0
        first = np.flatnonzero(is_first)
        counts = np.diff(first, append=len(keys))
        of_side = np.empty(len(keys), np.int64)
        of_side[order] = np.cumsum(is_first) - 1
        ends = key_pairs(keys[first])
        return Edges(ends, of_side, counts, np.stack([order[first], order[first + counts - 1]], axis=1))

    @cached_property
    def edge_vectors(self) -> np.ndarray:
        """(E, 3) from each edge's first end to its second."""
        return self.positions[self.edges.ends[:, 1]] - self.positions[self.edges.ends[:, 0]]

    @cached_property
    def bends(self) -> np.ndarray:
        """(E,) the angle between the normals on either side of each edge."""
        one, other = self.normals[self.edges.sides.T // 3]
        return np.arctan2(length(np.cross(one, other)), dot(one, other))

    @cached_property
    def bending(self) -> np.ndarray:
        """(E,) each edge's share of the mean curvature: its bend times its length."""
        return self.bends * length(self.edge_vectors)

    def cotangents(self) -> np.ndarray:
        """(T, 3) of the angle that faces each side."""
        corners = self.positions[self.triangles]
        apex = corners[:, PREVIOUS]
        return dot(corners - apex, corners[:, NEXT] - apex) / (2 * self.areas[:, None] + TINY)

    def rim_sides(self) -> tuple[np.ndarray, np.ndarray]:
        """The first and second vertex of each side that has no triangle across it."""
        sides = self.edges.sides[self.edges.counts == 1, 0]
        return self.triangles[sides // 3, sides % 3], self.triangles[sides // 3, (sides + 1) % 3]

    def rims(self) -> list[np.ndarray]:
        """The vertices round each hole, in order, with the surface on their left."""
        starts, stops = self.rim_sides()
        following = dict(zip(starts.tolist(), stops.tolist(), strict=True))
        loops = []
        while following:
            loop = list(following.popitem())
            while loop[-1] in following:
                loop.append(following.pop(loop[-1]))
            loops.append(np.array(loop[:-1]))
        return loops

    @property
    def euler(self) -> int:
        """The Euler characteristic: 2, less 2 for each handle and 1 for each opening, for each piece."""
        return len(self.positions) - len(self.edges.ends) + len(self.triangles)

    @cached_property
    def _bounds(self) -> tuple[np.ndarray, np.ndarray]:
        return self.positions.min(axis=0), self.positions.max(axis=0)

    def is_within(self, distance: float | np.ndarray, point: np.ndarray) -> bool:
        """Whether its bounding box comes that near."""
        return bool(length(point.clip(*self._bounds) - point) <= distance)

    def volume(self) -> float:
        """Positive if a closed mesh faces outward."""
        arms = self.positions[self.triangles[:, 0]] - self.positions.mean(axis=0)
        return float(dot(arms, self._area_vectors).sum() / 3)

    def sample(self, count: int, shares: np.ndarray, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """Triangles (count,), drawn evenly by their `shares` (T,), and corner weights (count, 3) in them."""
        random = np.random.default_rng(seed)
        total = np.cumsum(shares)
        chosen = np.searchsorted(total, (np.arange(count) + random.random(count)) / count * total[-1])
        # Steps of the plastic number's powers cover a triangle more evenly than random points do.
        a, b = (random.random((2, 1)) + np.outer([0.7548776662, 0.5698402910], np.arange(count))) % 1
        a, b = np.where(a + b > 1, [1 - a, 1 - b], [a, b])
        return chosen, np.stack([1 - a - b, a, b], axis=1)

    def points(self, triangles: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """(N, 3): the places that corner `weights` (N, 3) give in `triangles` (N,)."""
        return np.einsum("nk,nki->ni", weights, self.positions[self.triangles[triangles]])

    def weights(self, triangles: np.ndarray, points: np.ndarray) -> np.ndarray:
        """The reverse of `points`."""
        arms = self.positions[self.triangles[triangles]] - points[:, None]
        shares = length(np.cross(arms[:, NEXT], arms[:, PREVIOUS])) + TINY
        return shares / shares.sum(axis=1, keepdims=True)
