"""From grid points in metres to the bytes of a sculpt map."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from .grid import CELL_BUDGETS, Grid, layout, on_triangles, pixel_indices
from .sculpt_map import SculptMap

_FLATTEST = 1e-3  # a box's least side, as a share of its longest


@dataclass(frozen=True, eq=False)
class Box:
    """What bytes 0 and 255 stand for on each axis."""

    low: np.ndarray  # (3,)
    high: np.ndarray

    @classmethod
    def around(cls, points: np.ndarray) -> "Box":
        """The tightest box round `points` (..., 3) that has some thickness on every axis."""
        low, high = points.reshape(-1, 3).min(axis=0), points.reshape(-1, 3).max(axis=0)
        least = max((high - low).max(), 1e-6) * _FLATTEST
        pad = np.maximum(least - (high - low), 0)
        # Uneven, so that a flat sheet lands on byte 128 and not between two bytes.
        return cls(low - pad * 128 / 255, high + pad * 127 / 255)

    @property
    def size(self) -> np.ndarray:
        return self.high - self.low

    @property
    def center(self) -> np.ndarray:
        return (self.low + self.high) / 2

    def to_bytes(self, points: np.ndarray) -> np.ndarray:
        return np.rint((points - self.low) / self.size * 255).clip(0, 255).astype(np.uint8)

    def from_bytes(self, values: np.ndarray) -> np.ndarray:
        return self.low + values / 255 * self.size


def choose_box(points: np.ndarray, mode: str, current: Box | None = None) -> Box:
    """GROW keeps `current` and widens it where `points` leave it; with no `current` it is FIT.

    FIT is tight on each axis, PROPORTIONS is a cube, and CENTER is centred on the origin.
    """
    if mode == "GROW" and current is not None:
        low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
        slack = current.size * 1e-5  # 32-bit positions that sit on the box's side
        return Box(
            np.where(low < current.low - slack, low, current.low),
            np.where(high > current.high + slack, high, current.high),
        )
    tight = Box.around(points)
    if mode == "PROPORTIONS":
        return Box(tight.center - tight.size.max() / 2, tight.center + tight.size.max() / 2)
    if mode == "CENTER":
        reach = np.maximum(-tight.low, tight.high)
        return Box(-reach, reach)
    return tight


def bake_points(points: np.ndarray, grid: Grid, box: Box | None = None) -> SculptMap:
    """The map that the viewer, with `grid`'s flags set, draws as `points` (R, C, 3)."""
    box = box or Box.around(points)
    values = box.to_bytes(points)
    if grid.mirror:
        values[..., 0] = 255 - values[..., 0]
    size, center = tuple(box.size.tolist()), tuple(box.center.tolist())
    return SculptMap(paint_map(values, grid), grid.stitching, grid.mirror, grid.invert, size, center)


def paint_map(values: np.ndarray, grid: Grid) -> np.ndarray:
    """(H, W, 3) uint8 in which `grid` reads the bytes `values` (R, C, 3).

    Every other pixel lies on the viewer's triangles, so the lower levels of detail do too.
    """
    welded = layout(grid)
    values = values.reshape(-1, 3)[welded.point_of][welded.vertex_of]
    (row, up), (column, across) = map(_locate, grid.stations(), (grid.height, grid.width))
    row, up, across = row[:, None], up[:, None, None], across[None, :, None]
    left, right = column, column + 1
    if grid.is_reversed:
        left, right, across = right, left, 1 - across
    corners = values[row, left], values[row, right], values[row + 1, right], values[row + 1, left]
    pixels = np.rint(on_triangles(corners, up, across)).astype(np.uint8)
    pixels[pixel_indices(grid)] = values
    return pixels


def _locate(stations: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each of `count` pixels, its cell and how far along that cell it lies."""
    pixel = np.arange(count)
    cell = np.minimum(np.searchsorted(stations, pixel, side="right") - 1, len(stations) - 2)
    return cell, (pixel - stations[cell]) / np.maximum(np.diff(stations)[cell], 1)


def with_pinned_corners(new: SculptMap, old: SculptMap) -> SculptMap:
    """`new`, an edit of `old` on the same grid, where the lower levels keep to the vertices that they sat on.

    A map can keep its corners at a level that reads other pixels, by repeating a vertex's colour there.
    """
    pixels, high = new.pixels.copy(), new.grid()
    y, x = (indices.ravel() for indices in pixel_indices(high))
    old_colors = old.grid().read(old.pixels).reshape(-1, 3)
    for lod in list(CELL_BUDGETS)[1:]:
        low_y, low_x = (indices.ravel() for indices in pixel_indices(new.grid(lod)))
        same = (old.grid(lod).read(old.pixels).reshape(-1, 1, 3) == old_colors).all(axis=2)
        distances = np.hypot((low_y[:, None] - y) / high.height, (low_x[:, None] - x) / high.width)
        pinned = same.any(axis=1)
        vertex = np.where(same, distances, np.inf).argmin(axis=1)[pinned]
        pixels[low_y[pinned], low_x[pinned]] = new.pixels[y[vertex], x[vertex]]
    pixels[y, x] = new.pixels[y, x]
    return replace(new, pixels=pixels)


def resized(sculpt: SculptMap, width: int, height: int) -> SculptMap:
    """The same bytes at every level of detail, in a map of another size that has the same grid."""
    old_height, old_width = sculpt.pixels.shape[:2]
    pixels = sculpt.pixels[
        np.ix_(np.arange(height) * old_height // height, np.arange(width) * old_width // width)
    ]
    # A plane and a sphere between them read every pixel that any stitching does.
    for stitchings in (("PLANE", "SPHERE"), (sculpt.stitching,)):
        for lod, stitching in product(
            reversed(CELL_BUDGETS), stitchings
        ):  # on a shared pixel, the finer wins
            old = replace(sculpt.grid(lod), stitching=stitching)
            pixels[pixel_indices(replace(old, width=width, height=height))] = old.read(sculpt.pixels)
    return replace(sculpt, pixels=pixels)
