"""Which copies go into which draw call."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..frames import Frames
from .primitive import Copies

_VERTICES_PER_CALL = 6000  # that instancing must save to be worth a draw call
_DEARER_IF_BLENDED = 4  # since instances are not sorted
_MOST_STRETCH = 4  # of one axis against another, beyond which 8-bit normals go astray


class Batch(NamedTuple):
    """One draw call."""

    members: list[Copies]
    is_instanced: bool = False  # then there is one member, and no matrix of it mirrors or shears

    @property
    def look(self) -> int:
        return self.members[0].primitive.look


def batched(groups: Sequence[Copies], is_blended: np.ndarray) -> list[Batch]:
    """Copies of one look are merged, but for those that are many or heavy. `is_blended` is by look."""
    kinds, result = defaultdict(list), []
    for each in groups:
        kinds[each.primitive.kind].append(each)
    for members in kinds.values():
        least = _VERTICES_PER_CALL * (_DEARER_IF_BLENDED if is_blended[members[0].primitive.look] else 1)
        rest = []
        for each in members:
            while (len(each.numbers) - 1) * len(each.primitive.positions) >= least:
                instances, is_taken = _instances(each)
                if (is_taken.sum() - 1) * len(each.primitive.positions) < least:
                    break
                result.append(Batch([instances], True))
                each = each.only(~is_taken)
            rest += [each] if len(each.numbers) else []
        result += [Batch(rest)] if rest else []
    return result


def _instances(copies: Copies) -> tuple[Copies, np.ndarray]:
    """Those that are like the most typical copy, as instances of that. And (N,) which they are."""
    frames = Frames.of(copies.matrices)
    is_mirrored = frames.are_mirrored
    is_taken = frames.are_real & ~frames.are_sheared & (is_mirrored == (is_mirrored.mean() > 0.5))
    if not is_taken.any():
        return copies, is_taken
    shapes = np.log(frames.sizes.clip(1e-30))
    shapes -= shapes.mean(axis=1, keepdims=True)
    oddness = np.ptp(shapes - np.median(shapes[is_taken], axis=0), axis=1)
    typical = np.where(is_taken, oddness, np.inf).argmin()
    is_taken &= np.ptp(shapes - shapes[typical], axis=1) <= np.log(_MOST_STRETCH)
    stretch = np.diag([*frames.sizes[typical] * (-1 if is_mirrored[typical] else 1, 1, 1), 1])
    matrices = copies.matrices[is_taken] @ np.linalg.inv(stretch)
    return Copies(copies.primitive.moved(stretch[None]), matrices, copies.numbers[is_taken]), is_taken
