"""Finding that a surface is its own mirror image, across the middle of one of its axes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...vectors import length
from .matching import Finder
from .mesh import Mesh
from .remesh import split_at

# As shares of the diagonal. Faces get more room, since the two sides may split their quads differently.
_VERTEX_GAP, _FACE_GAP, _FACE_RMS = 0.002, 0.03, 0.004
_MOST_VERTICES = 40_000  # that are compared


class Symmetry(NamedTuple):
    """How a grid mirrors itself."""

    axis: int  # of space
    dimension: int  # of the grid: 0 if its first row mirrors its last, 1 if its columns do so


def mirror_signs(axis: int | None) -> np.ndarray:
    """(3,) to multiply positions by."""
    return np.where(np.arange(3) == axis, -1.0, 1.0)


def mirror_axis(source: Finder) -> int | None:
    """The first axis that mirrors `source`, which is centred and has a diagonal of 1."""
    return next((axis for axis in range(3) if lies_on(source.mesh, mirror_signs(axis), source)), None)


def lies_on(mesh: Mesh, signs: np.ndarray, other: Finder) -> bool:
    """Whether `mesh`, multiplied by `signs` (3,), is on the surface of `other` and faces the same way."""
    for count in (100, _MOST_VERTICES):
        points = mesh.positions[:: len(mesh.positions) // count + 1] * signs
        if length(other.nearest(points).points - points).max() > _VERTEX_GAP:
            return False
    triangles, weights = mesh.sample(1000, mesh.areas)
    points = mesh.points(triangles, weights) * signs
    matches = other.nearest_facing(points, mesh.normals[triangles] * signs)
    gaps = length(matches.points - points)
    is_close = gaps.max() < _FACE_GAP and np.mean(gaps**2) < _FACE_RMS**2
    return bool(is_close and np.mean(matches.facing > 0) > 0.95)


@dataclass(frozen=True, eq=False)
class Mirrored:
    """A mesh whose one half is the image of the other, vertex for vertex."""

    mesh: Mesh
    axis: int
    partner: np.ndarray  # (V,): each vertex's image, which on the plane is itself

    def on_plane(self, vertex: int) -> int:
        """The vertex of the plane that is nearest to this one, and not on a rim if there is a choice."""
        seam = np.flatnonzero(self.partner == np.arange(len(self.partner)))
        seam = inner if len(inner := np.setdiff1d(seam, self.mesh.rim_sides()[0])) else seam
        return int(seam[length(self.mesh.positions[seam] - self.mesh.positions[vertex]).argmin()])

    def poles(self, pair: np.ndarray) -> np.ndarray:
        """Two vertices near `pair` that are each other's image, or else both on the plane."""
        first, last = self.mesh.positions[pair]
        if length(first * mirror_signs(self.axis) - last) < abs(first[self.axis]):
            return np.array([pair[0], self.partner[pair[0]]])
        return np.array([self.on_plane(vertex) for vertex in pair])


def mirrored(mesh: Mesh, axis: int) -> Mirrored | None:
    """One half of `mesh` joined to its image. None if that is not the same kind of surface."""
    whole, heights = split_at(mesh, mesh.positions[:, axis])
    positions = whole.positions.copy()
    positions[:, axis] = heights
    half = Mesh(positions, whole.triangles[heights[whole.triangles].max(axis=1) > 0]).compact()
    if len(half.triangles) == 0:
        return None
    count, apart = len(half.positions), np.flatnonzero(half.positions[:, axis])
    partner = np.append(np.arange(count), apart)
    partner[apart] = count + np.arange(len(apart))
    joined = Mesh(
        np.concatenate([half.positions, half.positions[apart] * mirror_signs(axis)]),
        np.concatenate([half.triangles, partner[half.triangles[:, ::-1]]]),
    )
    is_alike = joined.edges.counts.max() <= 2 and joined.euler == mesh.euler
    return Mirrored(joined, axis, partner) if is_alike and len(apart) < count else None
