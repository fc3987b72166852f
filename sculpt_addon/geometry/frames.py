"""A transform as a prim can hold it: a place, a turn and three positive sizes."""

from typing import NamedTuple

import numpy as np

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

    def flipped(self, signs: np.ndarray) -> "Frame":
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


def applied_transform(built: np.ndarray, now: np.ndarray) -> np.ndarray | None:
    """(3, 4): the transform that moved all the points `built` (V, 3), as Apply Scale and Set Origin do."""
    if built.shape != now.shape or np.allclose(built, now, 0, 1e-6):
        return None
    built = np.column_stack([built, np.ones(len(built))]).astype(float)
    matrix = np.linalg.lstsq(built, now, rcond=None)[0]
    fits = np.allclose(built @ matrix, now, 1e-6, 1e-5 * np.ptp(now, axis=0).max())
    return matrix.T if fits and np.linalg.matrix_rank(matrix[:3]) == 3 else None


def same_points(first: np.ndarray, second: np.ndarray) -> bool:
    def cells(points: np.ndarray) -> np.ndarray:
        return np.unique(np.rint(points * 997.3), axis=0)  # round values miss the walls of these cells

    return np.array_equal(cells(first), cells(second))
