"""An object's transform as a prim can hold it: a place, a turn and three positive sizes."""

from typing import Any, NamedTuple

import numpy as np
from mathutils import Matrix

from ...errors import ShapeError
from ...formats.linkset.model import Rotation

_MOST_SHEAR = 1e-3


class Frame(NamedTuple):
    position: np.ndarray  # (3,)
    axes: np.ndarray  # (3, 3), unit columns; left-handed if the object is mirrored
    size: np.ndarray  # (3,)

    @property
    def is_mirrored(self) -> bool:
        return bool(np.linalg.det(self.axes) < 0)

    @property
    def is_sheared(self) -> bool:
        return bool(np.abs(self.axes.T @ self.axes - np.eye(3)).max() > _MOST_SHEAR)

    def flipped(self, signs: Any) -> "Frame":
        return self._replace(axes=self.axes * signs)

    def squared(self) -> "Frame":
        """With the nearest axes that stand at right angles."""
        left, _, right = np.linalg.svd(self.axes)
        return self._replace(axes=left @ right)

    def holding(self, inner: np.ndarray) -> "Frame":
        """The frame of what the transform `inner` (3, 4) places in this one."""
        matrix = self.axes * self.size @ inner
        size = np.linalg.norm(matrix[:, :3], axis=0)
        return Frame(self.position + matrix[:, 3], matrix[:, :3] / size, size)

    def within(self, root: "Frame") -> "Frame":
        return Frame(root.axes.T @ (self.position - root.position), root.axes.T @ self.axes, self.size)

    def rotation(self) -> Rotation:
        turn = Matrix(self.axes.tolist()).to_quaternion()
        return turn.x, turn.y, turn.z, turn.w


def frame_of(obj: Any) -> Frame:
    matrix = _world_matrix(obj)
    size = np.linalg.norm(matrix[:3, :3], axis=0)
    if not (np.isfinite(matrix).all() and size.all()):
        raise ShapeError("its scale is zero, or it is at no real place. Correct that first")
    return Frame(matrix[:3, 3], matrix[:3, :3] / size, size)


def _world_matrix(obj: Any) -> np.ndarray:
    """Blender's own has 32 bits, which lose a small prim's offset when it is far up in the sky."""
    world = np.array(obj.matrix_world, float)
    if obj.parent is None:
        return world
    exact = np.array(obj.parent.matrix_world, float) @ np.array(
        obj.matrix_parent_inverse @ obj.matrix_basis, float
    )
    return exact if np.allclose(exact, world, 1e-6, 1e-5) else world  # they differ under a constraint
