"""An irregular mesh that passes within a given vertical distance of every sample."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import LimitError, ShapeError
from ...report import Show, within
from .blocks import NO_PIECE, Blocks
from .deviation import Gauge, unpack
from .prune import Pruning, number_vertices
from .refine import Refinement
from .voids import shores
from .window import Window

MAX_TRIANGLES = 16_000_000  # before pruning
_SURPLUS = 1.8  # pruning takes about this many triangles down to one
_FORCED = 1e20  # a target that no triangle can meet


class Simplified(NamedTuple):
    columns: np.ndarray  # (V,) each vertex's sample
    rows: np.ndarray  # (V,)
    faces: np.ndarray  # (T, 3) counter-clockwise
    error: float  # the largest vertical distance from a sample


def simplify(
    heights: np.ndarray,
    max_error: float = 0,
    max_triangles: int = 0,
    fast: bool = False,
    void: np.ndarray | None = None,
    progress: Show = lambda share: None,
) -> Simplified:
    """Mesh `heights`, which has no NaN, within `max_error`, or as near as `max_triangles` can come.

    `fast` skips pruning, which a budget always needs. The samples in the mask `void` are left uncovered.
    """
    return simplify_pieces(heights, (), max_error, max_triangles, fast, void, progress)[0]


def simplify_pieces(
    heights: np.ndarray,
    windows: Sequence[Window],
    max_error: float = 0,
    max_triangles: int = 0,
    fast: bool = False,
    void: np.ndarray | None = None,
    progress: Show = lambda share: None,
) -> list[Simplified]:
    """As `simplify`, with a mesh for each window. Neighbours have the same vertices along their seam.

    They are made as one mesh that no triangle crosses a seam in, so `max_triangles` is for all together.
    """
    return simplify_levels(heights, windows, max_error, max_triangles, (), void, progress, fast)[0]


def simplify_levels(
    heights: np.ndarray,
    windows: Sequence[Window],
    max_error: float,
    max_triangles: int,
    growths: Sequence[float],
    void: np.ndarray | None = None,
    progress: Show = lambda share: None,
    fast: bool = False,
) -> list[list[Simplified]]:
    """As `simplify_pieces`, followed by a coarser level for each of `growths`, which multiply its error.

    Every level has the finest one's vertices along the seams, so a piece meets any level of its neighbours.
    """
    heights, blocks = np.ascontiguousarray(heights, np.float32), Blocks(heights.shape, windows)
    if 0 < max_triangles < (fewest := 2 * blocks.sides().shape[1]) and fewest > 2:
        raise ShapeError(f"its pieces need at least {fewest:,} triangles. Raise Max Triangles")
    kept = None if void is None else shores(void)
    gauge = Gauge(heights, blocks, None if kept is None else _forcing(heights, kept))
    limit, span = _safe_limit(heights, max_error), 1 / (1 + len(growths))
    if max_triangles:
        relief, budget = float(np.ptp(heights)), max(max_triangles, 2)
        triangles = _within_budget(gauge, kept, relief, limit, budget, within(progress, 0, span))
    else:
        triangles = _within_error(gauge, kept, limit, fast, within(progress, 0, span))
    levels = [_pieces(gauge, triangles, void)]
    if not growths:
        return levels
    kept = _on_seams(gauge, triangles) | (False if kept is None else kept)
    max_error = max(max_error, float(gauge.worst(triangles, math.inf)[0].max()))
    for number, growth in enumerate(growths, 1):
        gauge = Gauge(heights, blocks, _forcing(heights, kept))
        limit = max(_safe_limit(heights, max_error * growth), max_error)
        coarser = _within_error(gauge, kept, limit, fast, within(progress, number * span, span))
        triangles = coarser if coarser.shape[1] < triangles.shape[1] else triangles
        levels.append(_pieces(gauge, triangles, void))
    return levels


def _on_seams(gauge: Gauge, triangles: np.ndarray) -> np.ndarray:
    """A mask of the samples at which the mesh has a vertex that pieces share."""
    x, y = unpack(np.unique(triangles))
    around = gauge.blocks.pieces_around(x, y)
    is_shared = ((around != around.max(axis=0)) & (around != NO_PIECE)).any(axis=0)
    mask = np.zeros((gauge.rows, gauge.columns), bool)
    mask[y[is_shared], x[is_shared]] = True
    return mask


def _pieces(gauge: Gauge, triangles: np.ndarray, void: np.ndarray | None) -> list[Simplified]:
    if void is not None:
        triangles = triangles.compress(~void.take(gauge.index(triangles)).any(axis=0), axis=1)
    return [_measured(gauge, piece) for piece in _by_piece(gauge.blocks, triangles)]


def _by_piece(blocks: Blocks, triangles: np.ndarray) -> list[np.ndarray]:
    if len(blocks.windows) == 1:
        return [triangles]
    x, y = unpack(triangles)
    pieces = blocks.piece_at(x.min(axis=0), y.min(axis=0))
    ends = np.cumsum(np.bincount(pieces, minlength=len(blocks.windows)))
    return np.split(triangles.take(np.argsort(pieces, kind="stable"), axis=1), ends[:-1], axis=1)


def _measured(gauge: Gauge, triangles: np.ndarray) -> Simplified:
    samples, faces = number_vertices(gauge, triangles)
    error = gauge.worst(triangles, math.inf)[0].max(initial=0)
    return Simplified(*unpack(samples), faces.T, float(error))


def _safe_limit(heights: np.ndarray, max_error: float) -> float:
    """A little under `max_error`, so that it still holds once the mesh's coordinates have 32 bits."""
    tallest = max(float(heights.max()), -float(heights.min()))
    steepest = max(float(np.abs(np.diff(heights, axis=axis)).max()) for axis in (0, 1))
    rounding = 2.0**-23 * (tallest + steepest * max(heights.shape))
    return max(max_error - rounding, max_error / 2, 1e-10 * tallest)


def _forcing(heights: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Targets that pull the `kept` samples into the mesh, in a scattered order, which is the quickest."""
    targets = heights.copy()
    targets[kept] = _FORCED * np.random.default_rng(0).uniform(1, 2, np.count_nonzero(kept))
    return targets


def _within_error(
    gauge: Gauge, kept: np.ndarray | None, limit: float, fast: bool, progress: Show
) -> np.ndarray:
    def refining(error: float) -> None:
        progress((1 if fast else 0.4) * min(limit / error, 1))

    mesh = Refinement(gauge)
    if kept is not None:  # first, or the samples between them on a seam might be wanted too
        mesh.refine(_FORCED / 2, MAX_TRIANGLES, lambda error: progress(0))
    if mesh.refine(limit, MAX_TRIANGLES, refining) > limit:
        raise LimitError(
            f"so small an error needs over {MAX_TRIANGLES:,} triangles. "
            "Raise Max Error or Step, or set Max Triangles"
        )
    if fast:
        return mesh.triangles()
    pruning = Pruning(gauge, mesh.triangles(), kept)
    del mesh
    pruning.prune(limit, 0, lambda share: progress(0.4 + 0.6 * share**4))
    return pruning.triangles()


def _within_budget(
    gauge: Gauge, kept: np.ndarray | None, relief: float, limit: float, budget: int, progress: Show
) -> np.ndarray:
    """Tighten the error until there are triangles to spare, then loosen it until pruning removes them."""
    mesh, wanted = Refinement(gauge), _SURPLUS * budget

    def refining(error: float) -> None:
        progress(0.3 * min(mesh.count / wanted, 1))

    level = mesh.refine(max(2 * relief, limit), MAX_TRIANGLES, refining)  # only the shores of holes fail this
    while level > limit and mesh.count < wanted:
        stride = min(max(mesh.count / wanted, 0.25) ** 0.5, 0.95)
        level = mesh.refine(max(level * stride, limit), min(4 * budget, MAX_TRIANGLES), refining)
    pruning = Pruning(gauge, mesh.triangles(), kept)
    level = max(level, limit)
    pruning.prune(level, 0 if level == limit else budget, lambda share: progress(0.3 + 0.4 * share**4))
    while pruning.count > budget:
        if level > 4 * relief or relief == 0:
            raise ShapeError(
                f"the outlines of its holes alone need {pruning.count:,} triangles. "
                "Raise Max Triangles, or fill the holes"
            )
        before = pruning.count
        level = max(level * max((before / budget) ** 0.4, 1.01), 1e-5 * relief)
        pruning.prune(level, budget, lambda share: progress(0.7 + 0.3 * budget / pruning.count))
        if pruning.count == before:
            level *= 1.1 if gauge.allows_slivers else 1
            gauge.allows_slivers = True  # the budget comes first
    return pruning.triangles()
