"""The long sharp edges of a mesh, which a good grid has lines along."""

import numpy as np

from ...labels import components
from ...vectors import dot, length, unit
from .mesh import Mesh

SHARP = np.radians(33)
_SHORTEST = 0.025  # as a share of the root of the area


def find_creases(mesh: Mesh) -> np.ndarray:
    """(E,): the crease that each edge belongs to, or -1. A crease ends where it forks or turns a corner."""
    sharp = np.flatnonzero(mesh.bends > SHARP)
    ends = mesh.edges.ends[sharp].ravel()
    outward = (unit(mesh.edge_vectors[sharp])[:, None] * [[1], [-1]]).reshape(-1, 3)
    passing = np.flatnonzero(np.bincount(ends)[ends] == 2)
    one, other = passing[np.argsort(ends[passing], kind="stable")].reshape(-1, 2).T
    straight = dot(outward[one], outward[other]) < -np.cos(SHARP)
    labels = components(len(sharp), one[straight] // 2, other[straight] // 2)
    is_long = np.bincount(labels, length(mesh.edge_vectors[sharp]))[labels] > _SHORTEST * np.sqrt(
        mesh.areas.sum()
    )
    # A short edge between two corners counts too, as at the corner of a thin plate.
    is_corner = np.bincount(ends[np.repeat(is_long, 2)], minlength=len(mesh.positions)) > 1
    is_long |= is_corner[ends].reshape(-1, 2).all(axis=1)
    creases = np.full(len(mesh.bends), -1)
    creases[sharp[is_long]] = labels[is_long]
    return creases
