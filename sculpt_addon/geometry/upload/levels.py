"""The three lower levels of detail."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..lean.buried import is_buried
from ..lean.distances import Gauge, strays
from ..lean.flat import merge_flat
from ..lean.simplify import Simplifier
from ..lean.triangles import SAME_PLACE, Triangles
from ..nearest import Indexer
from ..vectors import length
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
    levels, simplifier = [high], Simplifier(high, indexer, pause)
    rebuilt, segments = high, dict[int, int]()
    for share in ERROR_PER_PIXEL:
        limit = share * pixels * radius_of(high.size)
        earlier, segments = segments, {piece: _segments(each.radius, limit) for piece, each in curved.items()}
        coarse = [
            curved[piece].rebuild(count) for piece, count in segments.items() if count != earlier.get(piece)
        ]
        rebuilt = _with_coarser(rebuilt, Triangles.joined(coarse), simplifier, limit, solids)
        level = completed(simplifier.within(limit, levels[-1] if rebuilt is high else rebuilt), high)
        levels.append(min(level, levels[-1], key=len))
    return levels[1:]


def _with_coarser(
    mesh: Triangles, coarse: Triangles, simplifier: Simplifier, limit: float, solids: Triangles
) -> Triangles:
    """With those pieces of `coarse` in the place of its own that are lighter, and near enough."""
    high, pause = simplifier.mesh, simplifier.pause
    coarse = merge_flat(coarse[np.isin(coarse.looks, high.looks)], pause)
    coarse = coarse[~is_buried(coarse, solids, pause)].clipped(high.bounds).drawable()
    coarse = coarse[np.bincount(coarse.pieces)[coarse.pieces] < np.bincount(mesh.pieces)[coarse.pieces]]
    if not len(coarse):
        return mesh
    fine, limit = high[np.isin(high.pieces, coarse.pieces)], _REBUILT_MOST * limit
    missed = strays(fine.positions, Gauge(coarse.positions, simplifier.indexer), limit)[1]
    wrong = np.concatenate([fine.pieces[missed], coarse.pieces[simplifier.straying(coarse, limit)]])
    coarse = coarse[~np.isin(coarse.pieces, wrong)]
    return Triangles.joined([mesh[~np.isin(mesh.pieces, coarse.pieces)], coarse]) if len(coarse) else mesh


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
