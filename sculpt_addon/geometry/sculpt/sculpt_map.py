"""A sculpt map with its settings, and what the viewer draws for it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..surface import Surface
from .grid import Grid, WeldedGrid, as_planes, layout, squared_spans

MIN_AREA, MAX_AREA = 0.002, 384  # of the unit-size shape; outside them the viewer draws a ball
MAX_LOSSLESS_PIXELS = 128 * 128


@dataclass(frozen=True, eq=False)
class SculptMap:
    pixels: np.ndarray  # (H, W, 3) uint8, bottom row first; both sides are powers of two
    stitching: str
    mirror: bool = False
    invert: bool = False
    size: tuple[float, ...] = (1, 1, 1)  # of the box that the bytes span, in metres
    center: tuple[float, ...] = (0, 0, 0)  # of that box, in metres from the model's origin
    rotation: tuple[float, ...] = (0, 0, 0)  # of that box: XYZ Euler angles in radians

    def grid(self, lod: str = "HIGH") -> Grid:
        height, width = self.pixels.shape[:2]
        return Grid(width, height, self.stitching, lod, self.mirror, self.invert)

    def points(self, lod: str = "HIGH") -> np.ndarray:
        """(R, C, 3) in the unit box, mirrored if the flag says so."""
        points = self.grid(lod).read(self.pixels) / 255 - 0.5
        if self.mirror:
            points[..., 0] *= -1
        return points

    def refusal(self, lod: str = "HIGH") -> str:
        """Why the viewer would draw a ball instead, or "" if it would not."""
        return _refusal(self, lod)

    def drawn(self, lod: str = "HIGH") -> tuple[WeldedGrid, Surface]:
        """The unit-size surface that the viewer draws, which is a ball if it refuses the map."""
        grid = self.grid(lod)
        if not self.refusal(lod):
            return layout(grid), layout(grid).with_points(self.points(lod))
        sheet = layout(replace(grid, stitching="PLANE"))
        return sheet, sheet.with_points(_ball(*grid.shape)[:, :: -1 if grid.is_reversed else 1])


def upload_side(side: int) -> int:
    """The power of two that an upload scales one side of a picture to."""
    below = 1 << (side.bit_length() - 1)
    return min(max(below * 2 if side > 1.75 * below else below, 4), 2048)


def lossless_size(width: int, height: int) -> tuple[int, int]:
    """The largest size up to this one that has the same grid and can be uploaded without loss."""
    while width * height > MAX_LOSSLESS_PIXELS:
        width, height = width // 2, height // 2
    return width, height


@lru_cache(maxsize=2)  # an import asks before it builds, and building asks again
def _refusal(sculpt: SculptMap, lod: str) -> str:
    if lod == "LOWEST":
        return ""
    grid = sculpt.grid(lod)
    area = _viewer_area(grid.read(sculpt.pixels)[:, :: -1 if grid.is_reversed else 1])
    if area > MAX_AREA:
        return f"its surface is too tangled (area {area:,.0f}, most {MAX_AREA})"
    if area >= MIN_AREA:
        return ""
    if not np.ptp(sculpt.pixels, axis=2).any():
        return "it is greyscale, so its points lie on one line"
    return f"its surface has almost no area ({area:.4f}, least {MIN_AREA})"


def _viewer_area(values: np.ndarray) -> float:
    """Of the unit-size grid of bytes `values`. The viewer measures across the other diagonal."""
    planes = as_planes(values)
    across = planes[:, :, 1:] - planes[:, :, :-1]
    up = planes[:, 1:] - planes[:, :-1]
    a = np.concatenate([across[:, :-1], across[:, 1:]], axis=1)
    b = np.concatenate([up[:, :, :-1], up[:, :, 1:]], axis=1)
    return float(np.sqrt(squared_spans(a, b)).sum() / 2 / 255**2)


def _ball(rows: int, columns: int) -> np.ndarray:
    around, down = np.meshgrid(np.linspace(0, 2 * np.pi, rows), np.linspace(0, np.pi, columns), indexing="ij")
    return 0.3 * np.dstack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)])
