"""Where in a region a simulator accepts an object. It goes by the root prim, and drops what lies outside."""

from collections.abc import Sequence

import numpy as np

from ..terrain import REGION_SIDE
from .model import ORIGIN, Plot, Vector

_LOWEST, _HIGHEST = -100, 50_000
_MIDDLE = (REGION_SIDE / 2, REGION_SIDE / 2, 25)  # on top of the island that a new region starts with
_ROUNDING = 1e-4


def distance_outside(position: Sequence[float], plot: Plot) -> float:
    """Seen from above."""
    return sum(max(-at, at - side, 0) for at, side in zip(position, _sides(plot), strict=False))


def is_inside(position: Sequence[float], plot: Plot) -> bool:
    x, y, z = position
    width, depth = _sides(plot)
    return 0 <= x < width and 0 <= y < depth and _LOWEST <= z < _HIGHEST


def on_the_edge(position: Sequence[float], plot: Plot) -> Vector:
    """The position, or the nearest one inside if it is outside only by rounding."""
    sides = np.array(_sides(plot))
    near = (*np.clip(position[:2], 0, sides - sides * 2e-7).tolist(), position[2])
    return near if distance_outside(position, plot) < _ROUNDING else tuple(position)


def origin_that_holds(roots: Sequence[Vector]) -> Vector:
    """A place for the region's corner. A root past 256 m is no reason to move it: larger regions exist."""
    low, high = np.min(roots, axis=0), np.max(roots, axis=0)
    if (low > (-_ROUNDING, -_ROUNDING, _LOWEST)).all():
        return ORIGIN
    step = np.minimum(_MIDDLE, np.floor((REGION_SIDE, REGION_SIDE, _HIGHEST) - high) - 1)
    return tuple((0 - np.maximum(step, np.ceil(-low) + 1)).tolist())


def _sides(plot: Plot) -> tuple[int, int]:
    return plot.size or (REGION_SIDE, REGION_SIDE)
