"""A picture of a region's ground from above: four textures, blended by height and noise as in the viewer."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from ...geometry.terrain.noise import noise
from ..images import resample
from .model import Ground

TILE_METRES, PBR_TILE_METRES = 12, 8
PLAIN_COLORS = ((146, 126, 92), (84, 110, 52), (122, 114, 98), (150, 148, 144))  # earth, grass, scree, rock
_SIDE = 2048
_MOST_SAMPLES = 1024  # along a side
_NOISE_METRES, _DRIFT_METRES = 4.9215, 155.03

Layer = tuple[np.ndarray, float]  # (H, W, 3) uint8, and the metres that it covers


def ground_layers(heights: np.ndarray, ground: Ground, corner: Sequence[int]) -> np.ndarray:
    """From 0 to 3, the texture at `heights` (rows from the south, one a metre), or at some of them."""
    step = -(-max(heights.shape) // _MOST_SAMPLES)
    y, x = (np.arange(0, count, step) + at for count, at in zip(heights.shape, corner[::-1], strict=True))
    heights = heights[::step, ::step]

    def waves(metres: float) -> np.ndarray:
        return noise(x / metres, y / metres)

    rough = 13 * waves(4.5 * _NOISE_METRES) + 4.5 * waves(_NOISE_METRES) + 2.25 * waves(_NOISE_METRES / 2)
    start, span = _across(ground.low, heights.shape), _across(ground.high, heights.shape)
    layers = np.clip(4 * (heights + rough - start) / np.where(span, span, 1e-6), 0, 3)
    # The viewer crosses from one to the next along an S-curve, whose middle drifts over the region.
    whole, share = np.divmod(layers, 1)
    share = np.clip((share - 0.5 - np.clip(0.3 * waves(_DRIFT_METRES), -0.15, 0.15)) / 0.7 + 0.5, 0, 1)
    return whole + share * share * (3 - 2 * share)


def ground_picture(layers: np.ndarray, metres: int, textures: Sequence[Layer]) -> np.ndarray:
    """(H, W, 3) uint8. `metres` is the longer side of the region."""
    side = _SIDE if any(pixels.size > 3 for pixels, _ in textures) else min(metres, _SIDE)
    height, width = (max(round(count * side / max(layers.shape)), 1) for count in layers.shape)
    picture = Image.new("RGB", (width, height))
    for number, (pixels, tile_metres) in enumerate(textures):  # each is laid over those below it
        cover = np.rint((layers - number + 1).clip(0, 1) * 255).astype(np.uint8)
        if not cover.any() or layers.min() >= number + 1:
            continue
        tile = min(max(round(tile_metres * side / metres), 2), side)
        strip = Image.fromarray(np.tile(resample(pixels, tile, tile), (1, width // tile + 1, 1)))
        mask = cover.min() < 255 and Image.fromarray(cover).resize(picture.size, Image.Resampling.BILINEAR)
        for top in range(0, height, tile):
            picture.paste(strip, (0, top), mask.crop((0, top, strip.width, top + tile)) if mask else None)
    return np.asarray(picture)


def _across(corners: Sequence[float], shape: tuple[int, ...]) -> np.ndarray:
    south_west, north_west, south_east, north_east = corners
    west, east = np.linspace(south_west, north_west, shape[0]), np.linspace(south_east, north_east, shape[0])
    return np.linspace(west, east, shape[1], axis=1, dtype=np.float32)
