"""The three lower levels of detail."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..lean.buried import is_buried
from ..lean.distances import gauge_of, strays
from ..lean.flat import merge_flat
from ..lean.simplify import simplify
from ..lean.triangles import SAME_PLACE, Triangles
from ..nearest import Indexer
from ..sculpt.fit.mesh import length
from .model import radius_of

ERROR_PER_PIXEL = (0.024 / 4, 0.09 / 4, 0.17 / 4)  # of the radius, where the viewer switches to each level
_REBUILT_SHARE, _REBUILT_MOST = 0.5, 0.8  # of a level's error: what a rebuilt curve aims at, and may have


class Curved(NamedTuple):
    """A piece that can be made again with fewer segments."""

    radius: float  # of its widest curve
    rebuild: Callable[[int], Triangles]  # from the number of segments in a circle


def lower_levels(
    high: Triangles,
    pixels: float,
    curved: Mapping[int, Curved],
    solids: Triangles,
    indexer: Indexer,
    pause: Callable[[], None],
) -> list[Triangles]:
    """`curved` is by piece. What `solids` hide is left out of rebuilt pieces, as it is of `high`."""
    levels = [high]
    for share in ERROR_PER_PIXEL:
        limit = share * pixels * radius_of(high.size)
        start = _rebuilt(high, limit, curved, solids, indexer, pause) or levels[-1]
        level = completed(simplify(high, limit, indexer, start, pause), high)
        levels.append(min(level, levels[-1], key=len))
    return levels[1:]


def _rebuilt(
    high: Triangles,
    limit: float,
    curved: Mapping[int, Curved],
    solids: Triangles,
    indexer: Indexer,
    pause: Callable[[], None],
) -> Triangles | None:
    """`high` with coarser curves, or None if no piece gains by that."""
    coarse = Triangles.joined([each.rebuild(_segments(each.radius, limit)) for each in curved.values()])
    coarse = merge_flat(coarse[np.isin(coarse.looks, high.looks)], pause)
    coarse = coarse[~is_buried(coarse, solids, pause)].clipped(high.bounds).drawable()
    coarse = coarse[np.bincount(coarse.pieces)[coarse.pieces] < np.bincount(high.pieces)[coarse.pieces]]
    if not len(coarse):
        return None
    fine, limit = high[np.isin(high.pieces, coarse.pieces)], _REBUILT_MOST * limit
    wrong = [
        own.pieces[strays(own.positions, gauge_of(other.positions, indexer), limit)[1]]
        for own, other in ((coarse, high), (fine, coarse))
    ]
    coarse = coarse[~np.isin(coarse.pieces, np.concatenate(wrong))]
    return Triangles.joined([high[~np.isin(high.pieces, coarse.pieces)], coarse]) if len(coarse) else None


def _segments(radius: float, limit: float) -> int:
    return math.ceil(math.pi / math.acos(max(1 - _REBUILT_SHARE * limit / radius, 0.5)) - 1e-6)


def given_level(level: Triangles, high: Triangles) -> Triangles:
    """One of the user's, as the uploader would take it. A look that `high` lacks becomes its first."""
    looks = np.where(np.isin(level.looks, high.looks), level.looks, high.looks.min())
    return completed(replace(level, looks=looks).fitted(high.bounds), high)


def completed(level: Triangles, high: Triangles) -> Triangles:
    """With a speck of `high` for each side of its bounds that `level` misses, and each look it lacks."""
    size = length(high.size)
    level = Triangles.joined([level, specks_at_sides(level, high, 3 * SAME_PLACE * size, size / 500)])
    largest = [np.argmax(high.areas * (high.looks == look)) for look in np.setdiff1d(high.looks, level.looks)]
    whole = high[np.array(largest, np.int64)]
    specks = _shrunk(whole, whole.positions.mean(axis=1), size / 500)
    return Triangles.joined([level, specks]).fitted(high.bounds)


def specks_at_sides(mesh: Triangles, high: Triangles, slack: float, size: float) -> Triangles:
    """Bits of `high`, `size` across, on the sides of its bounds that `mesh` misses by more than `slack`."""
    points, bounds, corners = high.positions.reshape(-1, 3), mesh.bounds.copy(), []
    for side, axis in np.ndindex(2, 3):
        if abs(bounds[side, axis] - high.bounds[side, axis]) > slack:
            reaches = (np.abs(points[:, None] - high.bounds) <= slack) & (
                np.abs(bounds - high.bounds) > slack
            )
            corners.append(np.argmax(reaches[:, side, axis] * reaches.sum(axis=(1, 2))))
            bounds = np.array(
                [np.minimum(bounds[0], points[corners[-1]]), np.maximum(bounds[1], points[corners[-1]])]
            )
    chosen = np.array(corners, np.int64)
    return _shrunk(high[chosen // 3], points[chosen], size)


def _shrunk(mesh: Triangles, towards: np.ndarray, size: float) -> Triangles:
    arms = mesh.positions - towards[:, None]
    shares = np.minimum(size / np.sqrt(mesh.areas + 1e-30), 1)[:, None, None]
    return replace(mesh, positions=towards[:, None] + arms * shares)
