"""Base shapes, one metre across."""

import numpy as np

from ..grid import Grid
from ..sculpt_map import SculptMap
from .lathe import lathe, lathe_profile
from .maps import whole_map
from .spacing import Axis


def base_shape(
    shape: str, size: tuple[int, int], thickness: float = 0.25, caps: bool = False, crisp: bool = True
) -> SculptMap:
    """`thickness` is the diameter of a torus's tube, and `caps` closes a cylinder."""
    if shape == "PLANE":
        return _plane(Grid(*size))
    if shape == "CUBE":
        wall = np.array([[np.sqrt(0.5), -0.5], [np.sqrt(0.5), 0.5]])
        return lathe(lathe_profile(wall, closed=False, caps=True), size, 4, crisp)
    profiles = {
        "SPHERE": _arc(-0.25, 0.25),
        "HEMISPHERE": np.vstack([[0, 0], _arc(0, 0.25)]),
        "CYLINDER": np.array([[0.5, -0.5], [0.5, 0.5]]),
        "TORUS": _arc(-0.5, 0.5) * thickness + [(1 - thickness) / 2, 0],
    }
    return lathe(lathe_profile(profiles[shape], shape == "TORUS", caps), size, crisp=crisp)


def _arc(start: float, end: float) -> np.ndarray:
    """Radii and heights on a circle one metre across, between two angles given in turns."""
    angles = 2 * np.pi * np.linspace(start, end, 2049)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1) / 2


def _plane(grid: Grid) -> SculptMap:
    up, across = (axis.between(np.linspace(-0.5, 0.5, axis.cells + 1)) for axis in Axis.both(grid))
    x, y = np.meshgrid(across, up)
    return whole_map(np.dstack([x, y, np.zeros_like(x)]), grid)
