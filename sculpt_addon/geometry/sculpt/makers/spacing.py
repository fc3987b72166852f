"""Sharing out the rows or the columns of a map along a path, for all four levels of detail at once.

The highest level gets a vertex on every corner, placed so that the lower levels read that vertex too.
A pixel that only one lower level reads is free to go to a corner that this level would otherwise cut.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..grid import CELL_BUDGETS, Grid
from .paths import Path

CRISP_ANGLE = np.radians(28)  # gentler corners are shaded smooth
_CURVE_SHARE = 0.6  # of the cells go by curvature at most; the rest go by length, to keep textures even
# Costs, in units where leaving one cell unused costs about 2.
_SOFT_SHADING = 12.0
_CUT_CORNER = (20.0, 8.0, 4.0)  # at MEDIUM, LOW and LOWEST
_NEVER = 1e6


@dataclass(frozen=True, eq=False)
class Axis:
    """The pixels that each level reads along one side of a map, the highest level first."""

    levels: tuple[np.ndarray, ...]

    @classmethod
    def both(cls, grid: Grid) -> tuple["Axis", "Axis"]:
        """The rows and the columns."""
        rows, columns = zip(*(replace(grid, lod=lod).stations() for lod in CELL_BUDGETS), strict=True)
        return cls(rows), cls(columns)

    @property
    def high(self) -> np.ndarray:
        return self.levels[0]

    @property
    def cells(self) -> int:
        return len(self.high) - 1

    def readers(self) -> np.ndarray:
        """How many levels read each pixel. Levels that read just the same pixels count as one."""
        return np.bincount(np.concatenate(list({tuple(np.unique(level)) for level in self.levels})))

    def between(self, values: np.ndarray) -> np.ndarray:
        """A value for every pixel, from one for each vertex of the highest level."""
        return np.interp(np.arange(self.high[-1] + 1), self.high, values)


def spread(
    path: Path, axis: Axis, crisp: bool = True, stops: np.ndarray | None = None, repeats: bool = True
) -> np.ndarray:
    """The place on `path` of every pixel of `axis`.

    With `crisp`, a sharp corner takes two vertices where they can be spared, so that each side is shaded
    alone. `stops` are further points of the path, by index, that need a vertex as corners do. Without
    `repeats`, no two vertices share a place, whatever that would gain.
    """
    knots = _knots(path, axis.cells, stops)
    effort = _effort(path, knots)
    angles = path.corners[knots]
    weights = np.where(angles > 0, np.sin(np.minimum(angles, np.pi / 2)), 1)
    is_polygon = np.delete(path.turns, knots).sum() < 0.01  # whose straight sides need no more vertices
    cut, contested = _level_costs(axis, len(knots) - 1, is_polygon)
    soft = crisp * _SOFT_SHADING * (20 if is_polygon else 1)
    is_single = np.eye(axis.cells + 1, dtype=bool)
    only_single = np.where(is_single, 0, np.inf)
    costs = [
        weight * cut + is_single * (angle > CRISP_ANGLE) * soft + (0 if repeats else only_single)
        for weight, angle in zip(weights, angles, strict=True)
    ]
    costs[-1] = only_single
    if not (path.closed and angles[0]):
        costs[0] = only_single
    runs = _cheapest_runs(np.diff(effort[knots]) / effort[-1] * axis.cells, costs, contested)

    efforts = np.interp(np.arange(axis.cells + 1), runs.ravel(), np.repeat(effort[knots], 2))
    places = np.interp(axis.between(efforts), effort, path.places)
    order = np.argsort(-weights[1:-1], kind="stable") + 1
    _lend_free_pixels(places, axis, path.places[knots], axis.high[runs], order)
    return places


def sharp_corners(path: Path) -> int:
    return int(np.count_nonzero(path.corners[:-1] > CRISP_ANGLE))


def curved_angle(path: Path) -> float:
    """How far `path` turns in all, left and right, other than at its sharp corners."""
    return float(path.turns[:-1][path.corners[:-1] <= CRISP_ANGLE].sum())


def _knots(path: Path, cells: int, stops: np.ndarray | None) -> np.ndarray:
    """The indices of the ends, the stops and as many of the corners as `cells` can hold."""
    needed = np.union1d([0, len(path.points) - 1], [] if stops is None else stops).astype(np.int64)
    knots = np.union1d(needed, np.flatnonzero(path.corners))
    if len(knots) - 1 + np.delete(path.turns, knots).sum() / np.radians(45) > cells + 1e-3:
        knots = np.union1d(needed, np.flatnonzero(path.corners > CRISP_ANGLE))
    while len(knots) - 1 > cells:  # drop the corner that cuts off the least
        before, after = (path.points[knots[1:-1]] - path.points[side] for side in (knots[:-2], knots[2:]))
        areas = (before**2).sum(1) * (after**2).sum(1) - (before * after).sum(1) ** 2
        knots = np.delete(knots, np.argmin(np.where(np.isin(knots[1:-1], needed), np.inf, areas)) + 1)
    return knots


def _effort(path: Path, knots: np.ndarray) -> np.ndarray:
    """(N,) rising along the path, so that equal steps of it give about equal errors."""
    turns = path.turns.copy()
    turns[knots] = 0
    steps = np.diff(path.places) / path.length
    bends = np.sqrt((turns[:-1] + turns[1:]) / 2 * steps)  # a chord's error grows as length x angle
    share = _CURVE_SHARE * min(bends.sum(), 1)
    return np.append(0, np.cumsum((1 - share) * steps + share * bends / max(bends.sum(), 1e-12)))


def _level_costs(axis: Axis, spans: int, is_polygon: bool) -> tuple[np.ndarray, np.ndarray]:
    """What the lower levels lose, each indexed [a, b] by two vertices of the highest level.

    First, if a to b lie on one corner. Second, if one corner ends at a and the next starts at b.
    """
    first, last = np.indices((axis.cells + 1, axis.cells + 1))
    cut, contested = np.zeros((2, *first.shape))
    is_free = axis.readers() == 1
    for level, cost in zip(axis.levels[1:], _CUT_CORNER, strict=True):
        holds_all = len(level) - 1 >= spans
        cost = _NEVER if holds_all and is_polygon else cost * (1 if holds_all else 0.25)
        after = np.searchsorted(level, axis.high)  # the level's first vertex at or past each pixel
        before = np.maximum(after - 1, 0)
        nearer = level[np.where(axis.high - level[before] <= level[after] - axis.high, before, after)]
        is_read = level[after][first] <= axis.high[last]
        cut += cost * ~(is_read | is_free[nearer][first] | is_free[nearer][last])
        contested += cost * (is_free[nearer][first] & (nearer[first] == nearer[last]))
    return np.where(last < first, np.inf, cut), contested


def _cheapest_runs(efforts: np.ndarray, costs: list[np.ndarray], span_costs: np.ndarray) -> np.ndarray:
    """(K, 2) the first and last vertex on each of K knots. `efforts` (K - 1,) are the spans' fair shares."""
    start, end = np.indices(costs[0].shape)
    per_effort = np.where(end > start, 1 / np.maximum(end - start, 1) ** 2, np.inf)
    total = costs[0][0]  # by the last vertex on the latest knot
    choices = []
    for effort, cost in zip(efforts, costs[1:], strict=True):
        arriving = total[:, None] + effort**3 * per_effort + span_costs
        leaving = arriving.min(axis=0)[:, None] + cost
        total = leaving.min(axis=0)
        choices.append((leaving.argmin(axis=0), arriving.argmin(axis=0)))
    runs, last = [], len(total) - 1
    for first_of, previous_of in reversed(choices):
        runs.append((first_of[last], last))
        last = previous_of[first_of[last]]
    return np.array([(0, last), *runs[::-1]])


def _lend_free_pixels(
    places: np.ndarray, axis: Axis, knots: np.ndarray, runs: np.ndarray, order: np.ndarray
) -> None:
    """Move pixels that one level alone reads on to the `knots` that it misses, taken in `order`."""
    is_free = axis.readers() == 1
    for level in axis.levels[1:]:
        for knot, (first, last) in zip(knots[order], runs[order], strict=True):
            reached = places[level]
            if np.isclose(reached, knot, rtol=1e-9).any():
                continue
            after = int(np.searchsorted(reached, knot))
            for pixel in sorted(
                level[after - 1 : after + 1], key=lambda pixel: abs(2 * pixel - first - last)
            ):
                if is_free[pixel] and not np.isclose(knots, places[pixel], rtol=1e-9).any():
                    places[pixel] = knot
                    break
