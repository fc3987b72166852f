"""Finding the nearest point of a surface."""

from typing import NamedTuple

import numpy as np

from ...nearest import Indexer
from ...vectors import dot, length
from .mesh import Mesh


class Matches(NamedTuple):
    triangles: np.ndarray  # (N,)
    points: np.ndarray  # (N, 3)
    facing: np.ndarray  # (N,): the cosine between the two normals


class Finder:
    """For a mesh whose diagonal is about 1."""

    def __init__(self, mesh: Mesh, indexer: Indexer) -> None:
        self.mesh = mesh
        self._solid = np.flatnonzero(mesh.areas >= min(1e-14, mesh.areas.max()))
        self._nearest = indexer(mesh.positions, mesh.triangles[self._solid])

    def nearest(self, points: np.ndarray, normals: np.ndarray | None = None) -> Matches:
        found, places = self._nearest(points) if len(points) else (np.zeros(0, np.int64), points)
        triangles = self._solid[found]
        facing = np.ones(len(points)) if normals is None else dot(self.mesh.normals[triangles], normals)
        return Matches(triangles, places, facing)

    def nearest_facing(self, points: np.ndarray, normals: np.ndarray) -> Matches:
        """The same, but where that is the wrong side of a thin wall or a narrow gap, the right side."""
        return self.turned_to_face(self.nearest(points, normals), points, normals)

    def turned_to_face(self, matches: Matches, points: np.ndarray, normals: np.ndarray) -> Matches:
        matches = Matches(*(values.copy() for values in matches))
        reach = length(matches.points - points) + 1e-3
        for leap in (2, -2):
            wrong = np.flatnonzero(matches.facing < -0.3)
            again = self.nearest(points[wrong] + leap * reach[wrong, None] * normals[wrong], normals[wrong])
            better = (again.facing > 0.5) & (length(again.points - points[wrong]) < 3 * reach[wrong])
            for old, new in zip(matches, again, strict=True):
                old[wrong[better]] = new[better]
        return matches
