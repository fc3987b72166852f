"""The rules by which `simplify` collapses edges."""

from typing import NamedTuple

import numpy as np

from ..batches import batches, expand
from ..vectors import dot, length
from .collapse import Collapser, Moves
from .distances import Gauge, distances_to, strays
from .triangles import SAME_PLACE, Triangles

_BATCH = 200_000  # pairs of a sample and a triangle


class Truth(NamedTuple):
    """The surface that is to be kept to."""

    mesh: Triangles
    gauge: Gauge  # from the collapser's middle


class Pins:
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


class Rough:
    """Moves of up to `longest`, while the sum of what they shift the surface by stays under `limit`."""

    def __init__(self, pins: Pins, limit: float, longest: float) -> None:
        self.pins, self.limit, self.longest = pins, limit, longest
        self.errors = np.zeros(len(pins.mesh.points))

    def costs(self, moves: Moves) -> np.ndarray:
        lengths = length(moves.steps)
        errors = np.maximum(self.errors[moves.starts] + moves.most(moves.lifts), moves.seam_shifts)
        is_refused = (errors > self.limit) | (lengths > self.longest) | self.pins.forbid(moves)
        is_broad = moves.mesh.areas[moves.triangles] > self.longest**2
        is_refused |= moves.most(is_broad & moves.survives & (moves.lifts > 1e-3 * self.limit))
        return np.where(is_refused | _folds(moves, 0), np.inf, errors + 0.02 * lengths)

    def accept(self, moves: Moves) -> np.ndarray:
        errors = self.errors[moves.starts] + np.maximum(moves.most(moves.lifts) / 2, _own_distances(moves))
        is_made = errors <= self.limit
        np.maximum.at(self.errors, moves.ends[is_made], errors[is_made])
        self.pins.follow(moves, is_made)
        return is_made


class Bounded:
    """Moves that keep every sample within `limit` of its home, and every triangle as near to the surface."""

    def __init__(
        self, pins: Pins, limit: float, samples: np.ndarray, homes: np.ndarray, truth: Truth
    ) -> None:
        self.pins, self.limit, self.samples, self.homes, self.truth = pins, limit, samples, homes, truth

    def costs(self, moves: Moves) -> np.ndarray:
        costs = np.full(len(moves.starts), np.inf)
        is_refused = (moves.seam_shifts > self.limit) | self.pins.forbid(moves)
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
        is_made[self._through_other_looks(moves)] = False
        has_shifted = np.maximum(moves.most(moves.lifts), moves.seam_shifts) > 1e-3 * self.limit
        heirs = np.flatnonzero((is_made & has_shifted)[moves.heirs[0]])
        is_made[moves.heirs[0][heirs[strays(moves.heir_corners[heirs], self.truth.gauge, self.limit)[1]]]] = (
            False
        )
        self.homes[disturbed[is_made[move]]] = homes[is_made[move]]
        self.pins.follow(moves, is_made)
        return is_made

    def _through_other_looks(self, moves: Moves) -> np.ndarray:
        """The moves that take a broad triangle through another, as a wall through a picture on it."""
        mesh, truth = moves.mesh, self.truth.mesh
        is_broad = mesh.areas[moves.triangles] > 2 * self.limit**2
        lifted = np.flatnonzero(is_broad & moves.survives & (moves.lifts > 1e-3 * self.limit))
        move, triangles = moves.move[lifted], moves.triangles[lifted]
        starts = 0.6 * mesh.corners_of(triangles).mean(axis=1) + 0.4 * mesh.points[moves.starts[move]]
        facings = mesh.facings[triangles]
        paths = 0.6 * dot(moves.steps[move], facings)[:, None] * facings
        points = starts + np.array([0.1, 0.3, 1])[:, None, None] * paths
        met = self.truth.gauge(points.reshape(-1, 3))[1].reshape(3, -1)
        is_other = (truth.looks[met] != mesh.source.looks[triangles]) & (truth.areas[met] > self.limit**2)
        return move[(is_other & (dot(truth.normals[met, 0], facings) > 0.7)).any(axis=0)]
