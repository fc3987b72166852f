"""See-through faces must be drawn from the back. A renderer sorts draw calls, but not the triangles in one.

So blended batches are split by place, and the triangles of each are put in an order that suits every view.
"""

import heapq
import itertools
from collections.abc import Sequence

import numpy as np

from ..vectors import area_vectors, dot, length, unit
from .batches import Batch
from .primitive import Copies, Primitive

_LAYERS = 4096


def split_by_place(batches: Sequence[Batch], spare_calls: int) -> list[Batch]:
    """The batches in which order matters most are halved first."""
    numbers = itertools.count()
    waiting = [(-_disorder(batch), next(numbers), batch) for batch in batches]
    heapq.heapify(waiting)
    for _ in range(spare_calls):
        if not waiting or not waiting[0][0]:
            break
        for half in _halves(heapq.heappop(waiting)[2]):
            heapq.heappush(waiting, (-_disorder(half), next(numbers), half))
    return [batch for _, _, batch in sorted(waiting, key=lambda entry: entry[1])]


def _centres(copies: Copies) -> np.ndarray:
    return copies.matrices[:, :3] @ np.append(copies.primitive.bounds.mean(axis=0), 1)


def _disorder(batch: Batch) -> float:
    """How large its copies are, times how far they lie from the place by which the batch is sorted."""
    centres = np.concatenate([*map(_centres, batch.members)])
    sizes = np.concatenate(
        [length(each.matrices[:, :3, :3] @ np.ptp(each.primitive.bounds, axis=0)) for each in batch.members]
    )
    return float(length(sizes * length(centres - (centres.min(axis=0) + centres.max(axis=0)) / 2)))


def _halves(batch: Batch) -> list[Batch]:
    centres = [*map(_centres, batch.members)]
    low, high = (extreme(np.concatenate(centres), axis=0) for extreme in (np.min, np.max))
    axis = (high - low).argmax()
    are_low = [each[:, axis] - low[axis] < (high[axis] - low[axis]) / 2 for each in centres]
    return [
        batch._replace(
            members=[
                each.only(is_low == side)
                for each, is_low in zip(batch.members, are_low, strict=True)
                if (is_low == side).any()
            ]
        )
        for side in (True, False)
    ]


def back_to_front(primitive: Primitive) -> Primitive:
    """By how far each triangle's plane lies in front of the middle.

    A triangle is seen only from its front. So this order is right from everywhere for parallel panes and for
    shells inside each other, and from most places for the rest.
    """
    corners, bounds = primitive.positions[primitive.triangles], primitive.bounds
    offsets = dot(unit(area_vectors(corners)), corners[:, 0] - bounds.mean(axis=0))
    layers = np.rint(offsets * _LAYERS / (length(bounds[1] - bounds[0]) or 1))  # which keeps a face together
    return primitive.with_triangles(primitive.triangles[np.argsort(layers, kind="stable")])
