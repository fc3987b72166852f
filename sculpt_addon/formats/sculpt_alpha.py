"""Pictures for a sculpt map's alpha channel, which shows in previews and never changes the shape."""

import numpy as np
from PIL import Image, ImageDraw

from ..geometry.sculpt.sculpt_map import SculptMap
from . import images

_CANVAS = 512


def silhouette(sculpt: SculptMap) -> np.ndarray:
    """(H, W) uint8: the shape's outline in true proportion, from the axis that shows most of it."""
    surface = sculpt.drawn()[1]
    points = surface.positions * sculpt.size
    triangles = points[surface.corners[surface.triangle_corners()]]
    views = [_shadow(triangles[..., axes]) for axes in ([0, 2], [1, 2], [0, 1])]
    # The front wins unless another view is clearly fuller.
    best = max(zip(views, (1.5, 1.2, 1), strict=True), key=lambda pair: pair[0].mean() * pair[1])[0]
    return _fitted(best, sculpt)


def logo(data: bytes, sculpt: SculptMap) -> np.ndarray:
    """(H, W) uint8 from a picture: its own transparency if it has any, else its brightness."""
    pixels = images.rgba_pixels(images.open_image(data))
    has_alpha = pixels[..., 3].min() < 255
    return _fitted(pixels[..., 3] if has_alpha else np.asarray(Image.fromarray(pixels).convert("L")), sculpt)


def _shadow(triangles: np.ndarray) -> np.ndarray:
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    placed = ((triangles - (low + high) / 2) / max((high - low).max(), 1e-9) * 0.94 + 0.5) * _CANVAS
    canvas = Image.new("L", (_CANVAS, _CANVAS))
    pen = ImageDraw.Draw(canvas)
    for corners in placed.reshape(-1, 6).tolist():
        pen.polygon(corners, fill=255)
    return np.asarray(canvas)


def _fitted(grey: np.ndarray, sculpt: SculptMap) -> np.ndarray:
    height, width = sculpt.pixels.shape[:2]
    return images.resample(grey[..., None], width, height)[..., 0]
