"""Collapsing edges, many at a time. One end moves onto the other, so no vertex is ever new.

Rules say which moves may be made. The surface may pinch or fold flat, as a thin wall should from afar.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from ..batches import batches, expand
from ..labels import has_three_corners, key_pairs, pair_keys, sum_by
from ..vectors import TINY, area_vectors, dot, length, unit
from .triangles import SAME_NORMAL, SAME_UV, Triangles, distinct, unmatched_sides

_MOST_CORNERS = 48  # a vertex with more waits for its neighbours, as its moves cost the square of this
_BATCH = 40_000  # corners


class Layer:
    """UVs or normals. The corners at a vertex that have one value share a label."""

    def __init__(self, values: np.ndarray, step: float, *apart_by: np.ndarray) -> None:
        values = values.reshape(-1, values.shape[-1])
        firsts, self.labels = distinct(*apart_by, values / step)
        self.values = values[firsts]

    def at(self, corners: np.ndarray) -> np.ndarray:
        return self.values[self.labels[corners]]


@dataclass(eq=False)
class Moves:
    """M moves, and the P corners that they carry, move after move. Corner 3 t + k is of triangle t."""

    mesh: "Collapser"
    starts: np.ndarray  # (M,) vertices
    ends: np.ndarray

    def __post_init__(self) -> None:
        self.move, self.corners = self.mesh.corners_at(self.starts)
        self.triangles = self.corners // 3
        self.steps = self.mesh.points[self.ends] - self.mesh.points[self.starts]

    def only(self, chosen: np.ndarray) -> "Moves":
        return Moves(self.mesh, self.starts[chosen], self.ends[chosen])

    @cached_property
    def _firsts(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.move, prepend=-1))

    def most(self, values: np.ndarray) -> np.ndarray:
        """(M,): the greatest of `values` (P,) for each move."""
        return np.maximum.reduceat(values, self._firsts) if len(values) else values

    @cached_property
    def _corner_steps(self) -> np.ndarray:
        return self.steps.take(self.move, axis=0)

    @cached_property
    def lifts(self) -> np.ndarray:
        """(P,): how far the corner leaves its triangle's plane."""
        return np.abs(dot(self.mesh.facings.take(self.triangles, axis=0), self._corner_steps))

    def weights(self, corners: np.ndarray) -> np.ndarray:
        """(P,): how the move changes the barycentric weight of `corners`, one in each of `triangles`."""
        return dot(self.mesh.gradients.take(corners, axis=0), self._corner_steps)

    @cached_property
    def shares(self) -> np.ndarray:
        """(P,): the share of the triangle's area that is left, seen from its front."""
        return 1 + self.weights(self.corners)

    @cached_property
    def partners(self) -> np.ndarray:
        """(P,): the corner of the same triangle at the move's end, or -1."""
        ends, first = self.ends[self.move], 3 * self.triangles
        partners = np.full(len(ends), -1, np.int64)
        for corners in (first, first + 1, first + 2):
            partners = np.where(self.mesh.vertices[corners] == ends, corners, partners)
        return partners

    @property
    def survives(self) -> np.ndarray:
        return self.partners < 0

    @cached_property
    def seam_shifts(self) -> np.ndarray:
        """(M,): the typical distance of the move's end from the seams and rims that its start stands for."""
        shifts, on = np.zeros(len(self.starts)), np.flatnonzero(self.mesh.seam_lengths[self.starts])
        ends = np.column_stack([self.mesh.points[self.ends[on]], np.ones(len(on))])
        squares = dot(ends, np.einsum("nij,nj->ni", self.mesh.seams[self.starts[on]], ends))
        shifts[on] = np.sqrt(squares.clip(0) / self.mesh.seam_lengths[self.starts[on]])
        return shifts

    def new_labels(self, layer: Layer) -> np.ndarray:
        """(P,): the label at the move's end that continues each corner's, or -1 if a seam lies between."""
        keys, dying = pair_keys(self.move, layer.labels[self.corners]), np.flatnonzero(~self.survives)
        dying = dying[np.argsort(keys[dying], kind="stable")]
        found = dying.take(np.searchsorted(keys[dying], keys), mode="clip")
        return np.where(keys[found] == keys, layer.labels[self.partners[found]], -1)

    @cached_property
    def heirs(self) -> tuple[np.ndarray, np.ndarray]:
        """Moves, in order, and triangles that take the place of those that they change.

        These are the ones that survive, or if none does, the others at the move's end.
        """
        bare = np.flatnonzero(~self.most(self.survives))
        move, corners = self.mesh.corners_at(self.ends[bare])
        is_other = (self.mesh.triangles[corners // 3] != self.starts[bare[move], None]).all(axis=1)
        moves = np.concatenate([self.move[self.survives], bare[move][is_other]])
        order = np.argsort(moves, kind="stable")
        return moves[order], np.concatenate([self.triangles[self.survives], corners[is_other] // 3])[order]

    @cached_property
    def heir_corners(self) -> np.ndarray:
        """(H, 3, 3): the heirs as they will be."""
        moves, triangles = self.heirs
        vertices = self.mesh.triangles[triangles]
        return self.mesh.points[
            np.where(vertices == self.starts[moves, None], self.ends[moves, None], vertices)
        ]


class Rule(Protocol):
    def costs(self, moves: Moves) -> np.ndarray:
        """(M,): cheap moves come first, and an infinite one is never made."""

    def accept(self, moves: Moves) -> np.ndarray:
        """(M,) bool: which of these moves, of which no two share a triangle, are made now."""


class Collapser:
    def __init__(
        self, source: Triangles, middle: np.ndarray, across_pieces: bool = False, creases: bool = False
    ) -> None:
        """Points are measured from `middle`. With `creases`, a change of normal is a seam too."""
        self.source, self.middle = source, middle
        points, self.triangles = source.welded(across_pieces)
        self.points, self.vertices = points - self.middle, self.triangles.reshape(-1)
        self.alive = np.flatnonzero(has_three_corners(self.triangles))
        self.uvs = Layer(source.uvs, SAME_UV, self.vertices, np.repeat(source.looks, 3))
        self.normals = Layer(source.normals, SAME_NORMAL, self.vertices)
        self.facings, self.areas = np.zeros((len(source), 3)), np.zeros(len(source))
        self.gradients = np.zeros((3 * len(source), 3))
        self._measure(self.alive)
        self._find_seams([self.uvs, self.normals] if creases else [self.uvs])
        self._random = np.random.default_rng(0)

    def result(self) -> Triangles:
        corners = 3 * self.alive[:, None] + np.arange(3)
        positions = self.corners_of(self.alive) + self.middle
        looks, pieces = self.source.looks[self.alive], self.source.pieces[self.alive]
        return Triangles(positions, self.normals.at(corners), self.uvs.at(corners), looks, pieces)

    def corners_of(self, triangles: np.ndarray) -> np.ndarray:
        """(N, 3, 3), about `middle`."""
        return self.points[self.triangles[triangles]]

    def corners_at(self, vertices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each corner at one of `vertices`: which of them, and the corner."""
        run, place = expand(self.valences[vertices])
        return run, self._by_vertex[self._offsets[vertices][run] + place]

    def run(self, rule: Rule, pause: Callable[[], None] = lambda: None) -> None:
        """Make moves until the rule allows none. `pause` is called between rounds."""
        count = len(self.points)
        costs, ends, is_stale = np.full(count, np.inf), np.zeros(count, np.int64), np.ones(count, bool)
        refused = np.zeros(0, np.int64)
        while True:
            pause()
            self._index()
            costs[is_stale] = np.inf
            waiting = np.flatnonzero(is_stale & (self.valences > 0) & (self.valences <= _MOST_CORNERS))
            for batch in batches(self.valences[waiting], _BATCH):
                starts, best, least = self._cheapest(rule, waiting[batch], refused)
                ends[starts], costs[starts] = best, least
            is_better_back = (ends[ends] == np.arange(count)) & (costs[ends] < costs)
            if not len(starts := np.flatnonzero((costs < np.inf) & ~is_better_back)):
                return
            moves = self._independent(starts, ends[starts], costs[starts])
            is_made = rule.accept(moves)
            is_stale[:] = False
            is_stale[self.triangles[moves.triangles[is_made[moves.move]]]] = True
            refused = np.concatenate([refused, pair_keys(moves.starts, moves.ends)[~is_made]])
            refused = refused[~is_stale[refused >> 32]]
            is_stale[moves.starts] = True
            if is_made.any():
                self._make(moves.only(is_made))

    def _index(self) -> None:
        corners = (3 * self.alive[:, None] + np.arange(3)).ravel()
        self._by_vertex = np.sort(pair_keys(self.vertices[corners], corners)) & 0xFFFFFFFF
        self.valences = np.bincount(self.vertices[corners], minlength=len(self.points))
        self._offsets = np.cumsum(self.valences) - self.valences

    def _cheapest(self, rule: Rule, vertices: np.ndarray, refused: np.ndarray) -> tuple[np.ndarray, ...]:
        """Those of `vertices` that may move, with the end and the cost of each one's cheapest move."""
        run, corners = self.corners_at(vertices)
        keys = np.sort(pair_keys(vertices[run, None], self.triangles[corners // 3]), axis=None)
        keys = keys[np.diff(keys, prepend=-1) != 0]
        starts, ends = key_pairs(keys[~np.isin(keys, refused)]).T
        starts, ends = starts[starts != ends], ends[starts != ends]
        costs = rule.costs(Moves(self, starts, ends))
        order = np.flatnonzero(costs < np.inf)
        order = order[np.lexsort((costs[order], starts[order]))]
        best = order[np.diff(starts[order], prepend=-1) != 0]
        return starts[best], ends[best], costs[best]

    def _independent(self, starts: np.ndarray, ends: np.ndarray, costs: np.ndarray) -> Moves:
        """Cheap moves, of which no two touch one triangle. Chance parts equals, so that many go at once."""
        order = np.argsort(costs * self._random.uniform(1, 1.5, len(costs)))
        order = order[: max(len(order) // 2, len(self.alive) // 16, 8)]
        moves = Moves(self, starts[order], ends[order])
        ranks, claimed = map(np.concatenate, zip((moves.move, moves.triangles), moves.heirs, strict=True))
        is_chosen = np.zeros(len(order), bool)
        for _ in range(3):
            best, is_out = np.full(len(self.triangles), len(order)), np.zeros(len(order), bool)
            np.minimum.at(best, claimed, ranks)
            is_out[ranks[best[claimed] < ranks]] = True
            is_chosen[ranks[~is_out[ranks]]] = True
            is_taken, is_out = np.zeros(len(self.triangles), bool), np.zeros(len(order), bool)
            is_taken[claimed[is_chosen[ranks]]] = True
            is_out[ranks[is_taken[claimed]]] = True
            ranks, claimed = ranks[~is_out[ranks]], claimed[~is_out[ranks]]
        return moves.only(is_chosen)

    def _make(self, moves: Moves) -> None:
        for layer in (self.uvs, self.normals):
            labels = moves.new_labels(layer)
            layer.labels[moves.corners[labels >= 0]] = labels[labels >= 0]
        self.remove(moves.triangles[~moves.survives])
        self.vertices[moves.corners] = moves.ends[moves.move]
        self._measure(moves.triangles[moves.survives])
        on_seam = np.flatnonzero(self.seam_lengths[moves.starts])
        for values in (self.seams, self.seam_lengths):
            np.add.at(values, moves.ends[on_seam], values[moves.starts[on_seam]])

    def remove(self, triangles: np.ndarray) -> None:
        is_gone = np.zeros(len(self.triangles), bool)
        is_gone[triangles] = True
        self.alive = self.alive[~is_gone[self.alive]]

    def _measure(self, triangles: np.ndarray) -> None:
        corners = self.corners_of(triangles)
        vectors = area_vectors(corners)
        self.facings[triangles], self.areas[triangles] = facings, areas = unit(vectors), length(vectors)
        across = np.cross(facings[:, None], corners[:, [2, 0, 1]] - corners[:, [1, 2, 0]])
        self.gradients.reshape(-1, 3, 3)[triangles] = across / (2 * areas[:, None, None] + TINY)

    def _find_seams(self, layers: list[Layer]) -> None:
        """For each vertex, the quadric of the planes that stand upright on its seams and rims."""
        is_seam = np.any([unmatched_sides(each.labels.reshape(-1, 3)[self.alive]) for each in layers], axis=0)
        rows, sides = np.nonzero(is_seam)
        triangles = self.alive[rows]
        first, second = self.triangles[triangles, sides], self.triangles[triangles, (sides + 1) % 3]
        along = self.points[second] - self.points[first]
        normals, lengths = unit(np.cross(along, self.facings[triangles])), length(along)
        planes = np.column_stack([normals, -dot(normals, self.points[first])])
        quadrics = (planes[:, :, None] * planes[:, None] * lengths[:, None, None]).reshape(-1, 16)
        count = len(self.points)
        self.seams = (sum_by(first, quadrics, count) + sum_by(second, quadrics, count)).reshape(-1, 4, 4)
        self.seam_lengths = np.bincount(first, lengths, count) + np.bincount(second, lengths, count)
