"""A prim's sit target and camera, which follow it into its mirror image. Nobody sees them in Blender."""

from contextlib import suppress
from xml.etree.ElementTree import Element

import numpy as np

from ...geometry.frames import quaternions
from ...geometry.prim.mirror import FLIP_Y
from ...geometry.rotations import from_quaternions
from .documents import number, set_fields
from .model import Extras, Rotation, Vector

_POINTS = ("SitTargetPosition", "SitTargetPositionLL", "StandTarget", "CameraEyeOffset", "CameraAtOffset")
_TURNS = ("SitTargetOrientation", "SitTargetOrientationLL")


def reflected(extras: Extras, reflection: np.ndarray) -> Extras:
    """`reflection` (3, 3) takes the mirror image's points to those of the prim as it was."""
    matrix = (reflection.T @ _matrix(extras)).round(9) + 0.0
    return extras._replace(
        reflection=() if np.allclose(matrix, np.eye(3)) else tuple(matrix.ravel().tolist())
    )


def mirrored_point(extras: Extras, point: Vector) -> Vector:
    return tuple((_matrix(extras) @ point + 0.0).tolist())


def mirrored_turn(extras: Extras, turn: Rotation) -> Rotation:
    """An avatar is its own mirror image from left to right."""
    if not (extras.reflection and any(turn)):
        return turn
    axes = _matrix(extras) @ from_quaternions(np.divide(turn, np.linalg.norm(turn)))[0]
    return tuple((quaternions((axes @ FLIP_Y if np.linalg.det(axes) < 0 else axes)[None])[0] + 0.0).tolist())


def mirror_seat(element: Element, extras: Extras) -> None:
    """In the prim's element, as its file has it. A damaged value stays as it is."""
    with suppress(ValueError):
        points = {name: each for name in _POINTS if any(each := _numbers(element, name, "XYZ"))}
        turns = {name: each for name in _TURNS if any(each := _numbers(element, name, "XYZW"))}
        has_seat = points.keys() & _POINTS[:2] or any(any(turn[:3]) for turn in turns.values())
        fields = {name: mirrored_point(extras, point) for name, point in points.items()}
        fields |= {name: mirrored_turn(extras, turn) for name, turn in turns.items() if has_seat}
        set_fields(element, {name: dict(zip("XYZW", each, strict=False)) for name, each in fields.items()})


def _matrix(extras: Extras) -> np.ndarray:
    return np.reshape(extras.reflection, (3, 3)) if extras.reflection else np.eye(3)


def _numbers(element: Element, name: str, axes: str) -> tuple[float, ...]:
    values = tuple(number(element.findtext(f"{name}/{axis}")) for axis in axes)
    if not np.isfinite(values).all():
        raise ValueError(name)
    return values
