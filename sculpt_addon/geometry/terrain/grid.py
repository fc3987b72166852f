"""The mesh that has one vertex for each sample."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..surface import Surface


def grid_surface(heights: np.ndarray, xs: np.ndarray, ys: np.ndarray, quads: bool = False) -> Surface:
    """`heights` (rows, columns) over `xs` (columns,) and `ys` (rows,), facing up, with its edges.

    Each cell is split from its south-west to its north-east corner, where a quad starts too.
    """
    rows, columns = heights.shape
    positions = np.empty((rows, columns, 3), np.float32)
    positions[..., 0], positions[..., 1], positions[..., 2] = xs, ys[:, None], heights
    vertex = np.arange(2 * columns, dtype=np.int32).reshape(2, columns)  # of the first row of cells
    sw, se, ne, nw = vertex[0, :-1], vertex[0, 1:], vertex[1, 1:], vertex[1, :-1]
    runs = [(sw, se, rows), (*vertex, rows - 1)] + ([] if quads else [(sw, ne, rows - 1)])
    edges, (eastward, northward, *diagonal) = _number_edges(runs, columns)
    across = columns - 1
    south, north = (eastward, across), (eastward + across, across)
    east, west = (northward[1:], columns), (northward[:-1], columns)
    if quads:
        corners, sides = [sw, se, ne, nw], [south, east, north, west]
    else:
        middle = diagonal[0], across
        corners, sides = [sw, se, ne, sw, ne, nw], [south, east, middle, middle, north, west]
    faces, corner_edges = (np.empty((rows - 1, across, len(corners)), np.int32) for _ in range(2))
    _count_up(faces, corners, [columns] * len(corners))
    _count_up(corner_edges, *zip(*sides, strict=True))
    return Surface.from_faces(
        positions.reshape(-1, 3),
        faces.reshape(-1, 4 if quads else 3),
        edges=edges,
        corner_edges=corner_edges.reshape(-1),
    )


def _number_edges(
    runs: Sequence[tuple[np.ndarray, np.ndarray, int]], columns: int
) -> tuple[np.ndarray, list[np.ndarray]]:
    """All edges (E, 2), and the numbers of each run's first row. A run is that row's ends, and a count."""
    edges = np.empty((sum(len(starts) * rows for starts, _, rows in runs), 2), np.int32)
    numbers, first = [], 0
    for starts, ends, rows in runs:
        block = edges[first : first + len(starts) * rows]
        _count_up(block.reshape(rows, -1, 2), (starts, ends), (columns, columns))
        numbers.append(np.arange(first, first + len(starts), dtype=np.int32))
        first += len(block)
    return edges, numbers


def _count_up(table: np.ndarray, firsts: Sequence[np.ndarray], steps: Sequence[int]) -> None:
    """Fill `table` (rows, N, K) from K arrays for its first row, and what each gains from row to row."""
    table[0] = np.stack(firsts, axis=1)
    step = np.tile(np.array(steps, np.int32), (table.shape[1], 1))
    for below, above in pairwise(table):
        np.add(below, step, out=above)


def without_vertices(surface: Surface, unwanted: np.ndarray) -> Surface:
    """Drop every face that touches an `unwanted` (V,) vertex, and the vertices that no face then uses.

    The faces must all have the same number of corners.
    """
    faces = surface.corners.reshape(len(surface.face_starts), -1)
    faces = faces[~unwanted[faces].any(axis=1)]
    used = np.zeros(len(unwanted), bool)
    used[faces] = True
    return Surface.from_faces(surface.positions[used], (np.cumsum(used, dtype=np.int32) - 1)[faces])
