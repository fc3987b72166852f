"""Transforms as prims can hold them: a place, a turn and three positive sizes."""

from typing import NamedTuple

import numpy as np

_MOST_SHEAR = 1e-3


class Frames(NamedTuple):
    positions: np.ndarray  # (N, 3)
    axes: np.ndarray  # (N, 3, 3), unit columns; left-handed where mirrored
    sizes: np.ndarray  # (N, 3)

    @classmethod
    def of(cls, matrices: np.ndarray) -> "Frames":
        """Of transforms (N, 4, 4). Those that are not `are_real` get meaningless axes."""
        sizes = np.linalg.norm(matrices[:, :3, :3], axis=1)
        with np.errstate(all="ignore"):
            return cls(matrices[:, :3, 3], np.nan_to_num(matrices[:, :3, :3] / sizes[:, None]), sizes)

    @property
    def are_real(self) -> np.ndarray:
        return (np.isfinite(self.positions) & np.isfinite(self.sizes) & (self.sizes > 0)).all(axis=1)

    @property
    def are_mirrored(self) -> np.ndarray:
        return np.linalg.det(self.axes) < 0

    @property
    def are_sheared(self) -> np.ndarray:
        return np.abs(self.axes.swapaxes(1, 2) @ self.axes - np.eye(3)).max(axis=(1, 2)) > _MOST_SHEAR

    def squared(self) -> "Frames":
        """With the nearest axes that stand at right angles."""
        left, _, right = np.linalg.svd(self.axes)
        return self._replace(axes=left @ right)

    def within(self, roots: np.ndarray) -> "Frames":
        """Each measured from the frame that `roots` (N,) numbers for it."""
        back = self.axes[roots].swapaxes(1, 2)
        offsets = np.einsum("nij,nj->ni", back, self.positions - self.positions[roots])
        return Frames(offsets, back @ self.axes, self.sizes)


def transform(linear: np.ndarray, shift: np.ndarray | float = 0) -> np.ndarray:
    """(4, 4) of a (3, 3) and a (3,)."""
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = linear, shift
    return matrix


def fitted_transforms(built: np.ndarray, now: np.ndarray) -> np.ndarray | None:
    """(N, 4, 4) if the points `now` are N moved copies of `built` (V, 3), one after another.

    Apply Scale and Set Origin leave one such copy.
    """
    if not len(built) or len(now) % len(built) or not np.isfinite(now).all():
        return None
    copies = now.reshape(-1, *built.shape).astype(float)
    built = np.column_stack([built, np.ones(len(built))]).astype(float)
    fits = np.linalg.pinv(built) @ copies
    slack = 1e-5 * np.ptp(copies, axis=1).max(initial=0) + 1e-6 * np.abs(copies).max(initial=0)
    if (np.abs(built @ fits - copies) > slack).any() or (np.abs(np.linalg.det(fits[:, :3])) < 1e-15).any():
        return None
    return np.concatenate([fits.swapaxes(1, 2), np.tile(np.eye(4)[3], (len(fits), 1, 1))], axis=1)


def quaternions(turns: np.ndarray) -> np.ndarray:
    """(N, 4) x, y, z and w, with w not negative, of rotations (N, 3, 3)."""
    trace = np.trace(turns, axis1=1, axis2=2)
    # Four times the quaternion's product with itself, whose largest row is the most exact.
    products = np.empty((len(turns), 4, 4))
    products[:, :3, :3] = turns + turns.swapaxes(1, 2) + (1 - trace)[:, None, None] * np.eye(3)
    products[:, 3, :3] = products[:, :3, 3] = (turns - turns.swapaxes(1, 2))[:, (2, 0, 1), (1, 2, 0)]
    products[:, 3, 3] = 1 + trace
    rows = products[np.arange(len(turns)), products.diagonal(axis1=1, axis2=2).argmax(axis=1)]
    return rows / np.linalg.norm(rows, axis=1, keepdims=True) * np.where(rows[:, 3:] < 0, -1, 1) + 0.0
