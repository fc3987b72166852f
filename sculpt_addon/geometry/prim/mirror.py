"""The prim that is another's mirror image, since no prim can have a negative size."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ..surface import Surface
from .face_settings import BLANK_FACE
from .refit import Corners, Faces, Refit, refitted
from .roles import face_roles
from .sweep import prim_surface
from .volume import Volume

FLIP_X, FLIP_Y, FLIP_Z = (np.diag(signs) for signs in 1 - 2 * np.eye(3))
_SWAP_XY = np.eye(3)[[1, 0, 2]]
_SAME_PLACE = 2e-5
_SAME_ERROR = 0.005  # of a picture's width; poles always have a little
_PICTURED = BLANK_FACE._replace(texture="any")
_SLANT = np.array([0.5377, 0.3188, 0.7806])  # along which few of a prim's points are level


class Mirror(NamedTuple):
    """`reflection` @ the points of `volume` are the points of the original."""

    reflection: np.ndarray  # (3, 3), its own inverse
    volume: Volume
    numbers: tuple[int, ...]  # the original's face for each of its faces
    corners: np.ndarray  # (L,) the original's corner for each of its corners

    def size_for(self, size: Sequence[float]) -> np.ndarray:
        """(3,) where the original has `size`."""
        return np.linalg.norm(self.reflection * size, axis=1)


@lru_cache(maxsize=2048)
def mirror_of(volume: Volume, axis: int = 0, is_circular: bool = False) -> Mirror | None:
    """By a flip along `axis` if that will do. None if no prim has the mirrored shape.

    A prim `is_circular` if its Y and Z are of one size, so that the mirror may stand at any angle about X.
    """
    original, count = prim_surface(volume), len(face_roles(volume))
    candidates = _round(volume.limited(), is_circular) if volume.is_round else _straight(volume.limited())
    best, least = None, np.inf
    for reflection, other in sorted(candidates, key=lambda pair: pair[0][axis, axis] >= 0):
        other = volume if other.rounded() == volume.limited().rounded() else _stored(other)
        match = len(face_roles(other)) == count and _match(original, prim_surface(other), reflection, count)
        if match:
            # The points are not enough: a cylinder has the same ones when its seam is on the other side.
            mirror = Mirror(reflection, other, *match)
            error = mirrored_faces(volume, mirror, (_PICTURED,) * count, (1, 1, 1)).error
            if error < least - _SAME_ERROR:
                best, least = mirror, error
            if least < _SAME_ERROR:
                break
    return best


def mirrored_faces(volume: Volume, mirror: Mirror, faces: Faces, size: Sequence[float]) -> Refit:
    """The faces with which `mirror` looks like the reflection of `volume` with `faces`, at `size`."""
    faces += (BLANK_FACE,) * (len(mirror.numbers) - len(faces))
    target = Corners.of(volume).shown(faces, size)[mirror.corners]
    renumbered = tuple(faces[number] for number in mirror.numbers)
    return refitted(Corners.of(mirror.volume), renumbered, mirror.size_for(size).tolist(), target)


def _stored(volume: Volume) -> Volume:
    """In the stored steps. Where a limit lies between two, the one past it is drawn at the limit."""
    stored = volume.rounded()
    for field in "skew", "radius_offset":
        wanted, nearest = getattr(volume, field), getattr(stored, field)
        past = stored._replace(**{field: nearest + math.copysign(0.01, wanted - nearest)}).rounded()
        if abs(getattr(past.limited(), field) - wanted) < abs(getattr(stored.limited(), field) - wanted):
            stored = past
    return stored


def _straight(volume: Volume) -> Iterator[tuple[np.ndarray, Volume]]:
    """Z stays as it is, since a flexible prim hangs by one end and a projector shines along it."""
    for other in _recut(_negated(volume, "twist_begin", "twist_end")):
        yield FLIP_X, _negated(other, "shear_x")
        yield FLIP_Y, _negated(other, "shear_y")
        yield (
            _SWAP_XY,
            other._replace(
                scale_x=other.scale_y, scale_y=other.scale_x, shear_x=other.shear_y, shear_y=other.shear_x
            ),
        )


def _round(volume: Volume, is_circular: bool) -> Iterator[tuple[np.ndarray, Volume]]:
    across = _negated(volume, "twist_begin", "twist_end", "skew", "shear_x")
    for other in _recut(across):
        yield FLIP_X, other
    backward = _negated(volume, "taper_x", "taper_y", "radius_offset", "skew")._replace(
        path_begin=1 - volume.path_end,
        path_end=1 - volume.path_begin,
        twist_begin=volume.twist_end,
        twist_end=volume.twist_begin,
    )
    # Run backward, the path is its own image in the plane through X that lies halfway round it.
    cos, sin = (round(wave(math.tau * volume.revolutions), 12) for wave in (math.cos, math.sin))
    if is_circular or not cos * sin:
        halfway = np.array([[1, 0, 0], [0, cos, sin], [0, sin, -cos]]) + 0.0
        yield halfway, _negated(backward, "shear_y", *["shear_x"] * (cos > 0))
    # A profile that is symmetrical only the other way is turned over by half a twist.
    for half, other in product((0.5, -0.5), _recut(across)):
        yield FLIP_X, other._replace(twist_begin=other.twist_begin + half, twist_end=other.twist_end + half)


def _negated(volume: Volume, *fields: str) -> Volume:
    return volume._replace(**{field: 0 - getattr(volume, field) for field in fields})


def _recut(volume: Volume) -> Iterator[Volume]:
    """With the profile's cut reversed about each line that it might be symmetrical about."""
    for quarters in (4, 1, 2, 3, 5, 6, 7):
        begin, end = quarters / 4 - volume.profile_end, quarters / 4 - volume.profile_begin
        if begin > -1e-6 and end < 1 + 1e-6:
            yield volume._replace(profile_begin=begin, profile_end=end)


def _match(
    original: Surface, other: Surface, reflection: np.ndarray, count: int
) -> tuple[tuple[int, ...], np.ndarray] | None:
    """The `numbers` and `corners` of a Mirror, if each face has the points of one of the original's."""
    reflected = other.positions @ reflection
    if (found := _places(original.positions, reflected)) is None:
        return None
    own = _places(original.positions, original.positions)
    assert own is not None
    old, new = own[original.corners], found[other.corners]
    old_numbers, new_numbers = original.corner_numbers(), other.corner_numbers()
    old_middles, new_middles = _middles(original), _middles(other) @ reflection
    waiting = {number: np.unique(old[old_numbers == number]) for number in range(count)}
    numbers, corners = [], np.zeros(len(new), int)
    for number in range(count):
        here = np.flatnonzero(new_numbers == number)
        places = np.unique(new[here])
        twin = next((each for each, theirs in waiting.items() if np.array_equal(theirs, places)), None)
        if twin is None:
            return None
        del waiting[twin]
        numbers.append(twin)
        # On a seam, one place has two UVs. The corner on the same side belongs to the nearest polygon.
        there = np.flatnonzero(old_numbers == twin)
        rivals = there[_between(old[there], new[here], new[here])]
        if len(here):
            gaps = np.linalg.norm(old_middles[rivals] - new_middles[here, None], axis=2)
            corners[here] = rivals[np.arange(len(here)), gaps.argmin(axis=1)]
    return tuple(numbers), corners


def _places(points: np.ndarray, asked: np.ndarray) -> np.ndarray | None:
    """(N,) the first of `points` that is at each of `asked` (N, 3), or None if any has none."""
    heights = asked @ _SLANT
    rivals = _between(points @ _SLANT, heights - 2 * _SAME_PLACE, heights + 2 * _SAME_PLACE)
    is_there = np.abs(points[rivals] - asked[:, None]).max(axis=2) < _SAME_PLACE
    return np.where(is_there, rivals, len(points)).min(axis=1) if is_there.any(axis=1).all() else None


def _between(keys: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """(N, K) the indices of the `keys` from each `low` to its `high`, filled up with the last of them."""
    order = np.argsort(keys)
    first, end = np.searchsorted(keys[order], low), np.searchsorted(keys[order], high, "right")
    steps = np.arange((end - first).max(initial=1))
    return order[np.minimum(first[:, None] + steps, end[:, None] - 1)]


def _middles(surface: Surface) -> np.ndarray:
    """(L, 3) the middle of each corner's polygon."""
    sums = np.add.reduceat(surface.positions[surface.corners], surface.face_starts)
    return np.repeat(sums / surface.face_sizes[:, None], surface.face_sizes, axis=0)
