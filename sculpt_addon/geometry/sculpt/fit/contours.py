"""Tracing the level curves of a field."""

from typing import NamedTuple

import numpy as np

from ...batches import expand
from ...labels import pair_keys
from ...vectors import TINY
from .fields import Field
from .mesh import NEXT, Mesh

_END = 1e-9  # how far inside its ends a field is traced


class Contour(NamedTuple):
    """Seen from the front, with higher levels above, it runs to the right."""

    points: np.ndarray  # (N, 3); a closed curve does not repeat its first point
    creases: np.ndarray  # (N,): the column crease that each point is on, or -1


def choose_levels(mesh: Mesh, field: Field, count: int) -> np.ndarray:
    """About `count` rising levels that share out the area and the curvature, and include every crease's."""
    bending = mesh.bending[mesh.edges.of_side].reshape(-1, 3).sum(axis=1)
    shares = mesh.areas / mesh.areas.sum() + 0.5 * bending / (bending.sum() + 1)
    triangles, weights = mesh.sample(60 * count, shares)
    values = (field.at_corners(mesh)[triangles] * weights).sum(axis=1)
    creases = np.array(field.row_levels)
    if field.form.wraps_up:
        levels, creases = np.quantile(values % 1, (np.arange(count) + 0.5) / count), creases % 1
    else:
        levels = np.quantile(values, np.arange(1, count - 1) / (count - 1))
        levels, creases = np.append(levels, [0, 1]).clip(_END, 1 - _END), creases.clip(_END, 1 - _END)
    return np.unique(np.append(levels, creases))


def trace(mesh: Mesh, field: Field, levels: np.ndarray) -> list[Contour]:
    """The longest curve at each level that has one."""
    # A vertex's rank is the number of levels below it, which settles ties once for all of its edges.
    values = field.values % 1 if field.form.wraps_up else field.values
    ranks = np.searchsorted(levels, values)
    starts, stops = mesh.triangles.ravel(), mesh.triangles[:, NEXT].ravel()
    rises = field.difference(values[stops] - values[starts])
    turns = np.rint(values[starts] + rises - values[stops]).astype(np.int64)
    steps = ranks[stops] + turns * len(levels) - ranks[starts]

    sides, nth = expand(np.abs(steps))
    lowest = ranks[starts] + np.minimum(steps, 0)
    lap, level = np.divmod(lowest[sides] + nth, len(levels))
    shares = ((levels[level] + lap - values[starts[sides]]) / (rises[sides] + TINY)).clip(0, 1)
    a, b = starts[sides], stops[sides]
    points = mesh.positions[a] + shares[:, None] * (mesh.positions[b] - mesh.positions[a])
    edges = mesh.edges.of_side[sides]
    creases = _creases_at(mesh, field, edges, np.where(shares < 1e-6, a, np.where(shares > 1 - 1e-6, b, -1)))

    # A curve enters each triangle by a falling side and leaves by a rising one.
    _, example, nodes = np.unique(pair_keys(level, edges), return_index=True, return_inverse=True)
    order = np.argsort((sides // 3 * len(levels) + level) * 2 + (steps[sides] > 0))
    entering, leaving = nodes[order[: len(order) // 2 * 2]].reshape(-1, 2).T
    longest: dict[int, np.ndarray] = {}
    for path in _paths(len(example), entering, leaving):
        crossings = example[path]
        if len(path) > len(longest.get(level[crossings[0]], ())):
            longest[level[crossings[0]]] = crossings
    return [Contour(points[longest[key]], creases[longest[key]]) for key in sorted(longest)]


def _creases_at(mesh: Mesh, field: Field, edges: np.ndarray, vertices: np.ndarray) -> np.ndarray:
    """The crease of each crossing on `edges`, or at `vertices` where those are not -1."""
    if field.column_creases is None:
        return np.full(len(edges), -1)
    of_vertex = np.full(len(mesh.positions) + 1, -1)
    on_crease = field.column_creases >= 0
    of_vertex[mesh.edges.ends[on_crease]] = field.column_creases[on_crease, None]
    return np.where(on_crease[edges], field.column_creases[edges], of_vertex[vertices])


def _paths(count: int, sources: np.ndarray, targets: np.ndarray) -> list[list[int]]:
    """The chains, then the loops, that links from `sources` to `targets` make of `count` nodes."""
    table = np.full(count, -1)
    table[sources] = targets
    following = table.tolist()
    paths = []
    for node in (*np.flatnonzero(np.bincount(targets, minlength=count) == 0).tolist(), *range(count)):
        path = []
        while node >= 0 and following[node] != -2:
            path.append(node)
            following[node], node = -2, following[node]
        if path:
            paths.append(path)
    return paths
