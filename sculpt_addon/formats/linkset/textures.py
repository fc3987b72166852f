"""Texture assets, which are bare JPEG 2000 codestreams."""

import io
from contextlib import suppress

import numpy as np
from PIL import Image

from ...errors import FileError
from ...geometry.sculpt.sculpt_map import MAX_LOSSLESS_PIXELS, upload_side
from .. import images
from ..jpeg2000 import CODESTREAM, completed
from .model import PLYWOOD, TRANSPARENT

_FULL_8_BIT_CHANNEL = b"\7\1\1"
_LAYER_RATIOS = [1920, 480, 120, 30, 6]  # viewers fetch a texture in steps, coarse first
_LOSSLESS = 0
_MAX_PIXELS = 4096 * 4096  # twice the side that a viewer uploads


# Besides the library's clear texture, its older twin and the two "invisiprim" textures.
_CLEAR = {
    TRANSPARENT,
    "f54a0c32-3cd1-d49a-5b4f-7b792bebc204",
    "38b86f85-2575-52a9-a531-23108d8da837",
    "e97cf410-8e61-7005-ec06-629eba4cd1fb",
}
FLAT_NORMAL = "5b53359e-59dd-d8a2-04c3-9e65134da47a"
MISSING = "Missing texture"
STAND_IN_IDS = {"Plywood": PLYWOOD, "Transparent": TRANSPARENT}


def for_blender(data: bytes) -> bytes:
    """A plain codestream made whole, or another picture as a PNG. Blender 4.3 crashes on grey with alpha."""
    channels = int.from_bytes(data[40:42], "big")
    is_plain = channels in (1, 3, 4) and data[42 : 42 + 3 * channels] == _FULL_8_BIT_CHANNEL * channels
    if data.startswith(CODESTREAM) and is_plain and not any(data[16:24]):
        return completed(data)
    return images.as_png(data, _MAX_PIXELS)


def suffix_of(data: bytes) -> str:
    return ".j2c" if data.startswith(CODESTREAM) else ".png"


def preview(data: bytes, side: int) -> np.ndarray:
    """(H, W, 4) uint8, scaled down towards `side` where that saves time. All the data is still checked."""
    data = completed(data)
    image = images.open_image(data, _MAX_PIXELS)
    levels = (min(image.size) // side).bit_length() - 1
    if image.format == "JPEG2000" and levels > 0:
        image.reduce = min(levels, 4)  # type: ignore[method-assign, assignment]
        with suppress(FileError):  # it may have been saved with fewer levels
            return images.rgba_pixels(image)
        image = images.open_image(data)
    return images.rgba_pixels(image)


def stand_in_name(texture_id: str) -> str:
    return "Transparent" if texture_id in _CLEAR else "Plywood" if texture_id == PLYWOOD else MISSING


def stand_in(name: str) -> bytes:
    """A PNG to show for a texture that the file does not hold."""
    if name != "Plywood":
        color = (200, 200, 200) if name == MISSING else (255, 255, 255, 0)
        return images.encode_image(np.full((4, 4, len(color)), color, np.uint8))
    v, u = np.mgrid[:128, :128] * (2 * np.pi / 128)
    grain = np.sin(9 * v + 1.2 * np.sin(u + 2 * v)) + 0.6 * np.sin(23 * v + np.sin(2 * u))
    return images.encode_image(((206, 166, 112) + 7 * grain[..., None]).astype(np.uint8))


def as_jpeg2000(data: bytes, lossless: bool = False) -> bytes:
    """Any picture file as an upload would store it: with sides that are powers of two, up to 2048."""
    if data.startswith(CODESTREAM):
        return data
    pixels = images.texture_pixels(data)  # viewers draw any texture with four channels as see-through
    height, width = pixels.shape[:2]
    if (width, height) != (size := (upload_side(width), upload_side(height))):
        pixels = images.resample(pixels, *size)
    lossless = lossless or size[0] * size[1] <= MAX_LOSSLESS_PIXELS
    file = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(pixels[::-1])).save(
        file,
        "JPEG2000",
        no_jp2=True,
        mct=1,
        irreversible=not lossless,
        num_resolutions=min(6, min(size).bit_length()),
        quality_layers=[_LOSSLESS] if lossless else _LAYER_RATIOS,
    )
    return file.getvalue()
