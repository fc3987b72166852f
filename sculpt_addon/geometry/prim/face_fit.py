"""The repeats, offset and rotation with which a prim's face comes nearest to given UVs."""

import math
from typing import NamedTuple

import numpy as np

_OFFSET_STEP, _ROTATION_STEP = 1 / 32767, math.tau / 32768  # as stored in-world


class FaceFit(NamedTuple):
    repeats: np.ndarray  # (F, 2)
    offsets: np.ndarray  # (F, 2)
    rotations: np.ndarray  # (F,)
    errors: np.ndarray  # (L,) how far each corner then is from its target, in picture widths


def fit_faces(
    start: np.ndarray, target: np.ndarray, faces: np.ndarray, weights: np.ndarray, count: int
) -> FaceFit:
    """Least squares for `count` faces at once.

    Each of L corners has the mapping's UV `start` (L, 2), its `target` (L, 2), a face and a weight.
    """
    totals = np.maximum(np.bincount(faces, weights, count), 1e-30)

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(faces, values * weights, count) / totals

    means = [mean(values) for values in (*(start.T - 0.5), *(target.T - 0.5))]
    x, y, u, v = (
        values - 0.5 - middle[faces] for values, middle in zip((*start.T, *target.T), means, strict=True)
    )
    xx, xy, yy, xu, yu, xv, yv = map(mean, (x * x, x * y, y * y, x * u, y * u, x * v, y * v))

    # The viewer rotates and then scales, so u and v must grow in directions at right angles. Try the
    # direction in which each really grows, the one between, and the diagonal, which suits a thin edge.
    along_u = np.arctan2(xx * yu - xy * xu, yy * xu - xy * yu)
    along_v = np.arctan2(xx * yv - xy * xv, yy * xv - xy * yv) - math.pi / 2
    between = np.angle(np.exp(2j * along_u) + np.exp(2j * along_v)) / 2
    angles = np.stack([along_u, along_v, between, np.full(count, math.pi / 4)])
    angles = np.round(angles / _ROTATION_STEP) * _ROTATION_STEP
    cos, sin = np.cos(angles), np.sin(angles)
    shared = np.stack([cos * xu + sin * yu, cos * yv - sin * xv])
    spread = cos * cos * xx + 2 * cos * sin * xy + sin * sin * yy
    slopes = shared / (np.stack([spread, xx + yy - spread]) + 1e-14)
    best = np.argmax((slopes * shared).sum(axis=0), axis=0), np.arange(count)

    cos, sin, repeats = cos[best], sin[best], slopes[:, *best]
    offsets = means[2:] - repeats * [cos * means[0] + sin * means[1], cos * means[1] - sin * means[0]]
    stored = np.round(offsets / _OFFSET_STEP) * _OFFSET_STEP
    misses = (repeats[:, faces] * [cos[faces] * x + sin[faces] * y, cos[faces] * y - sin[faces] * x]) - [u, v]
    errors = np.hypot(*(misses + (stored - offsets)[:, faces]))
    stored -= np.where(np.abs(stored) > 1, np.round(stored), 0)  # a picture tiles, and offsets end at 1
    return FaceFit(repeats.T, stored.T, angles[best], errors)
