"""Carrying a texture on from one flat face to another, as wallpaper goes round a corner."""

from typing import NamedTuple

import numpy as np

_FLATNESS = 1e-3  # of a face's width
_PARALLEL = 0.02  # radians


class Sheet(NamedTuple):
    """A flat face in the world."""

    points: np.ndarray  # (N, 3)
    normal: np.ndarray  # (3,)

    @classmethod
    def of(cls, points: np.ndarray, normals: np.ndarray) -> "Sheet | None":
        """None if the corners `points` (N, 3) do not lie in one plane, or cover no area."""
        if len(points) < 3:
            return None
        _, spreads, axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        if spreads[2] > _FLATNESS * spreads[0] or spreads[1] <= 1e-9:
            return None
        return cls(points, axes[2] * np.copysign(1, normals.sum(axis=0) @ axes[2]))


def carried_uvs(first: Sheet, uvs: np.ndarray, other: Sheet) -> np.ndarray:
    """(N, 2) for the points of `other`, from the `uvs` at those of `first`."""
    middle = first.points.mean(axis=0)
    slopes = np.linalg.lstsq(first.points - middle, uvs - uvs.mean(axis=0), rcond=1e-4)[0]  # (3, 2)
    return uvs.mean(axis=0) + (_unfolded(first, other, slopes[:, 1]) - middle) @ slopes


def _unfolded(first: Sheet, other: Sheet, up: np.ndarray) -> np.ndarray:
    """The other's points, turned to face as the first does about the line in which the two planes meet."""
    hinge, cosine = np.cross(other.normal, first.normal), other.normal @ first.normal
    sine, pivot = float(np.linalg.norm(hinge)), other.points.mean(axis=0)
    if sine > _PARALLEL:
        heights = first.normal @ first.points[0], other.normal @ pivot, hinge @ pivot
        pivot = np.linalg.solve([first.normal, other.normal, hinge], heights)
    elif cosine > 0:
        return other.points
    else:  # the back of a wall, on which the picture stays upright and at its height
        hinge, sine, cosine = up if up.any() else other.points[0] - pivot, 0.0, -1.0
    axis, offsets = hinge / np.linalg.norm(hinge), other.points - pivot
    along = np.outer(offsets @ axis, axis)
    return pivot + along + cosine * (offsets - along) + sine * np.cross(axis, offsets)
