"""Taking out the vertices that later insertions made needless."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .deviation import Gauge, pack, unpack
from .layout import NO_PIECE
from .polygons import cheapest_triangulations, corner_triples

_MOST_NEIGHBOURS = 10  # a vertex with more is rarely needless, and costs much to try
_ATTEMPTS = 5  # triangulations tried for the gap that one vertex leaves
_VERTICES_AT_ONCE = 8192
_NEXT = [1, 2, 0]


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
        self.on_column, self.on_row = gauge.layout.is_column[self.x], gauge.layout.is_row[self.y]
        self.on_border = self.on_column | self.on_row
        lined = np.flatnonzero(self.on_border)
        self.on_border[lined] = (gauge.layout.pieces_around(self.x[lined], self.y[lined]) == NO_PIECE).any(
            axis=0
        )
        self.free = ~(self.on_column & self.on_row)
        if kept is not None:
            self.free &= ~kept.take(index)
        self.random = np.random.default_rng(0)

    @property
    def count(self) -> int:
        return self.faces.shape[1]

    def triangles(self) -> np.ndarray:
        """(3, T) packed samples, counter-clockwise."""
        return self.samples.take(self.faces)

    def prune(self, limit: float, enough: int, on_round: Callable[[float], None]) -> None:
        """Remove vertices while the error stays within `limit`, until only `enough` triangles are left."""
        untried = self.free.copy()
        while self.count > enough:
            degrees = np.bincount(self.faces.reshape(-1), minlength=len(untried)) + self.on_border
            untried &= degrees <= _MOST_NEIGHBOURS
            if not untried.any():
                return
            on_round(1 - np.count_nonzero(untried) / len(untried))
            centres, rings = self._rings(untried, degrees)
            gone, patches = self._try(centres, rings, degrees.take(centres), limit)
            untried[centres] = False
            self._replace(gone, patches, (self.count - enough + 1) // 2, untried)

    def _replace(self, gone: np.ndarray, patches: np.ndarray, most: int, untried: np.ndarray) -> None:
        """`patches` (3, P) fill the gaps, and `gone` (P,) names the vertex that each replaces."""
        removed = np.zeros(len(untried), bool)
        removed[gone] = True
        removed[np.flatnonzero(removed)[most:]] = False
        patches = patches.compress(removed.take(gone), axis=1)
        staying = ~removed.take(self.faces).any(axis=0)
        self.faces = np.concatenate([self.faces.compress(staying, axis=1), patches], axis=1)
        self.free &= ~removed
        untried[patches] = self.free.take(patches)

    def _rings(self, untried: np.ndarray, degrees: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Untried vertices of which no two are neighbours, fewest neighbours first, and those neighbours."""
        faces = self.faces.compress(untried.take(self.faces).any(axis=0), axis=1)
        own, ahead = faces.reshape(-1), faces[_NEXT].reshape(-1)
        rim = np.flatnonzero(self.on_border.take(own) & self.on_border.take(ahead))
        ends = np.stack([own[rim], ahead[rim]])
        rim = rim[self.gauge.layout.is_outline(self.x[ends], self.y[ends])]  # no twin lists these backwards
        own, ahead = np.concatenate([own, ahead[rim]]), np.concatenate([ahead, own[rim]])
        chosen = self._apart(untried, degrees, own, ahead)
        spokes = np.flatnonzero(chosen.take(own))
        own, ahead = own.take(spokes), ahead.take(spokes)
        east, north = self.x.take(ahead) - self.x.take(own), self.y.take(ahead) - self.y.take(own)
        centres = np.flatnonzero(chosen)
        centres = centres[np.argsort(degrees.take(centres).astype(np.uint8), kind="stable")]
        rank = np.empty(len(chosen), np.intp)
        rank[centres] = np.arange(len(centres))
        angles = np.arctan2(north, east)
        order = np.argsort(angles + 8 * rank.take(own))
        return centres, ahead.take(order)

    def _apart(
        self, untried: np.ndarray, degrees: np.ndarray, own: np.ndarray, ahead: np.ndarray
    ) -> np.ndarray:
        """A mask of untried vertices that no edge joins (Luby 1986)."""
        order = degrees + self.random.random(len(degrees))
        chosen, available = np.zeros(len(degrees), bool), untried.copy()
        for _ in range(3):
            live = np.flatnonzero(available.take(own) & available.take(ahead))
            own, ahead = own.take(live), ahead.take(live)
            winners = available.copy()
            winners[own[order.take(own) >= order.take(ahead)]] = False
            chosen |= winners
            available &= ~winners
            available[ahead[winners.take(own)]] = False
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
            for _ in range(_ATTEMPTS):
                groups = self._attempt(groups, limit, found)
        joined = np.concatenate(found, axis=1)
        return joined[0], joined[1:]

    def _gaps(self, centres: np.ndarray, rings: np.ndarray, limit: float) -> _Gaps:
        """Rule out the triangles that are flipped, cross a seam, or miss the removed vertex itself."""
        rings = np.ascontiguousarray(rings)
        x, y, z = (
            (axis.take(rings) - axis.take(centres)).astype(np.float64) for axis in (self.x, self.y, self.z)
        )
        a, b, c = corner_triples(len(rings))
        cross = x[:, None] * y - y[:, None] * x
        ab, bc, ca = cross[a, b], cross[b, c], cross[c, a]
        area = ab + bc + ca
        miss = np.abs(bc * z[a] + ca * z[b] + ab * z[c])
        covers = np.minimum(np.minimum(ab, bc), ca) >= 0
        lengths = (x[:, None] - x) ** 2 + (y[:, None] - y) ** 2
        costs = (lengths[a, b] + lengths[b, c] + lengths[c, a]).astype(np.float32)
        costs[(area <= 0) | covers & (miss > limit * area)] = np.inf
        for offsets, on_line in ((x, self.on_column), (y, self.on_row)):
            if len(lined := np.flatnonzero(on_line.take(centres))):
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
        failed = self.gauge.worst(self.samples.take(everything), limit)[0] > limit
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
    return pack(x, y), numbers.take(index).astype(np.intp)
