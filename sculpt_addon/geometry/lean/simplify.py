"""The lightest mesh that stays within a distance of a surface, and the surface of it.

Every point of the surface has a home among the remaining triangles, and a move is made only if all the points
that it disturbs find new ones: the scheme of Klein, Liebich and Straßer, "Mesh reduction with error control"
(1996). Moves along the sides of the bounds keep a vertex on each side.
"""

from collections.abc import Callable

import numpy as np

from ..nearest import Indexer
from ..sculpt.fit.mesh import area_vectors, dot, length, unit
from ..terrain.batches import batches, expand
from .collapse import Collapser, Moves
from .distances import Gauge, Lattice, distances_to, gauge_of, strays
from .islands import drop_islands
from .triangles import SAME_PLACE, Triangles, distinct

_SHARES = (0.94, 0.88, 0.75, 0.5)  # of the limit, for each attempt: the surface may bulge between samples
_SEAM_SHARE = 0.7  # how far a change of look or of UVs may shift
_ROUGH_SHARE = 0.25
_MOST_SAMPLES = 2_000_000  # a surface that needs more, such as thousands of large sheets, is left as it is
_BATCH = 200_000  # pairs of a sample and a triangle


def simplify(
    mesh: Triangles,
    limit: float,
    indexer: Indexer,
    start: Triangles | None = None,
    pause: Callable[[], None] = lambda: None,
) -> Triangles:
    """No point of the result is over `limit` from `mesh`, nor any of `mesh` from it.

    `start` is a lighter mesh to begin from, which is itself well within the limit.
    """
    start, middle = start or mesh, mesh.bounds.mean(axis=0)
    surface, lattice = mesh.positions - middle, Lattice(mesh.positions - middle)
    if (lattice.lengths / limit * (1 + lattice.heights / limit / 2)).sum() > _MOST_SAMPLES:
        return start
    samples = lattice.points(*lattice.spread(0.8 * limit))
    samples = samples[np.argsort(-length(samples))]  # of those that lie together, the outermost is kept
    samples = samples[distinct(samples / (limit / 4))[0]]
    gauge = gauge_of(surface, indexer)
    for attempt, share in enumerate(_SHARES):
        collapser = Collapser(start if attempt < 2 else mesh, middle, across_pieces=True)
        pins = _Pins(collapser)
        collapser.run(_Rough(pins, _ROUGH_SHARE * share * limit, limit), pause)
        homes = collapser.alive[gauge_of(collapser.corners_of(collapser.alive), indexer)(samples)[1]]
        drop_islands(collapser, samples, homes, share * limit, indexer)
        collapser.run(_Bounded(pins, share * limit, samples, homes, gauge), pause)
        drop_islands(collapser, samples, homes, share * limit, indexer)
        corners = collapser.corners_of(collapser.alive)
        missed = strays(surface, gauge_of(corners, indexer), 0.99 * limit)[0]
        if not len(missed) and not len(strays(corners, gauge, 0.99 * limit)[0]):
            return _reshaded(collapser)
        samples = np.concatenate([samples, missed[distinct(missed / (limit / 10))[0]]])
    return mesh


def roughly(mesh: Triangles, limit: float, pause: Callable[[], None] = lambda: None) -> Triangles:
    """Quicker than `simplify`, and less thorough: each move's error is added up, and never measured again."""
    collapser = Collapser(mesh, mesh.bounds.mean(axis=0), across_pieces=True)
    collapser.run(_Rough(_Pins(collapser), limit, np.inf), pause)
    return _reshaded(collapser)


def _reshaded(collapser: Collapser) -> Triangles:
    """A triangle that was shaded flat stays so, and no normal is left facing away from its triangle."""
    mesh, source = collapser.result(), collapser.source[collapser.alive]
    was_flat = (dot(source.normals, unit(area_vectors(source.positions))[:, None]) > 0.999).all(axis=1)
    agreement = dot(mesh.normals, collapser.facings[collapser.alive, None])
    return mesh.shaded_flat(agreement < np.where(was_flat, 0.95, 0.2)[:, None]).drawable()


class _Pins:
    """Keeps one vertex on each side of the bounds, which may slide along that side."""

    def __init__(self, mesh: Collapser) -> None:
        self.mesh, bounds = mesh, mesh.source.bounds - mesh.middle
        slack = SAME_PLACE * length(bounds[1] - bounds[0])
        self.is_on = (np.abs(mesh.points[:, None] - bounds) <= slack).reshape(-1, 6)
        weights = np.bincount(mesh.vertices, np.repeat(mesh.source.areas, 3))
        self.vertices = (self.is_on * (self.is_on.sum(axis=1) * weights.max() + weights)[:, None]).argmax(
            axis=0
        )

    def forbid(self, moves: Moves) -> np.ndarray:
        is_lost = ((moves.starts[:, None] == self.vertices) & ~self.is_on[moves.ends]).any(axis=1)
        lonely = self.vertices[self.mesh.valences[self.vertices] <= 2]
        if len(lonely):
            vertices = self.mesh.triangles[moves.triangles]
            is_third = (vertices != moves.starts[moves.move, None]) & (
                vertices != moves.ends[moves.move, None]
            )
            is_lost |= moves.most((np.isin(vertices, lonely) & is_third).any(axis=1) & ~moves.survives)
        return is_lost

    def follow(self, moves: Moves, is_made: np.ndarray) -> None:
        made, sides = np.nonzero((moves.starts[:, None] == self.vertices) & is_made[:, None])
        self.vertices[sides] = moves.ends[made]


def _folds(moves: Moves, limit: float) -> np.ndarray:
    """(M,): a triangle that is large enough to be seen turns over."""
    is_seen = moves.mesh.areas[moves.triangles] * (1 - moves.shares) > (limit / 4) ** 2
    return moves.most(moves.survives & (moves.shares < 0.01) & is_seen)


def _new_homes(moves: Moves, move: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For `points` (N, 3), each disturbed by its `move` (N,): the distance to its nearest heir, and that."""
    counts = np.bincount(moves.heirs[0], minlength=len(moves.starts))
    offsets = np.cumsum(counts) - counts
    distances, homes = np.full(len(points), np.inf), np.zeros(len(points), np.int64)
    housed = np.flatnonzero(counts[move])
    for batch in (housed[each] for each in batches(counts[move[housed]], _BATCH)):
        point, place = expand(counts[move[batch]])
        heirs = offsets[move[batch]][point] + place
        found = distances_to(moves.heir_corners, heirs, points[batch].take(point, axis=0))
        distances[batch] = least = np.minimum.reduceat(found, np.flatnonzero(place == 0))
        is_least = found == least[point]
        homes[batch[point[is_least]]] = moves.heirs[1][heirs[is_least]]
    return distances, homes


def _own_distances(moves: Moves) -> np.ndarray:
    """(M,): how far the vertex is left from the surface."""
    return _new_homes(moves, np.arange(len(moves.starts)), moves.mesh.points[moves.starts])[0]


class _Rough:
    """Moves of up to `longest`, while the sum of what they shift the surface by stays under `limit`."""

    def __init__(self, pins: _Pins, limit: float, longest: float) -> None:
        self.pins, self.limit, self.longest = pins, limit, longest
        self.errors = np.zeros(len(pins.mesh.points))

    def costs(self, moves: Moves) -> np.ndarray:
        lengths = length(moves.steps)
        errors = np.maximum(self.errors[moves.starts] + moves.most(moves.lifts), moves.seam_shifts)
        is_refused = (errors > self.limit) | (lengths > self.longest) | self.pins.forbid(moves)
        return np.where(is_refused | _folds(moves, 0), np.inf, errors + 0.02 * lengths)

    def accept(self, moves: Moves) -> np.ndarray:
        errors = self.errors[moves.starts] + np.maximum(moves.most(moves.lifts) / 2, _own_distances(moves))
        is_made = errors <= self.limit
        np.maximum.at(self.errors, moves.ends[is_made], errors[is_made])
        self.pins.follow(moves, is_made)
        return is_made


class _Bounded:
    """Moves that keep every sample within `limit` of its home, and every triangle as near to the surface."""

    def __init__(
        self, pins: _Pins, limit: float, samples: np.ndarray, homes: np.ndarray, gauge: Gauge
    ) -> None:
        self.pins, self.limit, self.samples, self.homes, self.gauge = pins, limit, samples, homes, gauge

    def costs(self, moves: Moves) -> np.ndarray:
        costs = np.full(len(moves.starts), np.inf)
        is_refused = (moves.seam_shifts > _SEAM_SHARE * self.limit) | self.pins.forbid(moves)
        is_open = ~(is_refused | _folds(moves, self.limit))
        # Of a thin slab's two sides, the smaller gives way, so that it sinks into nothing under it.
        swept = np.bincount(moves.move, moves.lifts * moves.mesh.areas[moves.triangles] * moves.survives)
        lifts, moves = swept[is_open] ** (1 / 3), moves.only(is_open)
        distances = _own_distances(moves)
        rest = 0.25 * lifts + 0.5 * moves.seam_shifts + 0.02 * length(moves.steps)
        costs[is_open] = np.where(distances > self.limit, np.inf, distances + rest)
        return costs

    def accept(self, moves: Moves) -> np.ndarray:
        move_of = np.full(len(moves.mesh.triangles), -1)
        move_of[moves.triangles] = moves.move
        disturbed = np.flatnonzero(move_of[self.homes] >= 0)
        move = move_of[self.homes[disturbed]]
        distances, homes = _new_homes(moves, move, self.samples[disturbed])
        is_made = moves.most(moves.survives) | (np.bincount(moves.heirs[0], minlength=len(moves.starts)) > 0)
        is_made[move[distances > self.limit]] = False
        has_shifted = np.maximum(moves.most(moves.lifts), moves.seam_shifts) > 1e-3 * self.limit
        heirs = np.flatnonzero((is_made & has_shifted)[moves.heirs[0]])
        is_made[moves.heirs[0][heirs[strays(moves.heir_corners[heirs], self.gauge, self.limit)[1]]]] = False
        self.homes[disturbed[is_made[move]]] = homes[is_made[move]]
        self.pins.follow(moves, is_made)
        return is_made
