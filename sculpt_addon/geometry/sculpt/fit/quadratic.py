"""Sums of squares over the moves of a grid's points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...labels import sum_by
from .solver import Linear, solve


class Terms(NamedTuple):
    """Each of N terms is e·M·e, where e is its offset plus a blend of the moves of K points."""

    points: np.ndarray  # (N, K)
    blends: np.ndarray  # (N, K)
    metrics: np.ndarray  # (N, 3, 3): M
    offsets: np.ndarray  # (N, 3)


def along(directions: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """(N, 3, 3) metrics that count only the unit `directions`."""
    return weights[:, None, None] * directions[:, :, None] * directions[:, None, :]


def edge_terms(ends: np.ndarray, metrics: np.ndarray) -> Terms:
    """The price of moving the two `ends` (N, 2) of each edge differently."""
    blends = np.broadcast_to([1.0, -1.0], ends.shape)
    return Terms(ends, blends, np.broadcast_to(metrics, (len(ends), 3, 3)), np.zeros((len(ends), 3)))


def point_terms(weights: np.ndarray) -> Terms:
    """The price (P,) of moving each point at all."""
    count = len(weights)
    metrics = weights[:, None, None] * np.eye(3)
    return Terms(np.arange(count)[:, None], np.ones((count, 1)), metrics, np.zeros((count, 3)))


_UPPER = np.triu_indices(3)
_FROM_UPPER = np.array([[0, 1, 2], [1, 3, 4], [2, 4, 5]])


class Quadratic:
    """x·A·x + 2 slope·x for moves x (P, 3), with A held as 3 x 3 blocks. Every point must be in a term."""

    def __init__(self, count: int, sums: Sequence[Terms]) -> None:
        keys = [(terms.points[:, :, None] * count + terms.points[:, None, :]).ravel() for terms in sums]
        used = np.zeros(count * count, bool)
        used[np.concatenate(keys)] = True
        pairs = np.flatnonzero(used)
        slots = np.empty(count * count, np.int32)
        slots[pairs] = np.arange(len(pairs))
        self.rows, self.columns = np.divmod(pairs, count)
        self._row_starts = np.searchsorted(self.rows, np.arange(count))

        entries = np.zeros((6, len(pairs)))
        self.slope = np.zeros((count, 3))
        for (points, blends, metrics, offsets), key in zip(sums, keys, strict=True):
            slot = slots[key].astype(np.intp)
            products = (blends[:, :, None] * blends[:, None, :]).reshape(-1, blends.shape[1] ** 2)
            for entry, i, j in zip(entries, *_UPPER, strict=True):
                entry += np.bincount(slot, (products * metrics[:, i, j, None]).ravel(), len(pairs))
            pulls = blends[:, :, None] * np.einsum("nij,nj->ni", metrics, offsets)[:, None]
            self.slope += sum_by(points.ravel(), pulls.reshape(-1, 3), count)
        self._blocks = entries[_FROM_UPPER]  # (3, 3, pairs)
        self.diagonal = self._blocks[:, :, self.rows == self.columns].transpose(2, 0, 1)  # (P, 3, 3)

    def multiply(self, moves: np.ndarray) -> np.ndarray:
        products = np.einsum("ijn,jn->in", self._blocks, moves.T.take(self.columns, axis=1))
        return np.add.reduceat(products, self._row_starts, axis=1).T

    def minimum(self, pinned: np.ndarray, allowed: Linear) -> np.ndarray:
        """The best moves that the projection `allowed` keeps, with the coordinates `pinned` (P, 3) still."""
        free = ~pinned[:, :, None] & ~pinned[:, None, :]
        inverse = np.linalg.inv(self.diagonal * free + np.eye(3) * (pinned[:, None] + 1e-18)) * free

        def precondition(residual: np.ndarray) -> np.ndarray:
            return allowed(np.einsum("pij,pj->pi", inverse, allowed(residual)))

        return solve(self.multiply, precondition, -self.slope, 0.01, 60)
