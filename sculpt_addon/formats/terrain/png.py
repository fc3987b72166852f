"""Sixteen-bit PNG files that say which heights black and white stand for."""

import math
from collections.abc import Mapping
from typing import NamedTuple

MEASURES_KEY = "Primwright heights"


class Measures(NamedTuple):
    """In metres."""

    black: float
    white: float
    east: float  # between samples
    north: float


def read_measures(text: Mapping) -> Measures | None:
    try:
        measures = Measures(*map(float, text.get(MEASURES_KEY, "").split()))
    except (TypeError, ValueError):
        return None
    return measures if all(map(math.isfinite, measures)) and min(measures[2:]) > 0 else None
