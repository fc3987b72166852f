"""How large and how tall a terrain is made, where the user leaves it open."""

from typing import NamedTuple

import numpy as np

from ...errors import ShapeError
from .voids import value_range

PICTURE_SIZE = 10.0  # fills Blender's opening view
_RELIEF = 0.2  # of the longer side: hills that read as hills
_FAINT = 0.25  # a picture that spans less than this is stretched; the others share one scale, as tiles must
_LARGEST = 1e12


class Proportions(NamedTuple):
    extent: tuple[float, float]  # from the first sample to the last, east and north
    z_scale: float


def choose_proportions(
    values: np.ndarray, in_metres: bool, cell: tuple[float, float] | None, size: float = 0, z_scale: float = 0
) -> Proportions:
    """A `size` or `z_scale` of 0 is chosen: true to the ground where that is known, else to look right."""
    rows, columns = values.shape
    east, north = cell or (1, 1)
    width, depth = (columns - 1) * east, (rows - 1) * north
    longer = max(width, depth)
    low, high = value_range(values)
    relief = high - low
    if cell or (in_metres and relief == 0):
        natural = longer
    else:
        natural = _rounded(relief / _RELIEF) if in_metres else PICTURE_SIZE
    size = size or natural
    span = relief if 0 < relief < _FAINT or relief > 1 else 1
    z_scale = z_scale or (size / natural if in_metres else _rounded(size * _RELIEF / span))
    extent = width / longer * size, depth / longer * size
    if max(size, z_scale * max(-low, high)) > _LARGEST or min(*extent, z_scale) < 1 / _LARGEST:
        raise ShapeError("it would be too large or too small for a mesh. Set Size and Vertical Scale")
    return Proportions(extent, z_scale)


def inverted(values: np.ndarray, in_metres: bool) -> np.ndarray:
    """White becomes black. Heights in metres are turned over within their own range."""
    return np.float32(sum(value_range(values)) if in_metres else 1) - values


def _rounded(number: float) -> float:
    return float(f"{number:.2g}")
