"""Writing OpenEXR files, with Blender's own library."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....errors import FileError


def encode_exr(heights: np.ndarray) -> bytes:
    """North up, with the 32-bit heights in red, green and blue, since programs differ in which they read."""
    rows, columns = heights.shape
    pixels = np.ones((rows, columns, 4), np.float32)
    pixels[..., :3] = heights[..., None]
    image: Any = bpy.data.images.new("Heights", columns, rows, float_buffer=True, is_data=True)
    try:
        image.pixels.foreach_set(pixels.reshape(-1))
        del pixels
        image.file_format, image.use_half_precision = "OPEN_EXR", False
        with tempfile.TemporaryDirectory(dir=bpy.app.tempdir) as folder:
            path = Path(folder) / "heights.exr"
            image.save(filepath=str(path))
            return path.read_bytes()
    except (RuntimeError, OSError) as error:
        raise FileError("Blender could not write it in its temporary folder. Make room there") from error
    finally:
        bpy.data.images.remove(image)
