"""How far points and triangles are from a surface."""

import numpy as np

from ..batches import expand
from ..nearest import Indexer
from ..vectors import TINY, dot, length
from .triangles import distinct

_CELL_KEYS = np.array([1, 1 << 21, 1 << 42], np.int64)
_NEIGHBOURS = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y])


class Gauge:
    """Measures distances to the triangles `corners` (T, 3, 3)."""

    def __init__(self, corners: np.ndarray, indexer: Indexer) -> None:
        self._middle = corners[0, 0]  # the search works in 32 bits
        self._nearest = indexer(
            corners.reshape(-1, 3) - self._middle, np.arange(3 * len(corners)).reshape(-1, 3)
        )
        # By the side of a cell: the cells met so far, in order, and the surface's nearest point to each.
        self._known: dict[float, tuple[np.ndarray, np.ndarray]] = {}

    def __call__(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The distance (N,) of each of `points` (N, 3), and the nearest triangle (N,)."""
        if not len(points):
            return np.zeros(0), np.zeros(0, np.int64)
        found, places = self._nearest(points - self._middle)
        return length(points - self._middle - places), found

    def at_most(self, points: np.ndarray, limit: float) -> np.ndarray:
        """(N,) distances, which may be too great where they are under `limit`. One search serves a cell."""
        side, arms = limit / 2, points - self._middle
        cells = np.rint(arms / side).astype(np.int64)
        keys = cells @ _CELL_KEYS
        known, places = self._known.get(
            side, (np.full(1, np.iinfo(np.int64).max, np.int64), np.zeros((1, 3)))
        )
        unknown = np.flatnonzero(known[np.searchsorted(known, keys)] != keys)
        if len(unknown):
            new, firsts = np.unique(keys[unknown], return_index=True)
            at, found = np.searchsorted(known, new), self._nearest(cells[unknown[firsts]] * side)[1]
            known, places = self._known[side] = (
                np.insert(known, at, new),
                np.insert(places, at, found, axis=0),
            )
        distances = length(arms - places.take(np.searchsorted(known, keys), axis=0))
        over = np.flatnonzero(distances > limit)
        firsts, kinds = distinct(arms[over] / (limit / 50))
        distances[over] = self(points[over[firsts]])[0][kinds]
        return distances


def distances_to(corners: np.ndarray, chosen: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(N,) from `points` (N, 3) to the triangles `chosen` (N,) of `corners` (T, 3, 3)."""
    first, second = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    aa, ab, bb = np.array([dot(first, first), dot(first, second), dot(second, second)]).take(chosen, axis=1)
    arms = points - corners[:, 0].take(chosen, axis=0)
    pa, pb, pp = (
        dot(arms, first.take(chosen, axis=0)),
        dot(arms, second.take(chosen, axis=0)),
        dot(arms, arms),
    )

    def to_side(square: np.ndarray, along: np.ndarray, side: np.ndarray) -> np.ndarray:
        share = (along / (side + TINY)).clip(0, 1)
        return square - share * (2 * along - share * side)

    squares = np.minimum(to_side(pp, pa, aa), to_side(pp, pb, bb))
    squares = np.minimum(squares, to_side(pp - 2 * pa + aa, pb - pa - ab + aa, aa - 2 * ab + bb))
    span, u, v = aa * bb - ab * ab, bb * pa - ab * pb, aa * pb - ab * pa
    is_over = (u > 0) & (v > 0) & (u + v < span) & (span > 1e-12 * aa * bb)
    return np.sqrt(np.where(is_over, pp - (u * pa + v * pb) / (np.abs(span) + TINY), squares).clip(0))


class Lattice:
    """Points on triangles, in columns that stand on the longest side, so that a needle gets few."""

    def __init__(self, corners: np.ndarray) -> None:
        sides = length(np.roll(corners, -1, axis=1) - corners)
        order = (sides.argmax(axis=1)[:, None] + np.arange(3)) % 3
        self.starts, ends, tips = np.take_along_axis(corners, order[..., None], axis=1).swapaxes(0, 1)
        self.bases, self.lengths = ends - self.starts, sides.max(axis=1) + TINY
        self.peaks = (dot(tips - self.starts, self.bases) / self.lengths**2).clip(1e-9, 1 - 1e-9)
        self.rises = tips - self.starts - self.peaks[:, None] * self.bases
        self.heights = length(self.rises) + TINY

    def spread(self, spacing: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each point's triangle, and its shares of the way along that and up. The corners are among them."""
        steps = np.ceil(self.lengths / spacing).astype(np.int64)
        columns, place = expand(steps + 2)
        along = np.where(place > steps[columns], self.peaks[columns], place / steps[columns])
        rows = np.ceil(self._roof(columns, along) * self.heights[columns] / spacing - 0.1).astype(np.int64)
        column, row = expand(rows + 1)
        return columns[column], along[column], 1 - row / np.maximum(rows, 1)[column]

    def points(self, triangles: np.ndarray, along: np.ndarray, up: np.ndarray) -> np.ndarray:
        up = up * self._roof(triangles, along)
        starts, bases, rises = (
            each.take(triangles, axis=0) for each in (self.starts, self.bases, self.rises)
        )
        return starts + along[:, None] * bases + up[:, None] * rises

    def around(
        self, triangles: np.ndarray, along: np.ndarray, up: np.ndarray, step: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Eight places about each of these, `step` away or at the triangle's edge."""
        heights = self._roof(triangles, along) * self.heights[triangles] + TINY
        along = along[:, None] + _NEIGHBOURS[:, 0] * (step / self.lengths[triangles])[:, None]
        up = up[:, None] + _NEIGHBOURS[:, 1] * (step / heights)[:, None]
        return np.repeat(triangles, len(_NEIGHBOURS)), along.clip(0, 1).ravel(), up.clip(0, 1).ravel()

    def _roof(self, triangles: np.ndarray, along: np.ndarray) -> np.ndarray:
        peaks = self.peaks[triangles]
        return np.minimum(along / peaks, (1 - along) / (1 - peaks))


def strays(corners: np.ndarray, gauge: Gauge, limit: float) -> tuple[np.ndarray, np.ndarray]:
    """Points (N, 3) of the triangles `corners` that are over `limit` from a surface, and their triangles.

    A distance changes no faster than its point moves, so only those near the limit need a closer look.
    """
    lattice, step = Lattice(corners), limit
    places = lattice.spread(step)
    found = []
    for _ in range(3):
        points = lattice.points(*places)
        distances = gauge.at_most(points, limit)
        found.append((points[distances > limit], places[0][distances > limit]))
        safe = limit - 0.55 * np.minimum(step, lattice.lengths[places[0]])
        near = np.flatnonzero((distances > safe) & ~np.isin(places[0], found[-1][1]))
        near = near[distinct(points[near] / (step / 6))[0]]
        step /= 3
        places = lattice.around(places[0][near], places[1][near], places[2][near], step)
    points, triangles = map(np.concatenate, zip(*found, strict=True))
    return points, triangles
