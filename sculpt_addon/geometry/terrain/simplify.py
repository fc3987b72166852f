"""An irregular mesh that passes within a given vertical distance of every sample."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...errors import LimitError, ShapeError
from .deviation import Gauge, unpack
from .layout import Layout, Window
from .prune import Pruning, number_vertices
from .refine import Refinement
from .voids import shores

MAX_TRIANGLES = 16_000_000  # before pruning
_SURPLUS = 1.6  # pruning takes about this many triangles down to one
_FORCED = 1e20  # a target that no triangle can meet

Progress = Callable[[float], None]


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
    progress: Progress = lambda share: None,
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
    progress: Progress = lambda share: None,
) -> list[Simplified]:
    """As `simplify`, with a mesh for each window. Neighbours have the same vertices along their seam.

    They are made as one mesh that no triangle crosses a seam in, so `max_triangles` is for all together.
    """
    heights, layout = np.ascontiguousarray(heights, np.float32), Layout(heights.shape, windows)
    if 0 < max_triangles < (fewest := 2 * layout.blocks().shape[1]) and fewest > 2:
        raise ShapeError(f"its pieces need at least {fewest:,} triangles. Raise Max Triangles")
    kept = None if void is None else shores(void)
    gauge = Gauge(heights, layout, None if kept is None else _forcing(heights, kept))
    relief, limit = float(np.ptp(heights)), _safe_limit(heights, max_error)
    if max_triangles:
        triangles = _within_budget(gauge, kept, relief, limit, max(max_triangles, 2), progress)
    else:
        triangles = _within_error(gauge, kept, limit, fast, progress)
    if void is not None:
        triangles = triangles.compress(~void.take(gauge.index(triangles)).any(axis=0), axis=1)
    return [_measured(gauge, piece) for piece in _by_piece(layout, triangles)]


def _by_piece(layout: Layout, triangles: np.ndarray) -> list[np.ndarray]:
    if len(layout.windows) == 1:
        return [triangles]
    x, y = unpack(triangles)
    pieces = layout.piece_at(x.min(axis=0), y.min(axis=0))
    ends = np.cumsum(np.bincount(pieces, minlength=len(layout.windows)))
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
    gauge: Gauge, kept: np.ndarray | None, limit: float, fast: bool, progress: Progress
) -> np.ndarray:
    def refining(error: float) -> None:
        progress((1 if fast else 0.4) * min(limit / error, 1))

    mesh = Refinement(gauge)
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
    gauge: Gauge, kept: np.ndarray | None, relief: float, limit: float, budget: int, progress: Progress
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
            level *= 1.1
    return pruning.triangles()
