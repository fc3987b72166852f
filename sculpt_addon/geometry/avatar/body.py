"""A plain body on the default skeleton, and the frames of its attachment points, in the axes of `points`."""

from functools import cache

import numpy as np

from ..frames import transform
from ..rotations import turns
from ..vectors import area_vectors, unit
from .points import Point

_ROUND = 28
_SMOOTHINGS = 2

# Each limb is a stack of ellipses: how far along it, its middle on the two other axes, and its two radii.
_TRUNK = (  # up Z, to the crown
    (0.895, -0.010, 0, 0.000, 0.000),
    (0.900, -0.010, 0, 0.080, 0.110),
    (0.960, -0.020, 0, 0.122, 0.176),
    (1.040, -0.020, 0, 0.124, 0.172),
    (1.120, 0.000, 0, 0.105, 0.156),
    (1.210, 0.035, 0, 0.083, 0.124),
    (1.300, 0.030, 0, 0.098, 0.132),
    (1.390, 0.028, 0, 0.126, 0.155),
    (1.470, 0.000, 0, 0.112, 0.165),
    (1.550, -0.025, 0, 0.072, 0.175),
    (1.590, -0.025, 0, 0.055, 0.075),
    (1.615, -0.022, 0, 0.047, 0.047),
    (1.750, -0.012, 0, 0.052, 0.050),
    (1.755, -0.012, 0, 0.000, 0.000),
)
_HEAD = (
    (1.640, 0.055, 0, 0.000, 0.000),
    (1.642, 0.050, 0, 0.045, 0.035),
    (1.690, 0.015, 0, 0.092, 0.070),
    (1.770, 0.000, 0, 0.112, 0.090),
    (1.840, -0.003, 0, 0.096, 0.078),
    (1.874, -0.005, 0, 0.045, 0.038),
    (1.875, -0.005, 0, 0.000, 0.000),
)
_LEG = (
    (0.020, 0.004, 0.082, 0.000, 0.000),
    (0.025, 0.004, 0.082, 0.042, 0.036),
    (0.130, 0.006, 0.082, 0.036, 0.032),
    (0.380, 0.000, 0.081, 0.066, 0.062),
    (0.520, 0.027, 0.078, 0.052, 0.047),
    (0.700, 0.022, 0.085, 0.074, 0.068),
    (0.880, 0.005, 0.090, 0.096, 0.084),
    (1.030, -0.005, 0.085, 0.090, 0.080),
    (1.035, -0.005, 0.085, 0.000, 0.000),
)
_ARM = (  # out along Y; then Z and X
    (0.100, 1.525, -0.028, 0.000, 0.000),
    (0.105, 1.525, -0.028, 0.060, 0.060),
    (0.200, 1.530, -0.025, 0.060, 0.060),
    (0.300, 1.524, -0.032, 0.046, 0.048),
    (0.412, 1.521, -0.036, 0.038, 0.038),
    (0.480, 1.521, -0.034, 0.042, 0.042),
    (0.617, 1.521, -0.033, 0.021, 0.027),
    (0.690, 1.524, -0.028, 0.021, 0.052),
    (0.835, 1.516, -0.030, 0.009, 0.040),
    (0.840, 1.516, -0.030, 0.000, 0.000),
)
_FOOT = (  # forward along X; then Y and Z
    (-0.050, 0.082, 0.035, 0.000, 0.000),
    (-0.045, 0.082, 0.036, 0.034, 0.036),
    (0.030, 0.082, 0.046, 0.040, 0.046),
    (0.140, 0.082, 0.024, 0.050, 0.024),
    (0.218, 0.082, 0.013, 0.038, 0.013),
    (0.222, 0.082, 0.013, 0.000, 0.000),
)


def point_frame(point: Point) -> np.ndarray:
    """(4, 4) of a point on the body."""
    x, y, z = (turns(axis, np.radians(angle)) for axis, angle in enumerate(np.array(point.degrees, float)))
    return transform(x @ y @ z, np.array(point.position))


@cache
def body() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Positions (V, 3), normals (V, 3) and triangles (T, 3)."""
    limbs = [_limb(_TRUNK, 2), _limb(_HEAD, 2)]
    for left in _limb(_LEG, 2), _limb(_ARM, 1), _limb(_FOOT, 0):
        limbs += [left, left[:, ::-1] * (1, -1, 1)]
    positions = np.concatenate([limb.reshape(-1, 3) for limb in limbs])
    starts = np.cumsum([0, *(limb.size // 3 for limb in limbs[:-1])])
    triangles = np.concatenate([_skin(len(limb)) + start for limb, start in zip(limbs, starts, strict=True)])
    normals = np.zeros_like(positions)
    np.add.at(normals, triangles, area_vectors(positions[triangles])[:, None])
    return positions, unit(normals), triangles


def _limb(table: tuple[tuple[float, ...], ...], axis: int) -> np.ndarray:
    """(R, _ROUND, 3) rings along `axis`, with the table's corners cut by Chaikin's rule."""
    rows = np.array(table)
    for _ in range(_SMOOTHINGS):
        cuts = np.stack([3 * rows[:-1] + rows[1:], rows[:-1] + 3 * rows[1:]], axis=1).reshape(-1, 5) / 4
        rows = np.concatenate([rows[:1], cuts, rows[-1:]])
    along, first, second, first_radius, second_radius = rows.T[..., None]
    angles = np.arange(_ROUND) * (2 * np.pi / _ROUND)
    columns = (
        along + 0 * angles,
        first + first_radius * np.cos(angles),
        second + second_radius * np.sin(angles),
    )
    return np.roll(np.stack(columns, axis=2), axis, axis=2)


def _skin(rings: int) -> np.ndarray:
    grid = np.arange(rings * _ROUND).reshape(rings, _ROUND)
    on = np.roll(grid, -1, axis=1)
    return np.stack([grid[:-1], on[:-1], on[1:], grid[:-1], on[1:], grid[1:]], axis=2).reshape(-1, 3)
