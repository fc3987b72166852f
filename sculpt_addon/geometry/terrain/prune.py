"""Taking out the vertices that later insertions made needless."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .blocks import NO_PIECE
from .deviation import Gauge, pack, unpack
from .merge import Merging, Search
from .polygons import cheapest_triangulations, corner_triples, diagonals

_VERTICES_AT_ONCE = 8192
_NEXT = [1, 2, 0]


class _Effort(NamedTuple):
    neighbours: int  # the most that a vertex may have; with more it is rarely needless, and costs much to try
    attempts: int  # triangulations tried for the gap that it leaves
    slack: float  # times the limit that a new edge may seem to miss by, and still be measured
    least_gain: float  # the share of the triangles that a round must remove to be followed by another
    merging: Search


# By the least samples to a triangle. Where those are few, measuring is cheap and guessing is poor.
_EFFORTS = {
    10: _Effort(8, 3, 1.2, 0.015, Search(8, 1, 0.9)),
    3.3: _Effort(8, 3, 1.4, 0.01, Search(8, 2, 1.0)),
    2: _Effort(8, 4, 4, 0.008, Search(8, 2, 1.5)),
    0: _Effort(8, 4, 2.5, 0.004, Search(9, 4, 1.5)),
}
_THOROUGH, _FEW_TRIANGLES = _Effort(10, 5, 2, 0, Search(9, 3, 1.3)), 300


@dataclass
class _Gaps:
    """The polygons that would be left by N vertices with the same number of neighbours."""

    centres: np.ndarray  # (N,) vertices
    rings: np.ndarray  # (sides, N) vertices, counter-clockwise
    costs: np.ndarray  # (C, N) of each of the corner triples; infinite once it is known not to do

    def only(self, kept: np.ndarray) -> "_Gaps":
        return _Gaps(self.centres[kept], self.rings.take(kept, axis=1), self.costs.take(kept, axis=1))


class Pruning:
    """A mesh that loses vertices. `kept` is a mask of the grid's samples that must stay."""

    def __init__(self, gauge: Gauge, triangles: np.ndarray, kept: np.ndarray | None = None) -> None:
        self.gauge = gauge
        self.samples, self.faces = number_vertices(gauge, triangles)
        self.x, self.y = unpack(self.samples)
        index = gauge.index(self.samples)
        self.z = gauge.heights[index]
        self.on_column, self.on_row = gauge.blocks.is_column[self.x], gauge.blocks.is_row[self.y]
        self.on_border = self.on_column | self.on_row
        lined = np.flatnonzero(self.on_border)
        self.on_border[lined] = (gauge.blocks.pieces_around(self.x[lined], self.y[lined]) == NO_PIECE).any(
            axis=0
        )
        self.free = ~(self.on_column & self.on_row)
        if kept is not None:
            self.free &= ~kept.take(index)
        coverage = len(gauge.heights) / self.count
        self._usual_effort = next(effort for least, effort in _EFFORTS.items() if coverage >= least)
        self.random = np.random.default_rng(0)

    @property
    def count(self) -> int:
        return self.faces.shape[1]

    def triangles(self) -> np.ndarray:
        """(3, T) packed samples, counter-clockwise."""
        return self.samples[self.faces]

    def prune(self, limit: float, enough: int, on_round: Callable[[float], None]) -> None:
        """Remove vertices while the error stays within `limit`, until only `enough` triangles are left."""
        untried = self.free.copy()
        self._remove(untried, limit, enough, on_round)
        if self.count > enough:
            self._merge(untried, limit, enough)
            self._remove(untried, limit, enough, lambda share: on_round(1))

    @property
    def _effort(self) -> _Effort:
        return _THOROUGH if self.count <= _FEW_TRIANGLES else self._usual_effort

    def _remove(
        self, untried: np.ndarray, limit: float, enough: int, on_round: Callable[[float], None]
    ) -> None:
        while self.count > enough:
            degrees = np.bincount(self.faces.reshape(-1), minlength=len(untried)) + self.on_border
            untried &= degrees <= self._effort.neighbours
            if not untried.any():
                return
            on_round(1 - np.count_nonzero(untried) / len(untried))
            centres, rings = self._rings(untried, degrees)
            gone, patches = self._try(centres, rings, degrees[centres], limit)
            untried[centres] = False
            before = self.count
            self._replace(gone, patches, (self.count - enough + 1) // 2, untried)
            if before - self.count < self._effort.least_gain * before:
                return

    def _merge(self, untried: np.ndarray, limit: float, enough: int) -> None:
        movable = self.free & ~(self.on_column | self.on_row)
        merges = Merging(
            self.gauge, self.faces, (self.x, self.y, self.z), movable, self._effort.merging
        ).within(limit)
        (stays, gone), rings, x, y = merges.only(
            np.arange(min(len(merges.x), (self.count - enough + 1) // 2))
        )
        self.x[stays], self.y[stays], self.samples[stays] = x, y, pack(x, y)
        self.z[stays] = self.gauge.heights[y * self.gauge.columns + x]
        numbers = np.arange(len(untried))
        numbers[gone] = stays
        a, b, c = faces = numbers[self.faces]
        self.faces = faces.compress((a != b) & (b != c) & (c != a), axis=1)
        self.free[gone] = untried[gone] = False
        untried[rings], untried[stays] = self.free[rings], True

    def _replace(self, gone: np.ndarray, patches: np.ndarray, most: int, untried: np.ndarray) -> None:
        """`patches` (3, P) fill the gaps, and `gone` (P,) names the vertex that each replaces."""
        removed = np.zeros(len(untried), bool)
        removed[gone] = True
        removed[np.flatnonzero(removed)[most:]] = False
        patches = patches.compress(removed[gone], axis=1)
        staying = ~removed[self.faces].any(axis=0)
        self.faces = np.concatenate([self.faces.compress(staying, axis=1), patches], axis=1)
        self.free &= ~removed
        untried[patches] = self.free[patches]

    def _rings(self, untried: np.ndarray, degrees: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Untried vertices of which no two are neighbours, fewest neighbours first, and those neighbours."""
        faces = self.faces.compress(untried[self.faces].any(axis=0), axis=1)
        own, ahead = faces.reshape(-1), faces[_NEXT].reshape(-1)
        rim = np.flatnonzero(self.on_border[own] & self.on_border[ahead])
        ends = np.stack([own[rim], ahead[rim]])
        rim = rim[self.gauge.blocks.is_outline(self.x[ends], self.y[ends])]  # no twin lists these backwards
        own, ahead = np.concatenate([own, ahead[rim]]), np.concatenate([ahead, own[rim]])
        chosen = self._apart(untried, degrees, own, ahead)
        spokes = np.flatnonzero(chosen[own])
        own, ahead = own[spokes], ahead[spokes]
        east, north = self.x[ahead] - self.x[own], self.y[ahead] - self.y[own]
        centres = np.flatnonzero(chosen)
        centres = centres[np.argsort(degrees[centres].astype(np.uint8), kind="stable")]
        rank = np.empty(len(chosen), np.intp)
        rank[centres] = np.arange(len(centres))
        angles = np.arctan2(north, east)
        order = np.argsort(angles + 8 * rank[own])
        return centres, ahead[order]

    def _apart(
        self, untried: np.ndarray, degrees: np.ndarray, own: np.ndarray, ahead: np.ndarray
    ) -> np.ndarray:
        """A mask of untried vertices that no edge joins (Luby 1986)."""
        order = degrees + self.random.random(len(degrees))
        chosen, available = np.zeros(len(degrees), bool), untried.copy()
        for _ in range(3):
            live = np.flatnonzero(available[own] & available[ahead])
            own, ahead = own[live], ahead[live]
            winners = available.copy()
            winners[own[order[own] >= order[ahead]]] = False
            chosen |= winners
            available &= ~winners
            available[ahead[winners[own]]] = False
        return chosen

    def _try(
        self, centres: np.ndarray, rings: np.ndarray, degrees: np.ndarray, limit: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Patches for the vertices that can go, as `_replace` takes them."""
        starts = np.concatenate([[0], np.cumsum(degrees)])
        found: list[np.ndarray] = [np.empty((4, 0), np.intp)]
        for first in range(0, len(centres), _VERTICES_AT_ONCE):
            sizes, offsets = np.unique(degrees[first : first + _VERTICES_AT_ONCE], return_index=True)
            cuts = [*(first + offsets), min(first + _VERTICES_AT_ONCE, len(centres))]
            groups = [
                self._gaps(
                    centres[start:stop], rings[starts[start] : starts[stop]].reshape(-1, sides).T, limit
                )
                for sides, start, stop in zip(sizes, cuts, cuts[1:], strict=False)
            ]
            for _ in range(self._effort.attempts):
                groups = self._attempt(groups, limit, found)
        joined = np.concatenate(found, axis=1)
        return joined[0], joined[1:]

    def _gaps(self, centres: np.ndarray, rings: np.ndarray, limit: float) -> _Gaps:
        """Rule out triangles that are flipped, cross a seam, miss the removed vertex or seem sure to fail."""
        rings = np.ascontiguousarray(rings)
        places = self.x[rings], self.y[rings], self.z[rings]
        x, y, z = (
            (ring - axis[centres]).astype(np.float64)
            for ring, axis in zip(places, (self.x, self.y, self.z), strict=True)
        )
        a, b, c = corner_triples(len(rings))
        cross = x[:, None] * y - y[:, None] * x
        ab, bc, ca = cross[a, b], cross[b, c], cross[c, a]
        area = ab + bc + ca
        miss = np.abs(bc * z[a] + ca * z[b] + ab * z[c])
        covers = np.minimum(np.minimum(ab, bc), ca) >= 0
        first, last = diagonals(len(rings))
        squared = (x[first] - x[last]) ** 2 + (y[first] - y[last]) ** 2
        misses = self.gauge.along(*(ring[first] + ring[last] for ring in places))
        lengths = np.zeros((len(rings), *rings.shape), np.float32)
        lengths[first, last] = np.where(misses > self._effort.slack * limit, np.inf, squared)
        costs = lengths[a, b] + lengths[b, c] + lengths[a, c]
        np.putmask(costs, (area <= 0) | covers & (miss > limit * area), np.inf)
        for offsets, on_line in ((x, self.on_column), (y, self.on_row)):
            if len(lined := np.flatnonzero(on_line[centres])):
                sides = offsets.take(lined, axis=1)[corner_triples(len(rings))]
                costs[:, lined] += np.where(sides.min(axis=0) * sides.max(axis=0) < 0, np.inf, 0)
        gaps = _Gaps(centres, rings, costs)
        return gaps.only(np.flatnonzero((covers & np.isfinite(costs)).any(axis=0)))

    def _attempt(self, groups: list[_Gaps], limit: float, found: list[np.ndarray]) -> list[_Gaps]:
        """Measure the best triangulation of each gap. Adds those that hold to `found`, and gives the rest."""
        plans = []
        for gaps in (gaps for gaps in groups if len(gaps.centres)):
            possible, triples = cheapest_triangulations(gaps.costs, len(gaps.rings))
            plans.append(
                (gaps, possible, triples, gaps.rings[corner_triples(len(gaps.rings))[:, triples], possible])
            )
        if not plans:
            return []
        everything = np.concatenate([faces.reshape(3, -1) for *_, faces in plans], axis=1)
        failed = self.gauge.fails(self.samples[everything], limit)
        rest, start = [], 0
        for gaps, possible, triples, faces in plans:
            bad = failed[start : start + triples.size].reshape(triples.shape)
            start += triples.size
            good = ~bad.any(axis=0)
            gone = np.broadcast_to(gaps.centres[possible], triples.shape)
            found.append(np.concatenate([gone[None], faces]).compress(good, axis=2).reshape(4, -1))
            gaps.costs[triples[bad], possible[np.nonzero(bad)[1]]] = np.inf
            rest.append(gaps.only(possible[~good]))
        return rest


def number_vertices(gauge: Gauge, triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The packed samples (V,) that `triangles` use, in order, and the triangles (3, T) as indices of them."""
    index = gauge.index(triangles)
    if 16 * index.size < len(gauge.heights):
        samples, faces = np.unique(triangles, return_inverse=True)
        return samples, faces.reshape(triangles.shape)
    used = np.zeros(len(gauge.heights), bool)
    used[index] = True
    vertices = np.flatnonzero(used)
    numbers = np.empty(len(used), np.int32)
    numbers[vertices] = np.arange(len(vertices))
    y, x = np.divmod(vertices, gauge.columns)
    return pack(x, y), numbers[index].astype(np.intp)
