"""Pictures in and out of Blender's image data-blocks."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...errors import FileError
from ...formats import images, jpeg2000
from ...formats.files import read_file
from ...geometry.colors import to_srgb

_ONLY_BLENDERS = (b"v/1\x01", b"#?", b"DDS ")  # how OpenEXR, Radiance and DirectDraw files begin


def packed_image(name: str, data: bytes, suffix: str = ".png", is_data: bool = False) -> bpy.types.Image:
    """A new image that holds the file `data` inside the .blend. Blender decodes it when first shown."""
    image: Any = bpy.data.images.new(name, 1, 1, alpha=True, is_data=is_data)
    image.filepath_raw = f"//{bpy.path.clean_name(image.name)}{suffix}"
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    return image


def image_called(name: str) -> Any:
    """By its `name_full`, which tells a library's picture from a local one of the same name. Else None."""
    local = bpy.data.images.get((name, None))
    return local or next((image for image in bpy.data.images if image.name_full == name), None)


def read_pixels(image: bpy.types.Image) -> np.ndarray:
    """(H, W, channels) float32, bottom row first. An 8-bit image gives its bytes / 255."""
    width, height = image.size
    if width == 0:
        raise FileError("the picture is missing, cut short or damaged. Save or fetch it again")
    pixels = np.empty((height, width, image.channels), np.float32)
    image.pixels.foreach_get(pixels.reshape(-1))  # type: ignore[attr-defined]
    return pixels


def decode_with_blender(data: bytes) -> np.ndarray:
    """`read_pixels` for the files that Pillow cannot give whole, with no colour conversion."""
    image = packed_image("Decoding", data, is_data=True)
    try:
        image.alpha_mode = "CHANNEL_PACKED"
        return read_pixels(image)
    finally:
        bpy.data.images.remove(image)


def readable(data: bytes) -> bytes:
    """The picture file `data`, made a PNG if it is of the one 8-bit kind that only Blender can read."""
    if not images.has_extra_channels(data):
        return data
    return images.encode_image(np.rint(decode_with_blender(jpeg2000.completed(data)) * 255).astype(np.uint8))


def file_bytes(image: bpy.types.Image) -> bytes:
    """A picture file of what `image` shows now: its own file unless it was painted on or generated."""
    if image.source == "FILE" and not image.is_dirty:
        if image.packed_file:
            return image.packed_file.data  # type: ignore[return-value]
        return read_file(Path(bpy.path.abspath(image.filepath, library=image.library)), images.MAX_FILE_BYTES)
    return _as_png(image)


def texture_bytes(image: bpy.types.Image) -> bytes:
    """As `file_bytes`, but a PNG of a file that only Blender reads, such as OpenEXR."""
    data = file_bytes(image)
    return _as_png(image) if data.startswith(_ONLY_BLENDERS) else data


def _as_png(image: bpy.types.Image) -> bytes:
    pixels = read_pixels(image)
    if image.is_float and not image.colorspace_settings.is_data:  # then they are linear, and times alpha
        if image.channels == 4 and image.alpha_mode in ("STRAIGHT", "PREMUL"):
            np.divide(pixels[..., :3], pixels[..., 3:], out=pixels[..., :3], where=pixels[..., 3:] > 0)
        pixels[..., :3] = to_srgb(pixels[..., :3])
    return images.encode_image(np.rint(pixels.clip(0, 1) * 255).astype(np.uint8))
