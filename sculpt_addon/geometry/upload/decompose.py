"""Covering a surface with hulls that leave its rooms and doorways open.

Probes hang in the air just off the surface. A hull that holds one is cut in two, along a wall if it can be.
"""

import heapq
from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from ..lean.buried import is_enclosed
from ..lean.cutting import cut
from ..lean.distances import Lattice, gauge_of
from ..lean.triangles import Triangles, distinct, unmatched_sides
from ..nearest import Indexer
from ..sculpt.fit.mesh import area_vectors, dot, length, unit
from .hulls import Hull, hull_of

MOST_HULLS = 256
_MOST_POINTS, _MOST_PROBES, _MOST_MERGES = 24, 20_000, 400
_WALL_SHARE = 0.08  # of the probes in a hull, that one plane must have for a cut along it


class Probes(NamedTuple):
    points: np.ndarray  # (N, 3)
    normals: np.ndarray  # (N, 3): the way from the surface


class Air:
    """What lies about `reach` or more from a surface, and inside none of its `closed` pieces."""

    def __init__(self, mesh: Triangles, closed: Triangles, reach: float, indexer: Indexer) -> None:
        self.mesh, self.closed, self.reach = mesh, closed, reach
        self._gauge, self._is_closed = gauge_of(mesh.positions, indexer), np.isin(mesh.pieces, closed.pieces)
        self._facings = unit(area_vectors(mesh.positions))
        self._probes = self._spread_probes()

    def probes_in(self, hull: Hull) -> Probes:
        is_held = hull.holds(self._probes.points, self.reach / 20)
        return Probes(*(values[is_held] for values in self._probes))

    def is_spanned_by(self, hull: Hull) -> bool:
        """A thin hull may cross a room between the probes."""
        starts, ends = hull.corners.reshape(-1, 3), np.roll(hull.corners, 1, axis=1).reshape(-1, 3)
        middles = np.concatenate([(starts + ends) / 2, hull.corners.mean(axis=1)])
        return bool(self._contains(middles[distinct(middles / self.reach)[0]], 1.2 * self.reach).any())

    def _contains(self, points: np.ndarray, clearance: float) -> np.ndarray:
        distances, nearest = self._gauge(points)
        heights = dot(points - self.mesh.positions[nearest, 0], self._facings[nearest])
        is_air = (distances > clearance) & ~(self._is_closed[nearest] & (heights < -distances / 2))
        if is_air.any():
            is_air[is_air] = ~is_enclosed(points[is_air], self.closed)
        return is_air

    def _spread_probes(self) -> Probes:
        """A gap of under twice `reach` gets none. An open piece has them behind it and round its rim."""
        mesh, facings, is_closed = self.mesh, self._facings, self._is_closed
        spacing = max(1.5 * self.reach, (2 * mesh.areas.sum() / _MOST_PROBES) ** 0.5)
        lattice = Lattice(mesh.positions)
        places = lattice.spread(spacing)
        feet = np.concatenate([mesh.positions.mean(axis=1), lattice.points(*places)])
        under = np.concatenate([np.arange(len(mesh)), places[0]])
        rims, sides = np.nonzero(unmatched_sides(mesh.welded()[1]) & ~is_closed[:, None])
        starts, ends = mesh.positions[rims, sides], mesh.positions[rims, (sides + 1) % 3]
        is_open = ~is_closed[under]
        feet = np.concatenate([feet, feet[is_open], (starts + ends) / 2])
        outward = unit(np.cross(ends - starts, facings[rims]))
        normals = np.concatenate([facings[under], -facings[under[is_open]], outward])
        kept = distinct(feet / (spacing / 2), normals * 1.5)[0]
        points = feet[kept] + self.reach * normals[kept]
        is_air = self._contains(points, 0.85 * self.reach)
        return Probes(points[is_air], normals[kept[is_air]])


def decompose(air: Air, most: int, pause: Callable[[], None]) -> list[Hull]:
    numbers, done = count(), []
    waiting: list[tuple[int, int, Triangles, Hull, Probes]] = []

    def add(cell: Triangles) -> None:
        held = air.probes_in(hull := _wrap(cell.positions.reshape(-1, 3), air.reach))
        if cell.size.max() > air.reach and (len(held.points) or air.is_spanned_by(hull)):
            heapq.heappush(waiting, (-len(held.points), next(numbers), cell, hull, held))
        else:
            done.append(hull)

    add(air.mesh)
    while waiting and len(waiting) + len(done) < most:
        pause()
        _, _, cell, hull, held = heapq.heappop(waiting)
        if halves := _halves(cell, held, air.reach):
            for half in halves:
                add(half)
        else:
            done.append(hull)
    return _merged(done + [entry[3] for entry in waiting], air, pause)


def _wrap(points: np.ndarray, reach: float) -> Hull:
    return hull_of(points, max(reach / 2, 0.015 * length(np.ptp(points, axis=0))), _MOST_POINTS)


def _halves(cell: Triangles, held: Probes, reach: float) -> tuple[Triangles, Triangles] | None:
    slack = reach / 30
    offsets = dot(held.points, held.normals) - reach
    firsts, kinds = distinct(held.normals * 50, offsets / slack)
    counts = np.bincount(kinds)
    walls = firsts[[kind for kind in np.argsort(-counts)[:3] if counts[kind] >= _WALL_SHARE * len(kinds)]]
    across = np.eye(3)[cell.size.argmax()]
    planes = [
        (held.normals[wall], offsets[wall]) for wall in walls if len(kinds) < 12 or counts[kinds[wall]] > 1
    ]
    for normal, offset in (*planes, (across, cell.bounds.mean(axis=0) @ across)):
        halves = cut(cell, normal, offset, slack)
        if min(half.areas.sum() for half in halves) > reach**2 / 10:
            return halves
    return None


def _merged(hulls: list[Hull], air: Air, pause: Callable[[], None]) -> list[Hull]:
    """Neighbours become one where that shuts in no air, the smallest first. One that hardly juts out goes."""
    kept, waiting = [], sorted(hulls, key=lambda hull: length(np.ptp(hull.points, axis=0)))
    bounds = np.array([(hull.points.min(axis=0), hull.points.max(axis=0)) for hull in waiting])
    for index, hull in enumerate(waiting):
        pause()
        (low, high), (lows, highs) = bounds[index], bounds[index + 1 :].swapaxes(0, 1)
        is_near = ((lows < high + 2 * air.reach) & (highs > low - 2 * air.reach)).all(axis=1)
        growth = (np.maximum(highs, high) - np.minimum(lows, low)).prod(axis=1) - (highs - lows).prod(axis=1)
        near = np.flatnonzero(is_near)[np.argsort(growth[is_near])] + index + 1
        if any(waiting[other].holds(hull.points, air.reach).all() for other in near.tolist()):
            continue
        for other in near[: max(2, min(6, _MOST_MERGES // len(hulls)))].tolist():
            both = _wrap(np.concatenate([hull.points, waiting[other].points]), air.reach)
            if not (len(air.probes_in(both).points) or air.is_spanned_by(both)):
                waiting[other], bounds[other] = both, (both.points.min(axis=0), both.points.max(axis=0))
                break
        else:
            kept.append(hull)
    return kept
