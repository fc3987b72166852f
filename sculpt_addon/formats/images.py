"""Pictures as arrays. Rows run from the bottom up, as in Blender and the viewer.

Colour profiles and gamma are never applied, and alpha never touches the colours.
"""

import io
import struct
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
from PIL import Image, PngImagePlugin, UnidentifiedImageError

from ..errors import FileError, LimitError
from .jpeg2000 import CODESTREAM, completed, is_jpeg2000

MAX_PIXELS = 8192 * 8192
MAX_FILE_BYTES = 512 << 20
_FORMATS = ("PNG", "JPEG2000", "JPEG", "BMP", "TIFF", "WEBP", "GIF", "TGA")  # TGA has no signature: last
# Pillow turns a TIFF as its orientation tag says, and Blender does not.
_ORIENTATION = 0x0112
_TURNS_BACK = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@contextmanager
def decoding() -> Iterator[None]:
    """Turn Pillow's many ways of failing into our errors."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about sizes, which we limit ourselves, and damaged tags
            yield
    except Image.DecompressionBombError as error:
        raise LimitError("the picture is far too large to load. Scale it down first") from error
    except UnidentifiedImageError as error:
        kinds = "PNG, TGA, BMP, JPEG, TIFF, WebP, GIF or JPEG 2000"
        raise FileError(f"this is not a picture that can be read. Save it as {kinds}") from error
    except (OSError, SyntaxError, ValueError, EOFError, struct.error) as error:
        raise FileError(f"the picture is cut short or damaged ({error}). Save or fetch it again") from error


def open_image(data: bytes, max_pixels: int = MAX_PIXELS) -> Image.Image:
    """Read the header only. Use the pixels inside `decoding()`."""
    with decoding():
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
    if image.width * image.height > max_pixels:
        size = f"{image.width:,} x {image.height:,}"
        raise LimitError(f"the picture has {size} pixels, and the limit is {max_pixels:,}. Scale it down")
    return image


def rgba_pixels(image: Image.Image) -> np.ndarray:
    """(H, W, 4) uint8. Sixteen-bit samples are cut to their high bytes, as the viewer cuts them."""
    with decoding():
        if image.mode.startswith("I"):
            image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
        return np.asarray(image.convert("RGBA"))[::-1]


def rgb_pixels(image: Image.Image) -> np.ndarray:
    """(H, W, 3) uint8, contiguous: `rgba_pixels` less the alpha."""
    with decoding():
        return np.ascontiguousarray(
            np.asarray(image)[::-1] if image.mode == "RGB" else rgba_pixels(image)[..., :3]
        )


def encode_image(
    pixels: np.ndarray, kind: str = "PNG", text: Mapping[str, str] | None = None, **options: object
) -> bytes:
    """`pixels` (H, W, 3 or 4) uint8 as a file of Pillow's format `kind`. Only a PNG keeps `text`."""
    chunks = PngImagePlugin.PngInfo()
    for key, value in (text or {}).items():
        chunks.add_text(key, value)
    file = io.BytesIO()
    Image.fromarray(np.ascontiguousarray(pixels[::-1])).save(file, kind, pnginfo=chunks, **options)
    return file.getvalue()


def texture_pixels(data: bytes, max_pixels: int = MAX_PIXELS) -> np.ndarray:
    """(H, W, 3 or 4) uint8, as Blender shows the file. There is alpha only if some of it is clear."""
    image = open_image(completed(data), max_pixels)
    with decoding():
        if (
            image.format == "TIFF"
            and (turn := _TURNS_BACK.get(image.getexif().get(_ORIENTATION, 1))) is not None
        ):
            image = image.transpose(turn)
    pixels = rgba_pixels(image)
    return pixels[..., :3] if pixels[..., 3].min() == 255 else pixels


def as_png(data: bytes, max_pixels: int = MAX_PIXELS) -> bytes:
    """Any picture file as an 8-bit PNG of its `texture_pixels`."""
    return encode_image(texture_pixels(data, max_pixels))


def resample(pixels: np.ndarray, width: int, height: int) -> np.ndarray:
    """(H, W, C) uint8 at another size. Each channel is scaled alone, so clear pixels keep their colour."""
    channels = [Image.fromarray(np.ascontiguousarray(channel)) for channel in np.moveaxis(pixels, 2, 0)]
    scaled = [channel.resize((width, height), Image.Resampling.BILINEAR) for channel in channels]
    return np.dstack([np.asarray(channel) for channel in scaled])


def has_extra_channels(data: bytes) -> bool:
    """Whether this is a JPEG 2000 picture of more than four channels, which Pillow cannot read."""
    start = data.find(CODESTREAM, 0, 4096) if is_jpeg2000(data) else -1
    if start < 0 or len(data) < start + 42:
        return False
    width, height, channels = struct.unpack_from(">II24xH", data, start + 8)
    return channels > 4 and width * height <= MAX_PIXELS
