"""What a GeoTIFF's tags say about its samples and the ground that they cover."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...errors import FileError
from .globe import EARTH_RADIUS, degree_lengths, mercator_shrink

Tags = Mapping[int, Any]

_PIXEL_SCALE, _TIE_POINT, _TRANSFORMATION, _KEYS, _DOUBLES = 33550, 33922, 34264, 34735, 34736
_METADATA, _NO_DATA = 42112, 42113
_MODEL, _RADIUS, _PROJECTION, _LINEAR_UNITS, _VERTICAL_UNITS = 1024, 2057, 3072, 3076, 4099
_GEOGRAPHIC = 2
_WEB_MERCATOR = {3857, 3785, 900913}
_UNITS = {9002: 0.3048, 9003: 1200 / 3937, 9036: 1000.0}
_UNIT_NAMES = {"ft": 0.3048, "foot": 0.3048, "feet": 0.3048, "us survey foot": 1200 / 3937}


def is_placed(tags: Tags) -> bool:
    return any(tag in tags for tag in (_PIXEL_SCALE, _TRANSFORMATION, _KEYS))


def mark_no_data(values: np.ndarray, tags: Tags) -> None:
    """Make the tagged no-data value NaN."""
    marker = _number(tags.get(_NO_DATA))
    if marker is not None:
        with np.errstate(over="ignore"):
            values[values == np.float32(marker)] = np.nan


def to_metres(values: np.ndarray, tags: Tags) -> None:
    """Apply GDAL's scale and offset, and the vertical unit."""
    items = dict(
        re.findall(r'role="(scale|offset|unittype)"[^>]*>([^<]*)<', str(tags.get(_METADATA, "")))[::-1]
    )
    unit = _UNITS.get(int(_keys(tags).get(_VERTICAL_UNITS, 0)))
    unit = unit or _UNIT_NAMES.get(items.get("unittype", "").strip().lower(), 1)
    scale, offset = _number(items.get("scale")) or 1, _number(items.get("offset")) or 0
    if (scale, offset, unit) != (1, 0, 1):
        values[:] = (values.astype(np.float64) * scale + offset) * unit


def signed_cell(tags: Tags, rows: int) -> tuple[float, float] | None:
    """The metres from one column to the next eastward, and from one row to the next southward."""
    if len(matrix := _numbers(tags, _TRANSFORMATION)) == 16:
        east = math.copysign(math.hypot(matrix[0], matrix[4]), matrix[0])
        south, top = -math.copysign(math.hypot(matrix[1], matrix[5]), matrix[5]), matrix[7]
    elif len(scale := _numbers(tags, _PIXEL_SCALE)) >= 2:
        east, south = scale[:2]
        tie = _numbers(tags, _TIE_POINT)
        top = tie[4] + tie[1] * south if len(tie) >= 6 else 0
    else:
        return None
    if not (east and south):
        return None
    keys, middle = _keys(tags), top - south * rows / 2
    if keys.get(_MODEL) == _GEOGRAPHIC or (_MODEL not in keys and abs(east) < 0.01 and abs(top) <= 90):
        units = degree_lengths(middle, keys.get(_RADIUS) or EARTH_RADIUS)
    elif keys.get(_PROJECTION) in _WEB_MERCATOR:
        units = (mercator_shrink(middle),) * 2
    else:
        units = (_UNITS.get(int(keys.get(_LINEAR_UNITS, 0)), 1),) * 2
    return east * units[0], south * units[1]


def _keys(tags: Tags) -> dict[int, float]:
    """The GeoKeys that are numbers."""
    directory, doubles = _numbers(tags, _KEYS), _numbers(tags, _DOUBLES)
    keys = {}
    for at in range(4, len(directory) - 3, 4):
        key, place, _, value = map(int, directory[at : at + 4])
        if place == 0:
            keys[key] = float(value)
        elif place == _DOUBLES and 0 <= value < len(doubles):
            keys[key] = doubles[value]
    return keys


def _numbers(tags: Tags, tag: int) -> list[float]:
    value = tags.get(tag, ())
    numbers = list(value) if isinstance(value, tuple) else [value]
    if not all(isinstance(number, int | float) and math.isfinite(number) for number in numbers):
        raise FileError("its GeoTIFF tags are damaged. Save or fetch it again")
    return numbers


def _number(text: object) -> float | None:
    try:
        return float(str(text).strip("\0 "))
    except ValueError:
        return None
