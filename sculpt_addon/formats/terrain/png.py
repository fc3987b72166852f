"""Sixteen-bit PNG files that say which heights black and white stand for."""

import io
import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from PIL import Image, PngImagePlugin

_KEY = "Primwright heights"
WHITE = 65535


class Measures(NamedTuple):
    """In metres."""

    black: float
    white: float
    east: float  # between samples
    north: float


def encode_png(heights: np.ndarray, measures: Measures, labelled: bool = True) -> tuple[bytes, float]:
    """The file, north up, and its largest error. Unless `labelled`, it is a plain picture with no units."""
    level = (measures.white - measures.black) / WHITE
    exact = (heights[::-1].astype(np.float64) - measures.black) / level
    samples = np.clip(np.rint(exact), 0, WHITE).astype(np.uint16)
    text = PngImagePlugin.PngInfo()
    if labelled:
        text.add_text(_KEY, " ".join(repr(float(value)) for value in measures))
    file = io.BytesIO()
    Image.fromarray(samples).save(file, "PNG", pnginfo=text)
    return file.getvalue(), float(np.abs(samples - exact).max() * level)


def read_measures(text: Mapping) -> Measures | None:
    try:
        measures = Measures(*map(float, text.get(_KEY, "").split()))
    except (TypeError, ValueError):
        return None
    return measures if all(map(math.isfinite, measures)) and min(measures[2:]) > 0 else None
