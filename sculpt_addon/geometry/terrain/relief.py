"""Plain colours for a ground, by its height and its slope."""

import math

import numpy as np

from . import filters
from .voids import fill_voids, value_range

LARGEST_SIDE = 1025
_BY_HEIGHT = {
    0: (74, 110, 62),
    0.3: (112, 134, 74),
    0.6: (156, 144, 96),
    0.85: (176, 160, 134),
    1: (216, 210, 198),
}
_ROCK = (112, 104, 98)
_ROCKY = (0.45, 1.0)  # the rise over the run at which rock starts to show, and at which it is bare
_BAND = 48  # rows, which stay in the processor's cache
_LEVELS, _SLOPES = 256, 32
USUAL_COLOR = _BY_HEIGHT[0.3]


def relief_colors(
    values: np.ndarray, extent: tuple[float, float], z_scale: float, span: tuple[float, float] | None = None
) -> np.ndarray:
    """A picture (rows, columns, 3) of sRGB bytes to lay over the whole ground. A large one is sampled.

    `span` is the lowest and highest value, of all the grounds that must match.
    """
    step = -(-(max(values.shape) - 1) // (LARGEST_SIDE - 1))
    rows, columns = (np.rint(filters.evenly(step, count)).astype(np.intp) for count in values.shape)
    heights = values.take(rows, axis=0).take(columns, axis=1) if step > 1 else values
    low, high = value_range(heights)
    heights = fill_voids(heights) if low <= high else np.zeros_like(heights)
    low, high = span or (low, high)
    per_level = (high - low) / (_LEVELS - 1) if high - low > 1e-30 else math.inf
    runs = [length / (count - 1) / z_scale for length, count in zip(extent[::-1], heights.shape, strict=True)]
    palette, colors = _palette(), np.empty((*heights.shape, 3), np.uint8)
    for row in range(0, len(heights), _BAND):
        before = min(row, 1)
        band = heights[row - before : row + _BAND + 1]
        with np.errstate(over="ignore", invalid="ignore"):
            north, east = np.gradient(band, *map(np.float32, runs))
            rocky = (np.sqrt(north * north + east * east) - _ROCKY[0]) * (
                (_SLOPES - 1) / (_ROCKY[1] - _ROCKY[0])
            )
            levels = np.fmax((band - np.float32(low)) / np.float32(per_level), 0).astype(np.uint16)
        numbers = levels * _SLOPES + np.fmin(np.fmax(rocky, 0), _SLOPES - 1).astype(np.uint16)
        palette.take(numbers[before : before + _BAND], axis=0, out=colors[row : row + _BAND], mode="clip")
    return colors


def _palette() -> np.ndarray:
    shares = np.linspace(0, 1, _LEVELS)
    channels = zip(*_BY_HEIGHT.values(), strict=True)
    ground = np.transpose([np.interp(shares, list(_BY_HEIGHT), channel) for channel in channels])[:, None]
    rocky = np.linspace(0, 1, _SLOPES)[:, None]
    return np.rint(ground + (_ROCK - ground) * rocky).astype(np.uint8).reshape(-1, 3)
