"""A mesh through which a bake looks at chosen points: one loose triangle for each pixel."""

from math import isqrt

import numpy as np

from ..surface import Surface
from ..vectors import unit

_CORNERS = np.array([(-0.4, -0.3), (0.4, -0.3), (0, 0.4)])  # from the middle of a pixel, and inside it


def probes(points: np.ndarray, normals: np.ndarray, size: float) -> tuple[Surface, int]:
    """With the side of the square picture that its UVs are for.

    Pixel n, counted along the rows from the bottom, lies at `points[n]` and faces along `normals[n]`.
    """
    side = isqrt(len(points) - 1) + 1
    across = unit(np.cross(np.eye(3)[np.abs(normals).argmin(axis=1)], normals))
    axes = np.stack([across, np.cross(normals, across)], axis=1)
    positions = points[:, None] + size * _CORNERS @ axes
    middles = np.stack(np.divmod(np.arange(len(points)), side)[::-1], axis=1) + 0.5
    corners = np.arange(3 * len(points), dtype=np.int32).reshape(-1, 3)
    surface = Surface.from_faces(
        positions.reshape(-1, 3),
        corners,
        uvs=((middles[:, None] + _CORNERS) / side).reshape(-1, 2),
        edges=np.stack([corners, np.roll(corners, -1, axis=1)], axis=2).reshape(-1, 2),
        corner_edges=corners.reshape(-1),
    )
    return surface, side
