"""Telling an edit from what Blender's 32-bit numbers do to an imported prim."""

import math

from ...geometry.prim.face_settings import FaceSettings
from .model import Part, Rotation, Spin

LEAST_EDIT = 5e-6  # of a place in metres, a quaternion, or a share of a size


def steadied(new: Part, old: Part) -> Part:
    """`new`, with the numbers of `old` where they differ by no more than rounding."""
    far = LEAST_EDIT * (1 + math.hypot(*old.position))
    turn = turn_between(old.rotation, new.rotation)
    a, b = old.sculpt, new.sculpt
    is_same_map = (
        a
        and b
        and a.stitching
        and (a.asset, a.stitching, a.mirror, a.invert) == (b.asset, b.stitching, b.mirror, b.invert)
    )
    return new._replace(
        position=tuple(
            was if abs(was - now) < far else now for was, now in zip(old.position, new.position, strict=True)
        ),
        rotation=old.rotation if turn < LEAST_EDIT else new.rotation,
        size=tuple(
            was if abs(was - now) < LEAST_EDIT * was else now
            for was, now in zip(old.size, new.size, strict=True)
        ),
        sculpt=a if is_same_map else b,
        spin=old.spin if _is_same_spin(old.spin, new.spin) else new.spin,
        faces=old.faces if _starts_alike(old.faces, new.faces) else new.faces,
    )


def turn_between(first: Rotation, second: Rotation) -> float:
    """The distance between two quaternions, of which each is the same turn as its negative."""
    return min(math.dist(first, second), math.dist(first, [-n for n in second]))


def _is_same_spin(old: Spin | None, new: Spin | None) -> bool:
    return bool(old and new and math.dist(*old, *new) < LEAST_EDIT * math.hypot(*old.velocity))


def _starts_alike(old: tuple[FaceSettings, ...], new: tuple[FaceSettings, ...]) -> bool:
    """A file has more faces than the shape, and lacks their first field, the name of the image."""
    return all(was[1:] == now[1:] for was, now in zip(old, new, strict=False))
