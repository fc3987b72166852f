"""A picture of a region's ground from above: four textures, blended by height as in the viewer.

The viewer also roughens the borders with noise, which we leave out.
"""

from collections.abc import Sequence

import numpy as np

from ..images import encode_image, resample
from .model import Ground

TILE_METRES = 12
_SIDE = 2048
_PLAIN_COLORS = ((146, 126, 92), (84, 110, 52), (122, 114, 98), (150, 148, 144))  # earth, grass, scree, rock


def ground_picture(heights: np.ndarray, ground: Ground, textures: Sequence[np.ndarray | None]) -> bytes:
    """A JPEG, from `heights` (rows from the south, one a metre) and four (H, W, 3 or 4) textures or None."""
    metres = max(heights.shape)
    side = _SIDE if any(texture is not None for texture in textures) else min(metres, _SIDE)
    height, width = (max(round(count * side / metres), 1) for count in heights.shape)
    low, high = _across(ground.low, heights.shape), _across(ground.high, heights.shape)
    layers = np.clip((heights - low) * 4 / np.maximum(high, 0.01), 0, 3)
    blend = resample(np.rint(layers * 85).astype(np.uint8)[..., None], width, height) / np.float32(85)
    tile = max(round(TILE_METRES * side / metres), 1)
    picture = np.zeros((height, width, 3), np.float32)
    for layer, (texture, plain) in enumerate(zip(textures, _PLAIN_COLORS, strict=True)):
        colors = np.array(plain, np.uint8)
        if texture is not None:
            colors = np.tile(
                resample(texture[..., :3], tile, tile), (height // tile + 1, width // tile + 1, 1)
            )
            colors = colors[:height, :width]
        picture += np.maximum(1 - np.abs(blend - layer), 0) * colors
    return encode_image(np.rint(picture).astype(np.uint8), "JPEG")


def _across(corners: Sequence[float], shape: tuple[int, ...]) -> np.ndarray:
    south_west, north_west, south_east, north_east = corners
    west, east = np.linspace(south_west, north_west, shape[0]), np.linspace(south_east, north_east, shape[0])
    return np.linspace(west, east, shape[1], axis=1, dtype=np.float32)
