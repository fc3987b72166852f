"""Rotations in 64 bits. Blender's own conversions have 32, and are rough at quarter turns."""

from typing import Any

import numpy as np

_LOCKED = 2e-6  # the cosine of the turn about Y below which stored rotations cannot tell X from Z


def turns(axis: int, angles: np.ndarray) -> np.ndarray:
    """(..., 3, 3) rotations about X, Y or Z."""
    matrices = np.zeros((*angles.shape, 3, 3))
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrices[..., axis, axis] = 1
    matrices[..., first, first] = matrices[..., second, second] = np.cos(angles)
    matrices[..., second, first] = np.sin(angles)
    matrices[..., first, second] = -matrices[..., second, first]
    return matrices


def from_quaternions(rotations: Any) -> np.ndarray:
    """(N, 3, 3) of unit quaternions (N, 4) as x, y, z, w, by Rodrigues' formula."""
    quaternions = np.array(rotations).reshape(-1, 4)
    cross = np.cross(np.eye(3), quaternions[:, None, :3])
    return np.eye(3) + 2 * quaternions[:, 3, None, None] * cross + 2 * cross @ cross


def euler_angles(matrices: np.ndarray) -> np.ndarray:
    """(..., 3) Blender's angles, about X, then Y, then Z, of rotations (..., 3, 3)."""
    level = np.hypot(matrices[..., 0, 0], matrices[..., 1, 0])
    z = np.where(level > _LOCKED, np.arctan2(matrices[..., 1, 0], matrices[..., 0, 0]), 0)
    rest = turns(2, -z) @ matrices  # finding X after Z is undone keeps them consistent in gimbal lock
    x = np.arctan2(-rest[..., 1, 2], rest[..., 1, 1])
    return np.stack([x, np.arctan2(-matrices[..., 2, 0], level), z], axis=-1) + 0.0  # with no -0


def whole_turn(velocity: Any) -> tuple[np.ndarray, np.ndarray]:
    """Times (5,) and quaternions (5, 4) at the quarters of a turn, for `velocity` in radians a second."""
    angles, rate = np.linspace(0, 2 * np.pi, 5), np.linalg.norm(velocity)
    return angles / rate, np.column_stack([np.outer(np.sin(angles / 2), velocity) / rate, np.cos(angles / 2)])
