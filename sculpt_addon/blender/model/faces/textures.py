"""Opening a picture as a face's texture."""

from pathlib import Path
from typing import Any

import bpy

from ....errors import FileError, naming
from ....formats.files import read_file
from ....formats.images import MAX_FILE_BYTES, as_png
from ....formats.jpeg2000 import is_jpeg2000
from ...core import images


def open_texture(path: Path) -> Any:
    """The file as a packed image. One that is already here is reused only if it holds the same bytes."""
    with naming(path.name):
        data = read_file(path, MAX_FILE_BYTES)
        if is_jpeg2000(data):  # Blender 4.3 crashes on some kinds
            data, path = as_png(images.readable(data)), path.with_name(f"{path.name}.png")
        for image in bpy.data.images:
            packed: Any = image.packed_file
            is_colour = not (image.is_dirty or image.library or image.colorspace_settings.is_data)
            if is_colour and packed and packed.size == len(data) and packed.data == data:
                return image
        if data:
            image = images.packed_image(path.name, data, path.suffix)
            image.filepath_raw = str(path)  # so that it can be unpacked and worked on
            if image.size[0]:
                return image
            bpy.data.images.remove(image)
        raise FileError("this is not a picture, or it is cut short or damaged. Choose another")
