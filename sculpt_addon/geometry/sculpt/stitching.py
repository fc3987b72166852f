"""Telling how a grid of points is stitched."""

import numpy as np

from .grid import Grid, as_planes

_NOISE = 3  # bytes by which lossy compression scatters one point
_POLE_SHARE = 0.3  # an end ring this much smaller than the average ring is taken for a pole
_GAP_SHARE = 0.6  # of the other walls: a triangle's third is 0.5, and the gap of a folded sheet is 0.7


def guess_stitching(pixels: np.ndarray) -> str:
    """From a map's pixels (H, W, 3), which may have been compressed. In doubt, SPHERE."""
    points = as_planes(Grid(pixels.shape[1], pixels.shape[0]).read(pixels))
    columns = points.shape[2]
    radii = _lengths(points - points.sum(axis=2, keepdims=True) / columns).sum(axis=1) / columns
    # Blur mixes a pole with the ring next to it, so an end that is closing fast counts too.
    ends, neighbours = radii[[0, -1]], radii[[1, -2]]
    has_poles = (ends <= _NOISE + np.maximum(_POLE_SHARE * radii.mean(), neighbours / 2)).all()
    sides = points.swapaxes(1, 2)
    if not (_closes(sides, steps=3 if has_poles else 1.5) or _lacks_one_wall(sides)):
        return "PLANE"
    if has_poles:
        return "SPHERE"
    return "TORUS" if _closes(points, steps=1.5) else "CYLINDER"


def _closes(lines: np.ndarray, steps: float) -> bool:
    """Whether the last of `lines` (3, N, M) is within so many ordinary steps of the first."""
    gap, ordinary = _lengths(lines[:, 0] - lines[:, -1]), _lengths(lines[:, 1:] - lines[:, :-1])
    return gap.sum() / gap.size <= _NOISE + steps * ordinary.sum() / ordinary.size


def _lacks_one_wall(lines: np.ndarray) -> bool:
    """Whether `lines` (3, N, M) mostly repeat a polygon's corners, and the gap is one more of its walls."""
    gap = _lengths(lines[:, 0] - lines[:, -1]).mean()
    steps = _lengths(lines[:, 1:] - lines[:, :-1]).mean(axis=1)
    walls = steps[steps > _NOISE]
    if not 0 < len(walls) < len(steps) / 2:
        return False
    return bool(gap <= _NOISE + 1.5 * walls.max() and gap < _GAP_SHARE * walls.sum())


def closures(points: np.ndarray, tolerance: float) -> tuple[bool, bool, bool]:
    """For exact `points` (R, C, 3): whether the sides meet, the ends meet, and both ends are poles."""
    gaps = points[:, 0] - points[:, -1], points[0] - points[-1], points[[0, -1]] - points[[0, -1], :1]
    across, up, poles = (bool(np.linalg.norm(gap, axis=-1).max() <= tolerance) for gap in gaps)
    return across, up, poles


def stitching_for(across: bool, up: bool, poles: bool) -> str:
    """The stitching that joins what `closures` found joined."""
    if not across:
        return "PLANE"
    return "SPHERE" if poles else "TORUS" if up else "CYLINDER"


def _lengths(vectors: np.ndarray) -> np.ndarray:
    """Of vectors (3, ...)."""
    return np.sqrt(np.einsum("i...,i...", vectors, vectors))
