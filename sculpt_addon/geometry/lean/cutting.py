"""Cutting triangles with a plane."""

import numpy as np

from ..vectors import area_vectors, unit
from .triangles import Triangles


def cut(mesh: Triangles, normal: np.ndarray, offset: float, slack: float) -> tuple[Triangles, Triangles]:
    """What lies behind the plane, and what lies before it. A triangle in it goes with what it covers."""
    heights = mesh.positions @ normal - offset
    heights[np.abs(heights) <= slack] = 0
    is_behind, is_before = (heights < 0).any(axis=1), (heights > 0).any(axis=1)
    is_level = ~(is_behind | is_before)
    is_behind[is_level] = area_vectors(mesh.positions[is_level]) @ normal > 0
    is_before[is_level] = ~is_behind[is_level]
    crossed, heights = mesh[is_behind & is_before], heights[is_behind & is_before]

    # The first corner is then alone on its side.
    is_tip_before = (heights > 0).sum(axis=1) == 1
    order = (
        np.where(is_tip_before, heights.argmax(axis=1), heights.argmin(axis=1))[:, None] + np.arange(3)
    ) % 3
    heights = np.take_along_axis(heights, order, axis=1)
    values = np.concatenate([crossed.positions, crossed.normals, crossed.uvs], axis=2)
    a, b, c = np.take_along_axis(values, order[..., None], axis=1).swapaxes(0, 1)
    shares = heights[:, :1] / (heights[:, :1] - heights[:, 1:])
    ab, ac = a + shares[:, :1] * (b - a), a + shares[:, 1:] * (c - a)
    values = np.concatenate([np.stack(each, axis=1) for each in ((a, ab, ac), (ab, b, c), (ab, c, ac))])
    looks, pieces = np.tile(crossed.looks, 3), np.tile(crossed.pieces, 3)
    scraps = Triangles(values[..., :3], unit(values[..., 3:6]), values[..., 6:], looks, pieces)
    sides, has_area = np.concatenate([is_tip_before, ~is_tip_before, ~is_tip_before]), scraps.areas > slack**2
    return (
        Triangles.joined([mesh[~is_before], scraps[has_area & ~sides]]),
        Triangles.joined([mesh[~is_behind], scraps[has_area & sides]]),
    )
