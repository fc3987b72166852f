"""Writing sixteen-bit PNG files."""

import io

import numpy as np
from PIL import Image, PngImagePlugin

from ..png import MEASURES_KEY, Measures
from ..region import PICTURE_HIGHEST


def encode_png(samples: np.ndarray, measures: Measures | None) -> bytes:
    """The file, north up. Without `measures`, it is a plain picture with no units."""
    text = PngImagePlugin.PngInfo()
    if measures:
        text.add_text(MEASURES_KEY, " ".join(repr(float(value)) for value in measures))
    file = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(samples[::-1])).save(file, "PNG", pnginfo=text)
    return file.getvalue()


def as_opensimulator_reads(samples: np.ndarray) -> np.ndarray:
    """Metres. It drops the low byte, and does not round."""
    return (samples >> 8) * np.float32(PICTURE_HIGHEST / 255)
