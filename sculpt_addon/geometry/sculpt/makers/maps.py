"""From a point for every pixel to a sculpt map."""

from dataclasses import replace

import numpy as np

from ..bake import Box
from ..grid import CELL_BUDGETS, Grid, pixel_indices
from ..sculpt_map import SculptMap


def whole_map(points: np.ndarray, grid: Grid) -> SculptMap:
    """`points` are in metres, one for each pixel. A last row or column that only wraps round is dropped."""
    box = box_of(points, grid)
    size, center = tuple(box.size.tolist()), tuple(box.center.tolist())
    return SculptMap(
        to_bytes(points[: grid.height, : grid.width], box), grid.stitching, size=size, center=center
    )


def box_of(points: np.ndarray, grid: Grid) -> Box:
    """Round what any level of detail reads."""
    levels = (points[pixel_indices(replace(grid, lod=lod))] for lod in CELL_BUDGETS)
    return Box.around(np.vstack([level.reshape(-1, 3) for level in levels]))


def to_bytes(points: np.ndarray, box: Box) -> np.ndarray:
    # The nudge keeps points together that lie halfway between two bytes, as a shape's middle often does.
    return box.to_bytes(points + box.size * 3e-7)
