"""The mesh that has one vertex for each sample."""

import numpy as np

from ..surface import Surface


def grid_surface(heights: np.ndarray, xs: np.ndarray, ys: np.ndarray, quads: bool = False) -> Surface:
    """`heights` (rows, columns) over `xs` (columns,) and `ys` (rows,), facing up, with its edges.

    Each cell is split from its south-west to its north-east corner, where a quad starts too.
    """
    rows, columns = heights.shape
    positions = np.empty((rows, columns, 3), np.float32)
    positions[..., 0], positions[..., 1], positions[..., 2] = xs, ys[:, None], heights
    vertex = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
    sw, se, ne, nw = vertex[:-1, :-1], vertex[:-1, 1:], vertex[1:, 1:], vertex[1:, :-1]
    runs = [(vertex[:, :-1], vertex[:, 1:]), (vertex[:-1], vertex[1:])] + ([] if quads else [(sw, ne)])
    edges, (eastward, northward, *diagonal) = _number_edges(runs)
    south, east, north, west = eastward[:-1], northward[:, 1:], eastward[1:], northward[:, :-1]
    if quads:
        corners, sides = [sw, se, ne, nw], [south, east, north, west]
    else:
        corners, sides = [sw, se, ne, sw, ne, nw], [south, east, *diagonal, *diagonal, north, west]
    faces = _interleave(corners).reshape(-1, 4 if quads else 3)
    return Surface.from_faces(
        positions.reshape(-1, 3), faces, edges=edges, corner_edges=_interleave(sides).reshape(-1)
    )


def _number_edges(runs: list[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, list[np.ndarray]]:
    """All edges (E, 2) from grids of their two ends, and for each grid the numbers of its edges."""
    edges = np.empty((sum(starts.size for starts, _ in runs), 2), np.int32)
    numbers, first = [], 0
    for starts, ends in runs:
        block = edges[first : first + starts.size].reshape(*starts.shape, 2)
        block[..., 0], block[..., 1] = starts, ends
        numbers.append(np.arange(first, first + starts.size, dtype=np.int32).reshape(starts.shape))
        first += starts.size
    return edges, numbers


def _interleave(grids: list[np.ndarray]) -> np.ndarray:
    """`np.dstack`, a few rows at a time so that the writes stay in the processor's cache."""
    result = np.empty((*grids[0].shape, len(grids)), np.int32)
    band = max(1, 16384 // result.shape[1])
    for row in range(0, len(result), band):
        np.stack([grid[row : row + band] for grid in grids], axis=2, out=result[row : row + band])
    return result


def without_vertices(surface: Surface, unwanted: np.ndarray) -> Surface:
    """Drop every face that touches an `unwanted` (V,) vertex, and the vertices that no face then uses.

    The faces must all have the same number of corners.
    """
    faces = surface.corners.reshape(len(surface.face_starts), -1)
    faces = faces[~unwanted[faces].any(axis=1)]
    used = np.zeros(len(unwanted), bool)
    used[faces] = True
    return Surface.from_faces(surface.positions[used], (np.cumsum(used, dtype=np.int32) - 1)[faces])
