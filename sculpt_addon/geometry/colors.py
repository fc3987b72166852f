"""The sRGB curve, and reading colours out of a picture."""

import numpy as np


def to_linear(colors: np.ndarray) -> np.ndarray:
    return np.where(colors <= 0.04045, colors / 12.92, ((colors.clip(0) + 0.055) / 1.055) ** 2.4)


def to_srgb(colors: np.ndarray) -> np.ndarray:
    colors = colors.clip(0, 1)
    return np.where(colors < 0.0031308, colors * 12.92, 1.055 * colors ** (1 / 2.4) - 0.055)


def sample_picture(pixels: np.ndarray, uvs: np.ndarray, extension: str, is_smooth: bool) -> np.ndarray:
    """(N, 4) from `pixels` (H, W, 4), as an Image Texture node reads them."""
    size = np.array(pixels.shape[1::-1])
    first, share = np.divmod(np.nan_to_num(uvs) * size - 0.5, 1)
    share = share if is_smooth else np.rint(share)
    colors = np.zeros((len(uvs), 4))
    for step in np.ndindex(2, 2):
        place = first.astype(np.int64) + step
        if extension == "MIRROR":
            place = np.minimum(place % (2 * size), ~place % (2 * size))
        x, y = (place % size if extension == "REPEAT" else place.clip(0, size - 1)).T
        colors += np.where(step, share, 1 - share).prod(axis=1, keepdims=True) * pixels[y, x]
    return colors
