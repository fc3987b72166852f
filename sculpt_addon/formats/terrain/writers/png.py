"""Writing sixteen-bit PNG files."""

import io

import numpy as np
from PIL import Image, PngImagePlugin

from ..png import MEASURES_KEY, Measures

WHITE = 65535


def encode_png(heights: np.ndarray, measures: Measures, labelled: bool = True) -> tuple[bytes, float]:
    """The file, north up, and its largest error. Unless `labelled`, it is a plain picture with no units."""
    level = (measures.white - measures.black) / WHITE
    exact = (heights[::-1].astype(np.float64) - measures.black) / level
    samples = np.clip(np.rint(exact), 0, WHITE).astype(np.uint16)
    text = PngImagePlugin.PngInfo()
    if labelled:
        text.add_text(MEASURES_KEY, " ".join(repr(float(value)) for value in measures))
    file = io.BytesIO()
    Image.fromarray(samples).save(file, "PNG", pnginfo=text)
    return file.getvalue(), float(np.abs(samples - exact).max() * level)
