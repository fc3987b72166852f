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
def _triple_numbers(sides: int) -> np.ndarray:
    numbers = np.zeros((sides,) * 3, np.intp)
    numbers[tuple(corner_triples(sides))] = np.arange(corner_triples(sides).shape[1])
    return numbers


@cache
def _chords(sides: int) -> list[tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]]:
    """For each length of chord: the chords, and by apex the two chords and the triangle that each leaves."""
    steps = []
    for length in range(2, sides):
        first = np.arange(sides - length)
        last, apex = first + length, first + np.arange(1, length)[:, None]
        triples = _triple_numbers(sides)[first, apex, last]
        steps.append((first * sides + last, first * sides + apex, apex * sides + last, triples))
    return steps


def cheapest_triangulations(costs: np.ndarray, sides: int) -> tuple[np.ndarray, np.ndarray]:
    """From `costs` (C, N) of the `corner_triples` of N polygons, infinite where a triangle is not allowed.

    Gives the M polygons that can be triangulated, and their triples (sides - 2, M).
    """
    totals = np.zeros((sides * sides, costs.shape[1]), costs.dtype)
    for chords, before, after, triples in _chords(sides):
        totals[chords] = (totals[before] + totals[after] + costs[triples]).min(axis=0)
    possible = np.flatnonzero(np.isfinite(totals[sides - 1]))
    return possible, _trace(totals, costs, sides, possible)


def _trace(totals: np.ndarray, costs: np.ndarray, sides: int, polygons: np.ndarray) -> np.ndarray:
    """Follow the totals down from the closing side, choosing the apex over each chord."""
    count, numbers = costs.shape[1], _triple_numbers(sides).reshape(-1)
    totals, costs = totals.reshape(-1), costs.reshape(-1)
    chosen = np.zeros((sides, len(polygons)), np.intp)  # every inner corner is the apex of one triangle
    place = np.arange(len(polygons))
    first, last = np.zeros_like(place), np.full_like(place, sides - 1)
    while len(place):
        apex = np.minimum(first + np.arange(1, (last - first).max())[:, None], last - 1)
        triples, column = numbers[(first * sides + apex) * sides + last], polygons[place]
        sums = totals[(first * sides + apex) * count + column]
        sums += totals[(apex * sides + last) * count + column]
        sums += costs[triples * count + column]
        best = sums.argmin(axis=0) * len(place) + np.arange(len(place))
        apex = apex.reshape(-1)[best]
        chosen[apex, place] = triples.reshape(-1)[best]
        first, last, place = np.concatenate([[first, apex, place], [apex, last, place]], axis=1)
        unfinished = last - first > 1
        first, last, place = first[unfinished], last[unfinished], place[unfinished]
    return chosen[1:-1]
