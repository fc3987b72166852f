"""Which point of the source each pixel of a fitted sculpt's texture shows."""

import numpy as np

from ...vectors import TINY, area_vectors, length, unit
from .matching import Matches
from .mesh import Mesh
from .search import Fit

_INSET = 2e-4  # of the mesh's diagonal


def source_points(fit: Fit, side: int, rows: range) -> np.ndarray:
    """(len(rows) * side, 3) for those `rows` of a square texture, counted from the bottom."""
    up, across = fit.grid.cells
    v, u = np.meshgrid(
        (np.array(rows) + 0.5) / side * up, (np.arange(side) + 0.5) / side * across, indexing="ij"
    )
    (row, rise), (column, run) = np.divmod(v.ravel(), 1), np.divmod(u.ravel(), 1)
    row, column = row.astype(np.int64), column.astype(np.int64)

    diagonal = length(fit.box.size)
    grid = (fit.box.from_bytes(fit.values) - fit.box.center) / diagonal
    is_upper = rise > run
    corners = np.stack(
        [grid[row, column], grid[row + is_upper, column + ~is_upper], grid[row + 1, column + 1]], axis=1
    )
    weights = np.stack([1 - np.maximum(rise, run), np.abs(rise - run), np.minimum(rise, run)], axis=1)
    normals = unit(area_vectors(corners)) * np.where(is_upper, -1, 1)[:, None]
    matches = fit.source.nearest_facing(
        np.einsum("nk,nki->ni", weights, corners) * fit.signs, normals * fit.signs
    )
    return matches.points * fit.signs * diagonal + fit.box.center


def inside_faces(mesh: Mesh, matches: Matches) -> np.ndarray:
    """(N, 3): the points, moved a little way from their faces' edges, past which a ray could slip."""
    inward = mesh.positions[mesh.triangles[matches.triangles]].mean(axis=1) - matches.points
    return matches.points + inward * np.minimum(_INSET / (length(inward) + TINY), 0.5)[:, None]
