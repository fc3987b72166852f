"""Greedy insertion into a Delaunay mesh (Garland and Heckbert 1995), many samples at a time."""

from collections.abc import Callable

import numpy as np

from .deviation import Gauge, pack, unpack

# Triangle t has the half-edges 4t, 4t + 1 and 4t + 2, which run counter-clockwise.
_TO_NEXT = np.array([1, 1, -2, 0])
_TO_PREVIOUS = np.array([2, -1, -1, 0])
_SIDES = np.arange(3)[:, None]
_OUTSIDE = 3  # the twin of every half-edge on the border. It lies in triangle 0, which is never used
_UNUSED = -1.0  # the error of a triangle that is not part of the mesh


class Refinement:
    """A mesh that starts as two triangles for each block, and gains the samples that it misses by most."""

    def __init__(self, gauge: Gauge) -> None:
        self.gauge = gauge
        west, south, east, north = gauge.blocks.sides()
        sw, se, ne, nw = pack(np.stack([west, east, east, west]), np.stack([south, south, north, north]))
        self.count = 2 * len(sw)
        self.slots = self.count + 1  # triangles, used or not
        self.origins, self.twins = np.zeros(4 * self.slots, np.int64), np.full(4 * self.slots, _OUTSIDE)
        self.errors, self.candidates = np.zeros(self.slots), np.zeros(self.slots, np.intp)
        self.changed = np.arange(self.slots) > 0
        self.errors[0] = _UNUSED
        edges, corners = 4 * np.arange(1, self.slots) + _SIDES, np.hstack([[sw, se, ne], [ne, nw, sw]])
        self.origins[edges] = corners
        _, twinned, twins = np.intersect1d(
            corners << 32 | corners[[1, 2, 0]], corners[[1, 2, 0]] << 32 | corners, return_indices=True
        )
        self.twins[edges.take(twinned)] = edges.take(twins)
        self._grow(self.slots + 1024)
        self._accept(corners)

    def triangles(self) -> np.ndarray:
        """(3, T) packed samples, counter-clockwise."""
        return self.origins[4 * np.flatnonzero(self.errors[: self.slots] != _UNUSED) + _SIDES]

    def refine(self, limit: float, most: int, on_round: Callable[[float], None]) -> float:
        """Insert until no error is over `limit`, or there are over `most` triangles. Gives the error left."""
        while True:
            changed = np.flatnonzero(self.changed[: self.slots])
            self.changed[changed] = False
            corners = self.origins[4 * changed + _SIDES]
            self.errors[changed], self.candidates[changed] = self.gauge.worst(corners, limit)
            failing = np.flatnonzero(self.errors[: self.slots] > limit)
            if len(failing) == 0 or self.count > most:
                return float(self.errors.max())
            on_round(float(np.median(self.errors[failing[:: len(failing) // 256 + 1]])))
            self._flip(self._split(self._worse_than_neighbours(failing)))

    def _worse_than_neighbours(self, triangles: np.ndarray) -> np.ndarray:
        """Splitting every failing triangle at once would spend half as many again."""
        neighbours = self.twins[4 * triangles + _SIDES] >> 2
        own, theirs = self.errors[triangles], self.errors[neighbours]
        wins = (own > theirs) | ((own == theirs) & (_shuffled(triangles) > _shuffled(neighbours)))
        return triangles[wins.all(axis=0)]

    def _split(self, triangles: np.ndarray) -> np.ndarray:
        """Cut triangles that share no edge in three. Gives the half-edges that face the new vertices.

        A sample on an inner edge leaves a triangle with no area, which the first flip removes.
        """
        added = 2 * len(triangles)
        if self.slots + added > len(self.errors):
            self._grow(2 * (self.slots + added))
        y, x = np.divmod(self.candidates[triangles], self.gauge.columns)
        samples = pack(x, y)
        self._accept(samples)
        old = 4 * triangles + _SIDES
        corners, outer = self.origins[old], self.twins[old]
        parts = np.concatenate([triangles, np.arange(self.slots, self.slots + added)]).reshape(3, -1)
        bases, following = 4 * parts, [1, 2, 0]
        self.origins[bases], self.origins[bases + 1] = corners, corners[following]
        self.origins[bases + 2] = samples
        self._join(bases, outer)
        self._join(bases + 1, bases[following] + 2)
        self.errors[parts], self.changed[parts] = 0, True
        self.slots += added
        self.count += added
        self._drop_flat(bases[outer == _OUTSIDE])
        return bases.reshape(-1)

    def _drop_flat(self, bases: np.ndarray) -> None:
        """Remove the triangles whose new vertex lies on the border edge `bases`."""
        x, y = unpack(self.origins[bases + _SIDES])
        flat = bases[(x == x[0]).all(axis=0) | (y == y[0]).all(axis=0)]
        self.twins[self.twins[flat + _SIDES[1:]]] = _OUTSIDE
        self.errors[flat >> 2], self.changed[flat >> 2] = _UNUSED, False
        self.count -= len(flat)

    def _flip(self, edges: np.ndarray) -> None:
        """Restore the Delaunay condition in waves, in which no triangle takes part twice."""
        while len(edges):
            edges = edges[self.twins[edges] != _OUTSIDE]
            near = np.stack([edges, self.twins[edges]])
            behind = near + _TO_PREVIOUS[near & 3]
            illegal = self._illegal(self.origins[near], self.origins[behind])
            near, behind = near.take(illegal, axis=1), behind.take(illegal, axis=1)
            turn = np.arange(len(illegal))
            self.claims[near.T.reshape(-1) >> 2] = np.repeat(turn, 2)
            won = (self.claims[near >> 2] == turn).all(axis=0)
            waiting = near[0, ~won]
            near, behind = near.compress(won, axis=1), behind.compress(won, axis=1)
            self._turn(near, behind)
            edges = np.concatenate([waiting, *near, *(near + _TO_NEXT[near & 3])])

    def _illegal(self, ends: np.ndarray, tips: np.ndarray) -> np.ndarray:
        """Which edges to flip. One along a seam stays, unless a new vertex lies on it and takes it over."""
        illegal = np.flatnonzero(_in_circle(ends, tips))
        if not self.gauge.blocks.has_seams:
            return illegal
        x, y = unpack(np.concatenate([ends, tips]).take(illegal, axis=1))
        is_flat = ((x[2:] == x[0]) & (x[0] == x[1]) | (y[2:] == y[0]) & (y[0] == y[1])).any(axis=0)
        return illegal[is_flat | ~self.gauge.blocks.is_seam(x[:2], y[:2])]

    def _turn(self, near: np.ndarray, behind: np.ndarray) -> None:
        """Flip the pairs of half-edges `near` (2, N). Each takes over the edge behind its twin."""
        self.origins[near] = self.origins[behind[::-1]]
        self.moved[behind[::-1]] = near
        outer = self.moved[self.twins.take(behind[::-1])]
        self.moved[behind] = behind
        self._join(near, outer)
        self.twins[behind] = behind[::-1]
        self.changed[near >> 2] = True

    def _join(self, edges: np.ndarray, others: np.ndarray) -> None:
        self.twins[edges] = others
        self.twins[others] = edges

    def _accept(self, samples: np.ndarray) -> None:
        """A sample that was given a false target to force it into the mesh has no more need of it."""
        if self.gauge.targets is not self.gauge.heights:
            index = self.gauge.index(samples)
            self.gauge.targets[index] = self.gauge.heights[index]

    def _grow(self, size: int) -> None:
        more = size - len(self.errors)
        self.origins, self.twins = np.pad(self.origins, (0, 4 * more)), np.pad(self.twins, (0, 4 * more))
        self.errors, self.candidates = np.pad(self.errors, (0, more)), np.pad(self.candidates, (0, more))
        self.changed = np.pad(self.changed, (0, more))
        self.claims, self.moved = np.empty(size, np.intp), np.arange(4 * size, dtype=np.intp)


def _shuffled(numbers: np.ndarray) -> np.ndarray:
    """A fixed order with no long runs, to break ties."""
    return np.multiply(numbers, 2654435761, dtype=np.int64) & 0xFFFFFFFF


def _in_circle(ends: np.ndarray, tips: np.ndarray) -> np.ndarray:
    """Whether the second of `tips` is inside the circle through both `ends` and the first.

    The sum is exact: it is below 2 ** 62 on the largest grid that can be read.
    """
    x, y = unpack(np.concatenate([ends, tips]))
    x, y = x[:3] - x[3], y[:3] - y[3]
    lift = x * x + y * y
    return (
        lift[0] * (x[1] * y[2] - x[2] * y[1])
        + lift[1] * (x[2] * y[0] - x[0] * y[2])
        + lift[2] * (x[0] * y[1] - x[1] * y[0])
    ) > 0
