"""The sRGB curve."""

import numpy as np


def to_linear(colors: np.ndarray) -> np.ndarray:
    return np.where(colors <= 0.04045, colors / 12.92, ((colors.clip(0) + 0.055) / 1.055) ** 2.4)


def to_srgb(colors: np.ndarray) -> np.ndarray:
    colors = colors.clip(0, 1)
    return np.where(colors < 0.0031308, colors * 12.92, 1.055 * colors ** (1 / 2.4) - 0.055)
