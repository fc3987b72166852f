"""Opening a picture as a face's texture, and handing one on without its metadata."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....errors import FileError, naming
from ....formats import metadata
from ....formats.files import read_file, without_picture_ending
from ....formats.images import MAX_FILE_BYTES, as_png, encode_image
from ....formats.jpeg2000 import is_jpeg2000
from ....geometry.prim.face_settings import FaceSettings
from ...core import images
from . import store


def open_texture(path: Path, is_data: bool = False) -> Any:
    """The file as a packed image. One that is already here is reused only if it holds the same bytes."""
    with naming(path.name):
        data = read_file(path, MAX_FILE_BYTES)
        if is_jpeg2000(data):  # Blender 4.3 crashes on some kinds
            data, path = as_png(images.readable(data)), path.with_name(f"{path.name}.png")
        for image in bpy.data.images:
            packed: Any = image.packed_file
            is_alike = not (image.is_dirty or image.library) and image.colorspace_settings.is_data == is_data
            if is_alike and packed and packed.size == len(data) and packed.data == data:
                return image
        if data:
            image = images.packed_image(path.name, data, path.suffix, is_data)
            image.filepath_raw = str(path)  # so that it can be unpacked and worked on
            if image.size[0]:
                return image
            bpy.data.images.remove(image)
        raise FileError("this is not a picture, or it is cut short or damaged. Choose another")


def as_data(name: str) -> str:
    """The name of an image with the same pixels that is not read as colours. One in use gets a copy."""
    image = store.images_of([FaceSettings(texture=name)])[name]
    if image.colorspace_settings.is_data:
        return name
    if image.users or image.library or image.is_dirty:
        data = images.file_bytes(image)
        return images.packed_image(f"{image.name} data", data, metadata.suffix_of(data) or ".png", True).name
    image.colorspace_settings.is_data = True
    return name


def plain_file(image: Any) -> tuple[str, bytes]:
    """The ending and bytes of a file with the image's pixels, and nothing about who took it or where."""
    data = images.file_bytes(image)
    if suffix := metadata.suffix_of(data):
        return suffix, metadata.stripped(data)
    if is_jpeg2000(data):  # which few programs open
        return ".png", as_png(images.readable(data))
    return _repacked(image)


def strip_packed(image: Any) -> None:
    """Put `plain_file` in the place of a packed image's own. Bytes that are no picture stay as they are."""
    is_converted = not metadata.suffix_of(image.packed_file.data)
    if is_converted and not image.size[0]:
        return
    suffix, data = plain_file(image)
    if data == image.packed_file.data:
        return
    if is_converted:
        image.filepath_raw = without_picture_ending(image.filepath_raw) + suffix
    space = image.colorspace_settings
    image.pack(data=data, data_len=len(data))
    if suffix == ".exr" and not space.is_data:
        space.name, image.alpha_mode = "Linear Rec.709", "PREMUL"


def _repacked(image: Any) -> tuple[str, bytes]:
    """Through a new image, because Blender saves an old one with the tags that it read."""
    pixels = images.read_pixels(image)
    if not image.is_float:
        has_alpha = pixels[..., 3].min() < 1
        return ".png", encode_image(np.rint(pixels[..., : 3 + has_alpha] * 255).astype(np.uint8))
    fresh: Any = bpy.data.images.new("Plain", image.size[0], image.size[1], alpha=True, float_buffer=True)
    try:
        fresh.pixels.foreach_set(pixels.ravel())
        fresh.pack()
        return ".exr", fresh.packed_file.data
    finally:
        bpy.data.images.remove(fresh)
