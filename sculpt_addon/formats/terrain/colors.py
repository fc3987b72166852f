"""The picture that colours a terrain."""

import numpy as np

from ...errors import LimitError
from ..images import encode_image
from .elevation import MAX_SAMPLES, Decoder
from .pixels import read_pixels

_KEPT_AS_THEY_ARE = {b"\x89PN": ".png", b"\xff\xd8\xff": ".jpg"}  # by their first bytes


class ColorPicture:
    def __init__(self, data: bytes, decode: Decoder) -> None:
        self.data = data
        pixels = read_pixels(data, _check_size, decode)
        bands = pixels.bands[..., :3] if pixels.bands.shape[2] >= 3 else pixels.bands[..., [0, 0, 0]]
        self.rgb = _as_bytes(bands, pixels.white)  # (rows, columns, 3) sRGB, bottom row first
        self.is_turned = pixels.is_turned

    def texture_file(self) -> tuple[bytes, str]:
        """A file that Blender and glTF viewers show the right way up, and its ending."""
        suffix = _KEPT_AS_THEY_ARE.get(self.data[:3])
        return (self.data, suffix) if suffix and not self.is_turned else (encode_image(self.rgb), ".png")


def _check_size(columns: int, rows: int) -> None:
    if columns * rows > MAX_SAMPLES:
        raise LimitError(
            f"it has {columns:,} x {rows:,} pixels, and the limit is {MAX_SAMPLES:,}. Scale it down"
        )


def _as_bytes(bands: np.ndarray, white: int | None) -> np.ndarray:
    if white == 255:
        return bands
    if white is None:  # light, in proportion; or heights, which are shown from black to white
        light = np.nan_to_num(bands / np.float32(max(np.nanquantile(bands, 0.99), 1))).clip(0, 1)
        shares = np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light)
    else:
        shares = bands / np.float32(white)
    return np.rint(shares * 255).astype(np.uint8)
