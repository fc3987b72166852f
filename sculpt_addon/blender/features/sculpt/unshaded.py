"""A baked texture keeps its colours without the shading, so that baking again does not shade it twice."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....formats.images import encode_image, resample, texture_pixels
from ...core import images

_KEY = "primwright_unshaded"  # a PNG of the texture without its shading, and beside that as it was baked


def keep(image: Any, plain: np.ndarray, shaded: np.ndarray) -> None:
    """Both are (H, W, 4) uint8."""
    if not np.array_equal(plain, shaded):
        image[_KEY] = encode_image(np.hstack([plain, shaded])[..., :3])


def stand_in(image: Any, tidy: ExitStack) -> dict[bpy.types.Image, bpy.types.Image]:
    """For a shaded `image`, a copy without the shading, but with any later paint. `tidy` removes it."""
    if image is None or _KEY not in image:
        return {}
    now = texture_pixels(images.texture_bytes(image)).copy()
    plain, shaded = (resample(half, *now.shape[1::-1]) for half in np.hsplit(texture_pixels(image[_KEY]), 2))
    now[..., :3] = np.where((now[..., :3] == shaded).all(axis=2, keepdims=True), plain, now[..., :3])
    copy = images.packed_image("Unshaded", encode_image(now))
    tidy.callback(bpy.data.images.remove, copy)
    return {image: copy}
