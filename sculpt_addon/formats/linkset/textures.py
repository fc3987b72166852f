"""Texture assets, which are bare JPEG 2000 codestreams."""

import io

import numpy as np
from PIL import Image

from ...geometry.sculpt.sculpt_map import MAX_LOSSLESS_PIXELS, upload_side
from .. import images

_CODESTREAM = b"\xff\x4f\xff\x51"
_LAYER_RATIOS = [1920, 480, 120, 30, 6]  # viewers fetch a texture in steps, coarse first
_LOSSLESS = 0


def as_jpeg2000(data: bytes, lossless: bool = False) -> bytes:
    """Any picture file as an upload would store it: with sides that are powers of two, up to 2048."""
    if data.startswith(_CODESTREAM):
        return data
    pixels = images.rgba_pixels(images.open_image(data))
    if pixels[..., 3].min() == 255:  # viewers draw any texture with four channels as see-through
        pixels = pixels[..., :3]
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
