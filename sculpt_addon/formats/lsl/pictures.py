"""A build's pictures as files to upload."""

import re
import unicodedata
from collections.abc import Mapping
from typing import TypeVar

from ...geometry.sculpt.bake import resized
from ...geometry.sculpt.sculpt_map import SculptMap, lossless_size, upload_side
from .. import images, jpeg2000, metadata
from ..files import safe_stem, without_picture_ending

Key = TypeVar("Key")
MEDIA_TYPES = {".png": "image/png", ".jpg": "image/jpeg"}  # the pictures that the viewer takes


def inventory_name(build: str, name: str) -> str:
    """An upload takes its file's name, up to 63 characters of ASCII. The ending spares the original file."""
    whole = f"{build[:20]}-{without_picture_ending(name)}"
    plain = unicodedata.normalize("NFKD", whole).encode("ascii", "ignore").decode()
    plain = re.sub(r"[^\w ().-]|(?<!\w)\.", "_", plain)
    return safe_stem((plain[:49].strip(" -") or "picture") + "-upload")


def uploaded_names(files: Mapping[Key, str]) -> dict[Key, str]:
    """What the inventory will call each of these files."""
    return {key: name.rpartition(".")[0] for key, name in files.items()}


def texture_file(data: bytes) -> tuple[str, bytes]:
    """The ending and bytes of a file that the viewer takes, with no metadata."""
    images.open_image(data)  # for its message
    suffix = metadata.suffix_of(data)
    return (suffix, metadata.stripped(data)) if suffix in MEDIA_TYPES else (".png", images.as_png(data))


def map_file(data: bytes, stitching: str) -> tuple[str, bytes]:
    """Likewise, of the same shape at a size that uploads without loss."""
    pixels = images.rgba_pixels(images.open_image(jpeg2000.completed(data)))
    height, width = pixels.shape[:2]
    if (width, height) != (size := (upload_side(width), upload_side(height))):
        pixels = images.resample(pixels, *size)
    pixels = resized(SculptMap(pixels, stitching), *lossless_size(*size)).pixels
    return ".png", images.encode_image(pixels[..., :3] if pixels[..., 3].min() == 255 else pixels)


def is_shrunk(data: bytes) -> bool:
    """Whether `map_file` has fewer pixels than an upload of the picture itself."""
    width, height = map(upload_side, images.open_image(data).size)
    return lossless_size(width, height) != (width, height)
