"""Redrawing a painting to suit a sculpt's UVs, which are fixed to its grid."""

import numpy as np

from ..grid import Grid, on_triangles


def project(colors: np.ndarray, places: np.ndarray, grid: Grid, side: int) -> np.ndarray:
    """(side, side, 3) uint8 that shows `colors` (H, W, 3) on vertices at `places` (R, C, 2) in it."""
    (row, up), (column, across) = (
        np.divmod((np.arange(side) + 0.5) / side * cells, 1) for cells in grid.cells
    )
    row, up, column = row.astype(np.int64)[:, None], up[:, None], column.astype(np.int64)
    flat = places @ [1, 1j]
    corners = flat[row, column], flat[row, column + 1], flat[row + 1, column + 1], flat[row + 1, column]
    place = on_triangles(corners, up, across)
    return np.rint(_bilinear(colors, place.real - 0.5, place.imag - 0.5)).astype(np.uint8)


def _bilinear(colors: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    height, width = colors.shape[:2]
    x, y = x.clip(0, width - 1.001).astype(np.float32), y.clip(0, height - 1.001).astype(np.float32)
    index = y.astype(np.int32) * width + x.astype(np.int32)
    across, up, flat = (x - np.floor(x))[..., None], (y - np.floor(y))[..., None], colors.reshape(-1, 3)
    below, above = (
        flat.take(start, axis=0) * (1 - across) + flat.take(start + 1, axis=0) * across
        for start in (index, index + width)
    )
    return below * (1 - up) + above * up
