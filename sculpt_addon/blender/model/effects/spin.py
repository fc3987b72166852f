"""Spin as drivers on an object's delta rotation, so that its own rotation stays the stored one."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy
import numpy as np
from bpy.types import Context

from ....formats.linkset.model import Spin
from ...core.drivers import SECONDS, drive, timed_drivers
from ...core.frames import world_matrix
from ..kinds import has
from ..types import Object

_SLOWEST = 0.003  # radians a second, below which the viewer shows none
_UNTURNED = {"delta_rotation_euler": (0, 0, 0), "delta_rotation_quaternion": (1, 0, 0, 0)}


def turned_by(obj: Object) -> Object:
    """A root turns its whole linkset."""
    is_root = obj.parent and obj.parent.type == "EMPTY" and has(obj, "linkset", "link_number") == 1
    return obj.parent if is_root else obj


def show_spin(obj: Object, spin: Spin | None) -> None:
    """About an axis in the frame of the object's parent. A delta rotation of the user's own is left alone."""
    for path in {curve.data_path for curve in _drivers(obj)}:
        obj.driver_remove(path)
        setattr(obj, path, _UNTURNED[path])
    rate, mode = math.hypot(*spin.velocity) if spin else 0, obj.rotation_mode
    path = "delta_rotation_quaternion" if mode == "QUATERNION" else "delta_rotation_euler"
    if not spin or rate < _SLOWEST or mode == "AXIS_ANGLE" or getattr(obj, path)[:] != _UNTURNED[path]:
        return
    axis, angle = np.array(spin.velocity) / rate, f"{SECONDS}*{rate:.8g}"
    if mode == "QUATERNION":
        formulas = [f"cos({angle}/2)", *(f"sin({angle}/2)*{share:.8g}" for share in axis)]
    else:
        formulas = _euler_angles(axis, angle, mode)
    for index, formula in enumerate(formulas):
        drive(obj, path, index, formula)


@contextmanager
def at_rest(context: Context) -> Iterator[None]:
    """For the block, everything that spins stands as it is stored."""
    with ExitStack() as restore:
        spinning = [obj for obj in list[Any](bpy.data.objects) if obj.animation_data and _drivers(obj)]
        for obj in spinning:
            for path in {curve.data_path for curve in _drivers(obj)}:
                restore.callback(setattr, obj, path, getattr(obj, path)[:])
                setattr(obj, path, _UNTURNED[path])
            for curve in _drivers(obj):
                restore.callback(setattr, curve, "mute", curve.mute)
                curve.mute = True
        if spinning:
            context.view_layer.update()
        yield


def spin_in_world(obj: Object, matrix: np.ndarray, spin: Spin) -> np.ndarray:
    """(3,) the velocity that the scene shows for the object, or for a copy of it at `matrix` (4, 4)."""
    turned, frame = turned_by(obj), np.eye(3)
    if turned.parent:
        frame = (world_matrix(turned.parent) @ np.array(turned.matrix_parent_inverse))[:3, :3]
    left, _, right = np.linalg.svd(matrix[:3, :3] @ np.linalg.pinv(world_matrix(obj)[:3, :3]) @ frame)
    return np.linalg.det(turn := left @ right) * turn @ spin.velocity  # a mirror image turns the other way


def is_spinning(obj: Object) -> bool:
    return bool(_drivers(obj))


def _drivers(obj: Object) -> list[Any]:
    return [curve for curve in timed_drivers(obj) if curve.data_path in _UNTURNED]


def _euler_angles(axis: np.ndarray, angle: str, order: str) -> list[str]:
    """For X, Y and Z, from the entries of the rotation's matrix."""
    if np.count_nonzero(axis) == 1:
        return [f"{angle}*{share:g}" for share in axis]
    first, second, third = map("XYZ".index, order)
    sign = 1 if (second - first) % 3 == 1 else -1
    fixed, crossing = np.outer(axis, axis), np.cross(np.eye(3), axis)

    def entry(row: int, column: int, factor: int = 1) -> str:
        at = row, column
        terms = factor * np.array([fixed[at], (row == column) - fixed[at], crossing[at]])
        return "{:.7f}{:+.7f}*cos({angle}){:+.7f}*sin({angle})".format(*terms, angle=angle)

    formulas = {
        first: f"atan2({entry(third, second, sign)},{entry(third, third)})",
        second: f"asin(clamp({entry(third, first, -sign)},-1,1))",
        third: f"atan2({entry(second, first, sign)},{entry(first, first)})",
    }
    return [formulas[index] for index in range(3)]
