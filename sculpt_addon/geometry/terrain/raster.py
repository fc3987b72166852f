"""From a mesh back to a grid of heights."""

import numpy as np

from ..batches import batches, expand

_SNAP = 4e-7  # of the grid's side: what 32-bit coordinates may be off by
_BATCH = 1 << 16


def to_grid_units(positions: np.ndarray, bounds: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """(V, 3) float64 with x in columns and y in rows. `bounds` (2, 2) holds the first and last sample.

    A vertex that misses a sample only by rounding is put on it.
    """
    points = positions.astype(np.float64)
    last = np.array(shape[::-1]) - 1
    plan = (points[:, :2] - bounds[0]) * (last / (bounds[1] - bounds[0]))
    nearest = np.rint(plan)
    points[:, :2] = np.where(np.abs(plan - nearest) <= _SNAP * last + 1e-5, nearest, plan)
    return points


def vertices_on_samples(points: np.ndarray, shape: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
    """The vertices that lie exactly over a sample, and those samples' flat indices."""
    x, y = points[:, 0], points[:, 1]
    inside = (x >= 0) & (x < shape[1]) & (y >= 0) & (y < shape[0])
    vertices = np.flatnonzero(inside & (x == np.rint(x)) & (y == np.rint(y)))
    return vertices, (y[vertices] * shape[1] + x[vertices]).astype(np.intp)


def top_heights(points: np.ndarray, triangles: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """The highest point of the mesh over each sample, NaN where there is none. `points` are in grid units."""
    heights = np.full(shape[0] * shape[1], -np.inf)
    for start in range(0, len(triangles), _BATCH):
        _draw(heights, points[triangles[start : start + _BATCH].T], shape)
    heights[np.isinf(heights)] = np.nan
    return heights.reshape(shape)


def _draw(heights: np.ndarray, corners: np.ndarray, shape: tuple[int, int]) -> None:
    """Raise `heights` to the triangles `corners` (3, T, 3), row by row."""
    first = np.maximum(np.ceil(corners[..., 1].min(axis=0)), 0)
    last = np.minimum(np.floor(corners[..., 1].max(axis=0)), shape[0] - 1)
    row_counts = np.maximum(last - first + 1, 0).astype(np.intp)
    for part in batches(row_counts, _BATCH):
        triangle, place = expand(row_counts[part])
        y = first[part][triangle] + place
        (left, left_z), (right, right_z) = _crossings(corners[:, part][:, triangle], y)
        begin = np.maximum(np.ceil(left - 1e-9), 0)
        counts = np.maximum(np.minimum(np.floor(right + 1e-9), shape[1] - 1) - begin + 1, 0).astype(np.intp)
        for rows in batches(counts, _BATCH):
            row, place = expand(counts[rows])
            row += rows.start
            x = begin[row] + place
            share = np.clip((x - left[row]) / np.maximum(right[row] - left[row], 1e-12), 0, 1)
            z = left_z[row] * (1 - share) + right_z[row] * share
            np.maximum.at(heights, (y[row] * shape[1] + x).astype(np.intp), z)


def _crossings(corners: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The x and z (2, N) at which the line at each `y` enters its triangle, and at which it leaves."""
    ends = np.roll(corners, -1, axis=0)
    rise = ends[..., 1] - corners[..., 1]
    offset = y - corners[..., 1]
    share = np.divide(offset, rise, out=np.where(offset == 0, 0.0, -1.0), where=rise != 0)
    crosses = (share >= 0) & (share <= 1)
    x, z = (corners[..., axis] * (1 - share) + ends[..., axis] * share for axis in (0, 2))
    left, right = np.where(crosses, x, np.inf).argmin(axis=0), np.where(crosses, x, -np.inf).argmax(axis=0)
    each = np.arange(len(y))
    return np.stack([x[left, each], z[left, each]]), np.stack([x[right, each], z[right, each]])
