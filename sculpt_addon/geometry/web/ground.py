"""A terrain with fewer triangles. Only the cells of its grid are merged; whatever else it has stays."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..terrain.simplify import simplify
from .primitive import SURFACE, Primitive

_OFF_GRID = 0.01  # of a cell


class Grid(NamedTuple):
    vertices: np.ndarray  # (rows, columns) from the south-west
    void: np.ndarray  # (rows, columns): the sample is beside something other than a whole cell
    cells: np.ndarray  # (T, 2): the row and column of each triangle's cell, or -1


def lighter_ground(ground: Primitive, limit: float, keeps_rim: bool, pause: Callable[[], None]) -> Primitive:
    """No sample is over `limit` above or below it. A rim that is kept still meets its neighbour."""
    others = (values for name, values in ground.attributes.items() if name not in SURFACE)
    is_painted = any((values != values[0]).any() for values in others)  # or divided into parts
    if ground.targets or is_painted or (grid := grid_of(ground)) is None:
        return ground
    is_merged = ~_beside(grid.void)
    stays = (grid.cells[:, 0] < 0) | ~is_merged[tuple(grid.cells.T)]
    margin = int(keeps_rim or stays.any())  # of void, whose shore is kept
    heights = np.pad(ground.positions[grid.vertices, 1], margin, "edge")
    void = np.pad(grid.void, margin, constant_values=True) if margin else None
    result = simplify(heights, limit, void=void, progress=lambda _: pause())
    corners = np.column_stack([result.rows, result.columns]).astype(np.int64)[result.faces] - margin
    corners = corners[is_merged[tuple((corners.sum(axis=1) // 3).T)]]  # less the halves of cells that stay
    return ground.with_triangles(np.vstack([grid.vertices[tuple(corners.T)].T, ground.triangles[stays]]))


def _beside(marks: np.ndarray) -> np.ndarray:
    """One row and column fewer: whether any of the four about each is marked."""
    return marks[1:, 1:] | marks[1:, :-1] | marks[:-1, 1:] | marks[:-1, :-1]


def grid_of(ground: Primitive) -> Grid | None:
    """None if too little of it is a grid."""
    plan, triangles = ground.positions[:, [2, 0]].astype(float) * (-1, 1), ground.triangles
    extents = np.ptp(plan[triangles], axis=1)
    usual = np.median(extents, axis=0)
    is_usual = (np.abs(extents - usual) < _OFF_GRID * usual).all(axis=1)
    if is_usual.mean() < 0.25:
        return None
    places = plan / extents[is_usual].mean(axis=0)
    phases = np.exp(2j * np.pi * places[triangles[is_usual, 0]]).sum(axis=0)
    places -= np.angle(phases) / (2 * np.pi)
    samples = np.rint(places).astype(np.int64)
    sides = np.diff(samples[triangles], axis=1)
    is_half = is_usual & (np.abs(places - samples) < _OFF_GRID).all(axis=1)[triangles].all(axis=1)
    is_half &= sides[:, 0, 1] * sides[:, 1, 0] - sides[:, 0, 0] * sides[:, 1, 1] == 1  # and facing up
    used = triangles[is_half]
    if not len(used):
        return None
    samples -= samples[used].min(axis=(0, 1))
    shape = samples[used].max(axis=(0, 1)) + 1
    if shape.prod() > 4 * len(used):
        return None
    vertices = np.full(shape, used[0, 0], np.int64)
    vertices[tuple(samples[used].T)] = used.T
    is_half[is_half] = (vertices[tuple(samples[used].T)] == used.T).all(axis=0)  # not so at a crease
    cells = np.where(is_half[:, None], samples[triangles].min(axis=1), -1)
    halves = np.bincount(np.ravel_multi_index(cells[is_half].T, shape - 1), minlength=(shape - 1).prod())
    return Grid(vertices, _beside(np.pad(halves.reshape(shape - 1) != 2, 1)), cells)
