"""Moving objects, and changing their parents, by where they are in the world."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from mathutils import Matrix

from ....errors import ShapeError
from ....geometry.frames import Frames, transform
from ....geometry.rotations import euler_angles
from ...core.drivers import timed_drivers
from ...core.frames import world_matrix
from ...core.scene import metres_per_unit
from ..effects.spin import is_spinning
from ..stored import require_editable
from ..types import Object

_TRANSFORM = ("location", "rotation_", "scale", "delta_")
_NO_DELTAS = {
    "delta_location": (0, 0, 0),
    "delta_rotation_euler": (0, 0, 0),
    "delta_rotation_quaternion": (1, 0, 0, 0),
    "delta_scale": (1, 1, 1),
}


def is_free(obj: Object) -> bool:
    """Whether the object stays where it is put, having neither keyframes nor constraints to move it."""
    drivers = obj.animation_data.drivers if obj.animation_data else ()
    curves = {*_keyframed(obj), *drivers}.difference(timed_drivers(obj))  # spin is ours, and can be stopped
    is_keyed = any(curve.data_path.startswith(_TRANSFORM) for curve in curves)
    return not (is_keyed or obj.constraints)


def require_free(objects: Iterable[Object]) -> None:
    for obj in objects:
        require_editable(obj)
        if not is_free(obj):
            raise ShapeError(f"{obj.name}: keyframes or constraints decide where it is. Clear them first")


def _keyframed(obj: Any) -> list[Any]:
    if not (action := obj.animation_data and obj.animation_data.action):
        return []
    if not getattr(action, "layers", None):  # before Blender 4.4
        return list(getattr(action, "fcurves", ()))
    strips = [strip for layer in action.layers for strip in layer.strips]
    return [curve for strip in strips for bag in strip.channelbags for curve in bag.fcurves]


def resting_matrix(obj: Object) -> np.ndarray:
    """As `world_matrix`, without the turn that the object's own spin has given it so far."""
    world = world_matrix(obj)
    if not is_spinning(obj):
        return world
    rotation: Any = obj.rotation_quaternion if obj.rotation_mode == "QUATERNION" else obj.rotation_euler
    stored = Matrix.LocRotScale(obj.location, rotation, obj.scale)
    return world @ np.linalg.pinv(np.array(obj.matrix_basis, float)) @ np.array(stored)


def unscaled(matrix: np.ndarray) -> np.ndarray:
    """(4, 4) the place and turn alone. A mirrored frame is flipped back along Y, and so keeps its front."""
    axes = Frames.of(matrix[None]).squared().axes[0]
    return transform(axes * (1, np.sign(np.linalg.det(axes)), 1), matrix[:3, 3])


def frame_at(world: np.ndarray) -> np.ndarray:
    """(4, 4) as `unscaled`, with the place in metres."""
    frame = unscaled(world)
    frame[:3, 3] *= metres_per_unit()
    return frame


def adopt(parent: Object | None, obj: Object, world: np.ndarray) -> None:
    """Give the object this parent, and leave it at `world` (4, 4), where it is."""
    was_above = world_matrix(obj.parent) @ np.array(obj.matrix_parent_inverse) if obj.parent else np.eye(4)
    obj.parent, obj.parent_type = parent, "OBJECT"
    if is_free(obj) or parent is None:
        put(obj, world)
    else:  # what moves it keeps the space that it had
        obj.matrix_parent_inverse = Matrix((np.linalg.pinv(world_matrix(parent)) @ was_above).tolist())


def put(obj: Object, world: np.ndarray) -> None:
    """At `world` (4, 4). Any shear is kept between it and its parent, since nothing else can hold it."""
    local = np.linalg.pinv(_above(obj)) @ world
    frame = Frames.of(local[None])
    signs = np.ones(3)
    if frame.are_mirrored[0]:  # along the axis that the user mirrored, if they did
        signs[np.argmin(np.sign(obj.scale))] = -1
    turn, scale = frame.squared().axes[0] * signs, frame.sizes[0] * signs
    for name, value in _NO_DELTAS.items():
        setattr(obj, name, value)
    mode, obj.rotation_mode = obj.rotation_mode, "XYZ"
    obj.location, obj.rotation_euler, obj.rotation_mode = (
        local[:3, 3].tolist(),
        euler_angles(turn).tolist(),
        mode,
    )
    if not np.allclose(obj.scale, scale, 1e-6, 0):  # a matrix's rounding is no reason to change a size
        obj.scale = scale
    rest = local @ np.linalg.pinv(transform(turn * scale, local[:3, 3]))
    is_sheared = np.abs(rest[:3, :3] - np.eye(3)).max() > 1e-4
    obj.matrix_parent_inverse = Matrix(rest.tolist()) if is_sheared else Matrix()


def _above(obj: Object) -> np.ndarray:
    """(4, 4) what the parent, or its bone or vertices, does to the object."""
    if obj.parent is None:
        return np.eye(4)
    if obj.parent_type == "OBJECT":
        return world_matrix(obj.parent)
    return world_matrix(obj) @ np.linalg.pinv(np.array(obj.matrix_parent_inverse @ obj.matrix_basis))
