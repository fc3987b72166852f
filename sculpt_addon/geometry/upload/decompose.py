"""Covering a surface with hulls that leave its rooms and doorways open.

Probes hang in the air just off the surface. A hull that holds one is cut in two, along a wall if it can be.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..lean.buried import is_enclosed
from ..lean.cutting import cut
from ..lean.distances import Gauge, Lattice
from ..lean.triangles import Triangles, bounds_by, distinct, loose_parts, members_by, unmatched_sides
from ..nearest import Indexer
from ..vectors import area_vectors, dot, length, unit
from .hulls import Hull, hull_of

MOST_HULLS = 256
_MOST_POINTS, _MOST_PROBES, _MOST_MERGES, _MOST_LUMPS = 24, 20_000, 400, 2000
_PROBE_RADIUS = 0.5  # of the reach. The rest is how far a hull may stand out into a doorway
_DUST = 0.1  # of the reach squared: the area of a scrap that needs no hull
_WALL_SHARE = 0.08  # of the probes in a hull, that one plane must have for a cut along it


class Probes(NamedTuple):
    points: np.ndarray  # (N, 3)
    normals: np.ndarray  # (N, 3): the way from the surface


class Air:
    """What lies about `reach` or more from a surface, and inside none of its `closed` pieces."""

    def __init__(self, mesh: Triangles, closed: Triangles, reach: float, indexer: Indexer) -> None:
        self.lumps, rest = _lumps(mesh, reach)
        mesh, closed = (
            Triangles.joined([each, self.lumps])
            for each in (rest, closed[np.isin(closed.pieces, rest.pieces)])
        )
        self.mesh, self.closed, self.reach = mesh, closed, reach
        self._gauge, self._is_closed = Gauge(mesh.positions, indexer), np.isin(mesh.pieces, closed.pieces)
        self._facings = unit(area_vectors(mesh.positions))
        self._probes = self._spread_probes()

    def probes_in(self, hull: Hull) -> Probes:
        is_held = hull.holds(self._probes.points, _PROBE_RADIUS * self.reach)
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
        """A gap of under twice `reach` gets none. They lie round rims too, and behind an open piece."""
        mesh, facings, is_closed = self.mesh, self._facings, self._is_closed
        spacing = max(1.5 * self.reach, (2 * mesh.areas.sum() / _MOST_PROBES) ** 0.5)
        lattice = Lattice(mesh.positions)
        places = lattice.spread(spacing)
        feet = np.concatenate([mesh.positions.mean(axis=1), lattice.points(*places)])
        under = np.concatenate([np.arange(len(mesh)), places[0]])
        rims, sides = np.nonzero(unmatched_sides(mesh.welded()[1]))
        starts, ends = mesh.positions[rims, sides], mesh.positions[rims, (sides + 1) % 3]
        is_open = ~is_closed[under]
        feet = np.concatenate([feet, feet[is_open], (starts + ends) / 2])
        outward = unit(np.cross(ends - starts, facings[rims]))
        normals = np.concatenate([facings[under], -facings[under[is_open]], outward])
        kept = distinct(feet / (0.6 * self.reach), normals * 1.5)[0]
        points = feet[kept] + self.reach * normals[kept]
        is_air = self._contains(points, 0.85 * self.reach)
        return Probes(points[is_air], normals[kept[is_air]])


def _lumps(mesh: Triangles, reach: float) -> tuple[Triangles, Triangles]:
    """A rough hull, as a new piece, for each loose part too small to pass through, and the rest."""
    islands = loose_parts(mesh.welded()[1])
    _, middle, longest = np.sort(np.ptp(bounds_by(islands, mesh.positions), axis=0)).T
    is_small = ((middle < 2.5 * reach) | (longest < 4.5 * reach))[islands] & (len(longest) <= _MOST_LUMPS)
    small, first = mesh.positions[is_small], mesh.pieces.max() + 1
    lumps = [
        Triangles.plain(hull_of(small[members].reshape(-1, 3), reach / 3, 12).corners, first + island)
        for island, members in members_by(islands[is_small]).items()
    ]
    return Triangles.joined(lumps), mesh[~is_small]


def decompose(air: Air, pause: Callable[[], None]) -> list[Hull] | None:
    """None if it takes far more hulls than a prim may have, or if it is all scraps."""
    waiting, done = [air.mesh], list[Hull]()
    while waiting:
        pause()
        if len(waiting) + len(done) > 2 * MOST_HULLS:
            return None
        cell = waiting.pop()
        held = air.probes_in(hull := _wrap(cell.positions.reshape(-1, 3), air.reach))
        is_too_full = cell.size.max() > air.reach and (len(held.points) or air.is_spanned_by(hull))
        if is_too_full and (halves := _halves(cell, held, air)):
            waiting += [half for half in halves if half.areas.sum() > _DUST * air.reach**2]
        else:
            done.append(hull)
    return _merged(done, air, pause) if done else None


def _wrap(points: np.ndarray, reach: float) -> Hull:
    return hull_of(points, max(reach / 2, 0.015 * length(np.ptp(points, axis=0))), _MOST_POINTS)


def _halves(cell: Triangles, held: Probes, air: Air) -> list[Triangles]:
    """Lumps are not cut. If no plane parts them, they are taken one by one; a single one gives nothing."""
    reach, is_lump = air.reach, np.isin(cell.pieces, air.lumps.pieces)
    lumps, rest = cell[is_lump], cell[~is_lump]
    middles = bounds_by(lumps.pieces, lumps.positions).mean(axis=0)[lumps.pieces]
    slack = reach / 30
    offsets = dot(held.points, held.normals) - reach
    firsts, kinds = distinct(held.normals * 50, offsets / slack)
    counts = np.bincount(kinds)
    walls = firsts[[kind for kind in np.argsort(-counts)[:3] if counts[kind] >= _WALL_SHARE * len(kinds)]]
    across = np.eye(3)[cell.size.argmax()]
    walls = walls[(counts[kinds[walls]] > 1) | (len(kinds) < 12)]
    # A sheet that is seen from its back comes away only by a cut just off it.
    steps = [0] if np.isin(cell.pieces, air.closed.pieces).all() else [0, 2 * slack]
    planes = [(held.normals[wall], offsets[wall] + step) for wall in walls for step in steps]
    for normal, offset in (*planes, (across, cell.bounds.mean(axis=0) @ across)):
        sides = lumps[middles @ normal <= offset], lumps[middles @ normal > offset]
        halves = [*map(Triangles.joined, zip(cut(rest, normal, offset, slack), sides, strict=True))]
        if all(halves) or (normal is across and not len(lumps)):
            return halves
    apart = [*filter(len, [rest, *(lumps[own] for own in members_by(lumps.pieces).values())])]
    return apart if len(apart) > 1 else []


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
        if any(waiting[other].holds(hull.points, air.reach / 2).all() for other in near.tolist()):
            continue
        for other in near[: max(2, min(6, _MOST_MERGES // len(hulls)))].tolist():
            both = _wrap(np.concatenate([hull.points, waiting[other].points]), air.reach)
            if not (len(air.probes_in(both).points) or air.is_spanned_by(both)):
                waiting[other], bounds[other] = both, (both.points.min(axis=0), both.points.max(axis=0))
                break
        else:
            kept.append(hull)
    return kept
