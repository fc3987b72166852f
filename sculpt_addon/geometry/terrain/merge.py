"""Putting one vertex in the place of two neighbours, of which neither could go alone."""

from typing import NamedTuple

import numpy as np

from .deviation import Gauge, pack

_EDGES_AT_ONCE = 4096
# Where the new vertex is tried: sixths of the way along the edge, and what is added east and north before
# rounding down.
_TRIALS = ((3, 0, 0), (3, 3, 3), (3, 0, 3), (3, 3, 0), (2, 3, 3), (4, 3, 3))


class Search(NamedTuple):
    triangles: int  # the most round the new vertex; with more it rarely holds
    attempts: int  # places measured for it
    slack: float  # times the limit that a new edge may seem to miss by, and still be measured


class Merges(NamedTuple):
    ends: np.ndarray  # (2, N) vertices
    rings: np.ndarray  # (triangles, N) the vertices round them, with repeats
    x: np.ndarray  # (N,) of the sample that takes their place
    y: np.ndarray

    def only(self, kept: np.ndarray) -> "Merges":
        return Merges(*(each[..., kept] for each in self))


class Merging:
    """Of `faces` (3, T), whose vertices are at `places` (x, y and z). Only `movable` ones are merged."""

    def __init__(
        self,
        gauge: Gauge,
        faces: np.ndarray,
        places: tuple[np.ndarray, ...],
        movable: np.ndarray,
        search: Search,
    ) -> None:
        self.gauge, self.movable, self.search = gauge, movable, search
        self.x, self.y, self.z = places
        own = faces.reshape(-1)
        self.degrees = np.bincount(own, minlength=len(movable))
        self.starts = np.cumsum(self.degrees) - self.degrees
        order = np.sort(np.left_shift(own, 32, dtype=np.int64) | np.arange(len(own))) & 0xFFFFFFFF
        self.own, self.ahead, self.behind = (
            np.roll(faces, -turn, axis=0).reshape(-1)[order] for turn in range(3)
        )

    def within(self, limit: float) -> Merges:
        """Those that keep the error within `limit`, and of which no two change the same triangle."""
        own, ahead = self.own, self.ahead
        is_small = self.degrees[own] + self.degrees[ahead] - 4 <= self.search.triangles
        edges = np.flatnonzero((own < ahead) & self.movable[own] & self.movable[ahead] & is_small)
        found = [
            Merges(*(np.empty((*shape, 0), np.intp) for shape in ((2,), (self.search.triangles,), (), ())))
        ]
        for first in range(0, len(edges), _EDGES_AT_ONCE):
            some = edges[first : first + _EDGES_AT_ONCE]
            found += self._try(np.stack([own[some], ahead[some]]), limit)
        return self._apart(Merges(*(np.concatenate(each, axis=-1) for each in zip(*found, strict=True))))

    def _try(self, ends: np.ndarray, limit: float) -> list[Merges]:
        a, b, counts = self._outlines(ends)
        x, y, misses = self._trials(ends, a, b)
        found, tried = [], np.arange(len(counts))
        for _ in range(self.search.attempts):
            tried = tried[misses[:, tried].min(axis=0) <= self.search.slack * limit]
            best = misses[:, tried].argmin(axis=0)
            new_x, new_y = x[best, tried], y[best, tried]
            merge, side = np.nonzero(np.arange(self.search.triangles) < counts[tried, None])
            rim = np.stack([a[side, tried[merge]], b[side, tried[merge]]])
            fans = np.vstack([pack(new_x, new_y)[merge], pack(self.x[rim], self.y[rim])])
            holds = np.ones(len(tried), bool)
            holds[merge[self.gauge.fails(fans, limit)]] = False
            found.append(Merges(ends[:, tried], a[:, tried], new_x, new_y).only(holds))
            is_same = (x[:, tried] == new_x) & (y[:, tried] == new_y)
            misses[:, tried] = np.where(is_same, np.inf, misses[:, tried])
            tried = tried[~holds]
        return found

    def _outlines(self, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The starts and ends (triangles, N) of the edges round each pair, and how many those are."""
        sizes = self.degrees[ends.T].reshape(-1)
        corners = np.repeat(self.starts[ends.T].reshape(-1) - (np.cumsum(sizes) - sizes), sizes)
        corners += np.arange(len(corners))
        other = np.repeat(ends[::-1].T.reshape(-1), sizes)
        corners = corners[np.flatnonzero((self.ahead[corners] != other) & (self.behind[corners] != other))]
        counts = self.degrees[ends].sum(axis=0) - 4
        corners = corners[
            np.cumsum(counts) - counts + np.minimum(np.arange(self.search.triangles)[:, None], counts - 1)
        ]
        return self.ahead[corners], self.behind[corners], counts

    def _trials(self, ends: np.ndarray, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, ...]:
        """x and y (trials, N), and how far the new edges seem to miss: infinitely if a triangle flips."""
        sixths, east, north = np.array(_TRIALS).T[..., None]
        x, y = (
            ((6 - sixths) * axis[ends[0]] + sixths * axis[ends[1]] + added) // 6
            for axis, added in ((self.x, east), (self.y, north))
        )
        ax, ay, az, bx, by = self.x[a], self.y[a], self.z[a], self.x[b], self.y[b]
        cross, across, along = (each.astype(np.float64) for each in (ax * by - bx * ay, ay - by, bx - ax))
        misses = np.empty(x.shape, np.float32)
        for trial, (at_x, at_y) in enumerate(zip(x, y, strict=True)):
            height = self.gauge.heights[at_y * self.gauge.columns + at_x]
            misses[trial] = self.gauge.along(ax + at_x, ay + at_y, az + height).max(axis=0)
            areas = cross + across * at_x.astype(np.float64) + along * at_y.astype(np.float64)
            misses[trial, areas.min(axis=0) <= 0] = np.inf
        return x, y, misses

    def _apart(self, merges: Merges) -> Merges:
        chosen, waiting = [], np.random.default_rng(0).permutation(len(merges.x))
        touched, is_taken = np.vstack([merges.ends, merges.rings]), np.zeros(len(self.movable), bool)
        while len(waiting):
            turns, claims = np.arange(len(waiting)), np.full(len(is_taken), -1)
            for end in merges.ends:
                np.maximum.at(claims, end[waiting], turns)
            chosen.append(waiting[claims[touched[:, waiting]].max(axis=0) == turns])
            is_taken[merges.ends[:, chosen[-1]]] = True
            waiting = waiting[~is_taken[touched[:, waiting]].any(axis=0)]
        return merges.only(np.concatenate([waiting, *chosen]))
