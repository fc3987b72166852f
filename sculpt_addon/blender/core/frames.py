"""Taking an object's transform apart."""

import bpy
import numpy as np
from bpy.types import Object
from mathutils import Matrix

from ...errors import ShapeError
from ...geometry.frames import Frame

_LEAST_SHEAR = 1e-4  # less is the noise of a 32-bit matrix


def frame_of(obj: Object) -> Frame:
    matrix = _world_matrix(obj)
    size = np.linalg.norm(matrix[:3, :3], axis=0)
    if not (np.isfinite(matrix).all() and size.all()):
        raise ShapeError("its scale is zero, or it is at no real place. Correct that first")
    return Frame(matrix[:3, 3], matrix[:3, :3] / size, size)


def _world_matrix(obj: Object) -> np.ndarray:
    """Blender's own has 32 bits, which lose a small prim's offset when it is far up in the sky."""
    world = np.array(obj.matrix_world, float)
    if obj.parent is None:
        return world
    exact = np.array(obj.parent.matrix_world, float) @ np.array(
        obj.matrix_parent_inverse @ obj.matrix_basis, float
    )
    return exact if np.allclose(exact, world, 1e-6, 1e-5) else world  # they differ under a constraint


def signed_scale(obj: bpy.types.Object) -> np.ndarray:
    """(3,): the object's scale in the world, negative on the axes that the user made so."""
    matrix = np.array(obj.matrix_world)[:3, :3]
    scale = np.copysign(np.linalg.norm(matrix, axis=0), obj.scale[:])
    if scale.prod() * np.linalg.det(matrix) < 0:  # a parent is mirrored
        scale[0] *= -1
    return scale


def own_axes(obj: bpy.types.Object) -> tuple[np.ndarray, np.ndarray]:
    """Two (3, 3): the object's rotation in the world, and the scale, mirroring and shear before it."""
    matrix, scale = np.array(obj.matrix_world)[:3, :3], signed_scale(obj)
    left, _, right = np.linalg.svd(matrix / np.where(scale, scale, 1))
    left[:, 2] *= np.sign(np.linalg.det(left @ right))
    turn = left @ right
    stretch = turn.T @ matrix
    is_sheared = (np.abs(stretch - np.diag(scale)) > _LEAST_SHEAR * np.abs(scale)).any()
    return turn, stretch if is_sheared else np.diag(scale)


def quaternion(frame: Frame) -> tuple[float, ...]:
    """x, y, z, w."""
    turn = Matrix(frame.axes.tolist()).to_quaternion()
    return turn.x, turn.y, turn.z, turn.w
