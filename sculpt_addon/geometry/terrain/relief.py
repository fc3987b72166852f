"""Plain colours for a ground, by its height and its slope."""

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
    heights = values[rows][:, columns] if step > 1 else values
    if np.isnan(heights).all():
        heights = np.zeros_like(heights)
    heights = fill_voids(heights)
    low, high = span or value_range(heights)
    relief = high - low
    levels = (
        ((heights - low) * np.float32((_LEVELS - 1) / relief if relief > 1e-30 else 0))
        .clip(0)
        .astype(np.uint16)
    )
    runs = (length / (count - 1) / z_scale for length, count in zip(extent[::-1], heights.shape, strict=True))
    north, east = np.gradient(heights, *map(np.float32, runs))
    with np.errstate(over="ignore"):
        rocky = (np.sqrt(north * north + east * east) - _ROCKY[0]) * ((_SLOPES - 1) / (_ROCKY[1] - _ROCKY[0]))
    return _palette().take(levels * _SLOPES + rocky.clip(0, _SLOPES - 1).astype(np.uint16), axis=0)


def _palette() -> np.ndarray:
    shares = np.linspace(0, 1, _LEVELS)
    channels = zip(*_BY_HEIGHT.values(), strict=True)
    ground = np.transpose([np.interp(shares, list(_BY_HEIGHT), channel) for channel in channels])[:, None]
    rocky = np.linspace(0, 1, _SLOPES)[:, None]
    return np.rint(ground + (_ROCK - ground) * rocky).astype(np.uint8).reshape(-1, 3)
