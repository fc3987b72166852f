"""Dropping the triangles that lie inside other objects."""

from collections.abc import Callable, Sequence

import numpy as np

from ..frames import Frames
from ..lean.buried import is_buried
from ..lean.triangles import Triangles, closed_pieces
from .primitive import COPY, Copies, Primitive

_MOST_IN_SOLID = 600  # triangles. Heavier shapes cost much time to ask, and seldom hide much


def solids_of(opaque: Sequence[Copies], seen_into: np.ndarray) -> Triangles:
    """The copies that are closed, but for those that `seen_into` numbers."""
    counts = np.zeros(max((each.numbers.max() for each in opaque), default=0) + 1, np.int64)
    for each in opaque:
        counts[each.numbers] += len(each.primitive.triangles)
    is_wanted = (counts <= _MOST_IN_SOLID) & ~np.isin(np.arange(len(counts)), seen_into)
    chosen = [each.only(is_wanted[each.numbers]) for each in opaque]
    mesh = Triangles.joined([_bare(each.merged()) for each in chosen if len(each.numbers)])
    return mesh[closed_pieces(mesh)] if len(mesh) else mesh


def rooms_among(two_sided: Sequence[Copies], least_side: float) -> np.ndarray:
    """The numbers of the copies that one could stand in, and see the walls of from inside."""
    count = max((each.numbers.max() for each in two_sided), default=0) + 1
    low, high = np.full((count, 3), np.inf), np.full((count, 3), -np.inf)
    for each in two_sided:
        bounds = each.primitive.bounds * Frames.of(each.matrices).sizes[:, None]
        np.minimum.at(low, each.numbers, bounds[:, 0])
        np.maximum.at(high, each.numbers, bounds[:, 1])
    return np.flatnonzero((high - low > least_side).all(axis=1))


def without_buried(
    merged: Sequence[Primitive], solids: Triangles, is_double_sided: np.ndarray, pause: Callable[[], None]
) -> list[Primitive]:
    """`is_double_sided` is by look. The back of such a triangle can be seen where it lies on a solid."""
    if not (merged and len(solids)):
        return [*merged]
    mesh = Triangles.joined([*map(_bare, merged)])
    counts = [len(each.triangles) for each in merged]
    buried = np.zeros(len(mesh), bool)
    real = np.flatnonzero(mesh.areas > 0)
    buried[real] = is_buried(mesh[real], solids, pause)
    backs = np.flatnonzero(buried & np.repeat(is_double_sided[[each.look for each in merged]], counts))
    if len(backs):
        buried[backs] = is_buried(Triangles.plain(mesh.positions[backs, ::-1], mesh.pieces[backs]), solids)
    return [
        each.with_triangles(each.triangles[~gone]) if gone.any() else each
        for each, gone in zip(merged, np.split(buried, np.cumsum(counts)[:-1]), strict=True)
    ]


def _bare(merged: Primitive) -> Triangles:
    return Triangles.plain(
        merged.positions[merged.triangles], merged.attributes[COPY][merged.triangles[:, 0], 0]
    )
