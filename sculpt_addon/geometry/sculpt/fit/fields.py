"""Functions over a mesh whose level curves can become the rows of a grid.

A harmonic function has no peaks but those it is given, so each of its levels is one unbroken curve.
"""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from ...labels import components, renumber
from ...vectors import TINY, dot, length, unit
from .form import Form
from .mesh import NEXT, PREVIOUS, Mesh
from .solver import solve
from .symmetry import Mirrored, Symmetry

_ALONG_LEVEL = 0.45  # the most that a crease may climb, as a sine, and still be made a row


@dataclass(frozen=True, eq=False)
class Field:
    """`values` (V,) rise from 0 on the vertices `first` to 1 on `last`.

    On a ring they are turns about its hole, so whole numbers make no difference, and it has no ends.
    """

    form: Form
    values: np.ndarray
    first: np.ndarray
    last: np.ndarray
    row_levels: tuple[float, ...] = ()  # at which creases lie
    column_creases: np.ndarray | None = None  # (E,) as from `find_creases`: those that cross the levels
    symmetry: Symmetry | None = None  # that its grid is to have

    def difference(self, values: np.ndarray) -> np.ndarray:
        """A difference of values, taken the short way round."""
        return values - np.rint(values) if self.form.wraps_up else values

    def at_corners(self, mesh: Mesh) -> np.ndarray:
        """(T, 3), with no jump inside any triangle."""
        values = self.values[mesh.triangles]
        return values[:, :1] + self.difference(values - values[:, :1])


class Laplacian:
    def __init__(self, mesh: Mesh) -> None:
        self.mesh = mesh
        weights = np.bincount(mesh.edges.of_side, mesh.cotangents().clip(-100, 100).ravel() / 2)
        self.weights = np.maximum(weights, 0.01)  # a negative weight would allow stray peaks

    def potential(
        self,
        rises: np.ndarray,
        fixed: np.ndarray,
        groups: np.ndarray | None = None,
        loads: np.ndarray | float = 0.0,
        tolerance: float = 1e-9,
    ) -> np.ndarray:
        """(V,) values whose differences along the edges, added to `rises` (E,), leave the least energy.

        They are 0 at the vertices `fixed`, and equal within each of the `groups` (V,). `loads` push them up.
        """
        groups = np.arange(len(self.mesh.positions)) if groups is None else groups
        count = groups.max() + 1
        a, b = groups[self.mesh.edges.ends[:, 0]], groups[self.mesh.edges.ends[:, 1]]
        weights = self.weights * (a != b)
        inverse = 1 / (np.bincount(a, weights, count) + np.bincount(b, weights, count) + TINY)
        inverse[groups[fixed]] = 0

        def inflow(differences: np.ndarray) -> np.ndarray:
            flows = weights * differences
            return np.bincount(b, flows, count) - np.bincount(a, flows, count)

        target = loads - inflow(rises)
        return solve(lambda x: inflow(x[b] - x[a]), lambda x: x * inverse, target, tolerance, 1000)[groups]

    def smooth(self, field: Field, groups: np.ndarray | None = None) -> Field:
        """The harmonic field with the ends, or the winding, of `field`."""
        a, b = self.mesh.edges.ends.T
        rises = field.difference(field.values[b] - field.values[a])
        fixed = np.zeros(1, np.int64) if field.form.wraps_up else np.append(field.first, field.last)
        return replace(field, values=field.values + self.potential(rises, fixed, groups))

    def between(self, form: Form, first: np.ndarray, last: np.ndarray) -> Field:
        values = np.full(len(self.mesh.positions), 0.5)
        values[first], values[last] = 0, 1
        return self.smooth(Field(form, values, first, last))


def with_symmetry(field: Field, mirrored: Mirrored) -> Field | None:
    """None unless the mirror takes each level to itself, or the levels to each other in reverse."""
    own, image = field.values, field.values[mirrored.partner]
    total = own[mirrored.on_plane(0)] * 2 if field.form.wraps_up else 1
    for dimension, gaps in enumerate((own + image - total, own - image)):
        if np.abs(field.difference(gaps)).max() < 0.1:
            values = own - field.difference(gaps) / 2
            return replace(field, values=values, symmetry=Symmetry(mirrored.axis, dimension))
    return None


def follow_creases(laplacian: Laplacian, field: Field, creases: np.ndarray) -> Field:
    """Make each crease that nearly follows a level do so exactly, and mark the others as columns."""
    mesh = laplacian.mesh
    edges = np.flatnonzero(creases >= 0)
    labels, vectors = creases[edges], mesh.edge_vectors[edges]
    uphill = unit(_gradients(mesh, field))[mesh.edges.sides[edges] // 3]
    climbs = np.abs(dot(uphill, vectors[:, None])).mean(axis=1)
    is_row = np.bincount(labels, climbs - _ALONG_LEVEL * length(vectors))[labels] < 0
    leaders = components(len(mesh.positions), *mesh.edges.ends[edges[is_row]].T)
    if np.isin(leaders[field.first], leaders[field.last]).any():
        return field
    values = field.values[leaders]
    values[np.isin(leaders, leaders[field.first])] = 0
    values[np.isin(leaders, leaders[field.last])] = 1
    field = laplacian.smooth(replace(field, values=values), renumber(leaders)[1])
    levels = np.unique(field.values[mesh.edges.ends[edges[is_row], 0]])
    columns = creases.copy()
    columns[edges[is_row]] = -1
    return replace(field, row_levels=tuple(levels), column_creases=columns)


def spread_evenly(laplacian: Laplacian, field: Field) -> Field:
    """Draw the levels into the ears and limbs that a harmonic field passes by: make those conduct less."""
    if field.form.wraps_up:
        return field
    mesh, laplacian = laplacian.mesh, copy(laplacian)
    for _ in range(3):
        order = np.argsort(field.values, kind="stable")
        below = np.interp(field.values, field.values[order], np.cumsum(mesh.vertex_areas[order]))
        below /= below.max()
        latitudes = np.arccos(1 - 2 * below) if field.form.poles else below
        slopes = length(_gradients(mesh, replace(field, values=latitudes)))
        slopes = mesh.sum_at_vertices(slopes[:, None])[:, 0] / (mesh.vertex_areas + TINY)
        slopes = slopes[mesh.edges.ends].mean(axis=1)
        laplacian.weights = laplacian.weights * (slopes / (np.median(slopes) + TINY)).clip(0.1, 10) ** 0.8
        field = laplacian.smooth(field)
    return field


def _gradients(mesh: Mesh, field: Field) -> np.ndarray:
    """(T, 3) uphill in each triangle, times twice its area."""
    corners = mesh.positions[mesh.triangles]
    opposite = corners[:, PREVIOUS] - corners[:, NEXT]
    return np.cross(mesh.normals, np.einsum("tk,tki->ti", field.at_corners(mesh), opposite))
