"""The cheapest triangulation of many polygons that have the same number of corners."""

from functools import cache
from itertools import combinations

import numpy as np


@cache
def corner_triples(sides: int) -> np.ndarray:
    """(3, C) every triangle that a polygon's corners can make, in the polygon's own winding."""
    return np.array(list(combinations(range(sides), 3))).T


@cache
def diagonals(sides: int) -> np.ndarray:
    """(2, D) the pairs of corners that no side joins, the lower first."""
    pairs = [(first, last) for first, last in combinations(range(sides), 2) if 1 < last - first < sides - 1]
    return np.array(pairs, np.intp).reshape(-1, 2).T


@cache
def _triangulations(sides: int) -> np.ndarray:
    """(sides - 2, K) every one, as numbers of `corner_triples`. Trying all is quickest for so few corners."""
    numbers = {triple: number for number, triple in enumerate(combinations(range(sides), 3))}

    @cache
    def between(first: int, last: int) -> list[tuple[int, ...]]:
        return [
            (numbers[first, apex, last], *before, *after)
            for apex in range(first + 1, last)
            for before in between(first, apex)
            for after in between(apex, last)
        ] or [()]

    return np.array(between(0, sides - 1)).T.copy()


def cheapest_triangulations(costs: np.ndarray, sides: int) -> tuple[np.ndarray, np.ndarray]:
    """From `costs` (C, N) of the `corner_triples` of N polygons, infinite where a triangle is not allowed.

    Gives the M polygons that can be triangulated, and their triples (sides - 2, M).
    """
    choices = _triangulations(sides)
    totals = costs[choices[0]]
    for triples in choices[1:]:
        totals += costs[triples]
    possible = np.flatnonzero(np.isfinite(totals.min(axis=0)))
    return possible, choices[:, totals[:, possible].argmin(axis=0)]
