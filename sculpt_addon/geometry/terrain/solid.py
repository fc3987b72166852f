"""Closing a terrain with walls and a floor, for printing."""

import numpy as np

from ..surface import Surface


def with_base(top: Surface, thickness: float) -> Surface:
    """`top`, which covers a rectangle, as a watertight block, `thickness` thick at its thinnest."""
    low, high = top.positions.min(axis=0), top.positions.max(axis=0)
    plan = top.positions[:, :2]
    rim = np.flatnonzero(((plan == low[:2]) | (plan == high[:2])).any(axis=1))
    middle = (low.astype(np.float64) + high) / 2
    east, north = ((plan[rim] - middle[:2]) / (high - low)[:2]).T
    rim = rim[np.argsort(np.arctan2(north, east))]
    floor = np.vstack([top.positions[rim], middle]).astype(np.float32)
    floor[:, 2] = min(low[2] - np.float32(thickness), np.nextafter(low[2], np.float32(-np.inf)))
    feet = len(plan) + np.arange(len(rim))
    walls = np.stack([rim, feet, np.roll(feet, -1), np.roll(rim, -1)], axis=1)
    fan = np.stack([np.roll(feet, -1), feet, np.full_like(feet, feet[-1] + 1)], axis=1)
    sizes = np.repeat([4, 3], len(rim))
    corners = np.concatenate([top.corners, walls.reshape(-1), fan.reshape(-1)], dtype=np.int32)
    starts = np.concatenate([top.face_starts, len(top.corners) + np.cumsum(sizes) - sizes], dtype=np.int32)
    sharp = np.zeros(len(corners), bool)
    sharp[len(top.corners) : len(top.corners) + walls.size] = True
    return Surface(np.vstack([top.positions, floor]), corners, starts, sharp=sharp)
