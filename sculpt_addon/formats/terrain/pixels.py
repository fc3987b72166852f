"""The samples of a picture, at their full depth."""

import io
import struct
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from PIL import ExifTags, Image, ImageOps, PngImagePlugin

from ...errors import FileError
from ..images import decoding, open_image
from . import tiff
from .elevation import MAX_SAMPLES, Decoder
from .geotiff import Tags

_PNG, _EXR = b"\x89PNG\r\n\x1a\n", b"v/1\x01"
_EXR_WINDOW = b"dataWindow\0box2i\0"
_JPEG2000_SIZE = b"\xff\x4f\xff\x51"


@dataclass
class Pixels:
    bands: np.ndarray  # (rows, columns, 1 to 4), bottom row first: grey or RGB, then perhaps alpha
    white: int | None  # the value of white, or None where the samples are plain numbers
    indices: np.ndarray | None = None  # (rows, columns) into the palette
    tags: Tags = field(default_factory=dict)
    info: dict = field(default_factory=dict)  # Pillow's, which holds a PNG's text
    is_turned: bool = False  # an Exif tag turned or mirrored it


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
    tags = tiff.read_tags(data) if data.startswith(tiff.SIGNATURES) else {}
    if tags:
        check_size(*tiff.size_of(tags))
        if tiff.is_beyond_pillow(data, tags):
            return Pixels(*tiff.decode_deep(data, tags, decode), tags=tags)
    with decoding():
        if data.startswith(_PNG):  # Image.open would refuse the 16K maps that terrain generators write
            image: Image.Image = PngImagePlugin.PngImageFile(io.BytesIO(data))
        else:
            image = open_image(data, MAX_SAMPLES)
    check_size(*image.size)
    if _is_deep_color(image, data):
        return Pixels(np.rint(decode(data) * 65535), 65535, info=image.info)
    with decoding():
        return _from_pillow(image, tags)


def _from_pillow(image: Image.Image, tags: Tags) -> Pixels:
    is_turned = image.getexif().get(ExifTags.Base.Orientation, 1) != 1
    ImageOps.exif_transpose(image, in_place=True)
    info = image.info
    indices = np.asarray(image.getchannel(0))[::-1] if image.mode in ("P", "PA") else None
    if not (image.mode.startswith(("I", "F")) or (image.mode == "L" and "transparency" not in image.info)):
        image = image.convert("RGBA")
    bands = tiff.as_stored(np.atleast_3d(np.asarray(image)), tags)[::-1]
    white = int(np.iinfo(bands.dtype).max) if bands.dtype.kind == "u" else None
    return Pixels(bands, white, indices, tags, info, is_turned)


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
