"""The samples of a picture, at their full depth."""

import io
import struct
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from PIL import ExifTags, Image, ImageOps, PngImagePlugin

from ...errors import FileError
from ...geometry.colors import to_srgb
from ..images import decoding, open_image
from .elevation import MAX_SAMPLES, Decoder

_PNG, _EXR = b"\x89PNG\r\n\x1a\n", b"v/1\x01"
_EXR_WINDOW = b"dataWindow\0box2i\0"
_JPEG2000_SIZE = b"\xff\x4f\xff\x51"


@dataclass
class Pixels:
    bands: np.ndarray  # (rows, columns, 1 to 4), bottom row first: grey or RGB, then perhaps alpha
    white: int | None  # the value of white, or None where the samples are plain numbers
    indices: np.ndarray | None = None  # (rows, columns) into the palette
    info: dict = field(default_factory=dict)  # Pillow's, which holds a PNG's text
    is_turned: bool = False  # an Exif tag turned or mirrored it
    void: np.ndarray | None = None  # (rows, columns), where the file says that it has no data
    is_measured: bool = False  # the samples are heights, however small
    scaling: tuple[float, float] = (1, 0)  # plain numbers are multiplied by the first, and gain the second

    def rgb(self) -> np.ndarray:
        """(rows, columns, 3) bytes of sRGB."""
        bands = self.bands[..., :3] if self.bands.shape[2] >= 3 else self.bands[..., [0, 0, 0]]
        if self.white == 255:
            return bands
        if self.white is None:  # light, in proportion; or heights, which are shown from black to white
            shares = to_srgb(np.nan_to_num(bands / np.float32(max(np.nanquantile(bands, 0.99), 1))))
        else:
            shares = bands / np.float32(self.white)
        return np.rint(shares * 255).astype(np.uint8)


def read_pixels(data: bytes, check_size: Callable[[int, int], None], decode: Decoder) -> Pixels:
    """`check_size` gets the columns and rows before any are decoded."""
    if data.startswith(_EXR):
        check_size(*_exr_size(data))
        try:
            return Pixels(decode(data), None)
        except FileError as error:
            raise FileError(
                "the picture is cut short or damaged, or has layers. Save it again as a plain OpenEXR"
            ) from error
    with decoding():
        if data.startswith(_PNG):  # Image.open would refuse the 16K maps that terrain generators write
            image: Image.Image = PngImagePlugin.PngImageFile(io.BytesIO(data))
        else:
            image = open_image(data, MAX_SAMPLES)
    check_size(*image.size)
    if _is_deep_color(image, data):
        return Pixels(np.rint(decode(data) * 65535), 65535, info=image.info)
    with decoding():
        return _from_pillow(image)


def _from_pillow(image: Image.Image) -> Pixels:
    is_turned = image.getexif().get(ExifTags.Base.Orientation, 1) != 1
    ImageOps.exif_transpose(image, in_place=True)
    info = image.info
    indices = np.asarray(image.getchannel(0))[::-1] if image.mode in ("P", "PA") else None
    if not (image.mode.startswith(("I", "F")) or (image.mode == "L" and "transparency" not in image.info)):
        image = image.convert("RGBA")
    bands = np.atleast_3d(np.asarray(image))[::-1]
    white = int(np.iinfo(bands.dtype).max) if bands.dtype.kind == "u" else None
    return Pixels(bands, white, indices, info, is_turned)


def _is_deep_color(image: Image.Image, data: bytes) -> bool:
    """Whether Pillow would drop the low bytes."""
    if len(image.getbands()) == 1:
        return False
    if image.format == "JPEG2000":
        return data[data.find(_JPEG2000_SIZE) + 42] & 0x7F > 7
    return image.format == "PNG" and data[24] == 16


def _exr_size(data: bytes) -> tuple[int, int]:
    at = data.find(_EXR_WINDOW) + len(_EXR_WINDOW) + 4
    if _EXR_WINDOW not in data or at + 16 > len(data):
        raise FileError("the picture is cut short or damaged. Save or fetch it again")
    left, top, right, bottom = struct.unpack_from("<4i", data, at)
    return right - left + 1, bottom - top + 1
