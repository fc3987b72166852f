"""How far a grid is from the surface that it follows, and how evenly it lies."""

from typing import NamedTuple

import numpy as np

from ...vectors import TINY, dot, length, unit
from .matching import Finder
from .mesh import Mesh


class Error(NamedTuple):
    """Distances run both ways between the surfaces, as shares of the source's bounding diagonal."""

    rms: float
    worst: float
    folded: float  # the share of the grid's area that faces against the source
    at_points: np.ndarray  # (P,): the worst distance beside each of the grid's points


def measure(source: Finder, grid: Finder, samples: int) -> Error:
    at_points = np.zeros(len(grid.mesh.positions))

    def note(triangles: np.ndarray, places: np.ndarray, distances: np.ndarray) -> None:
        corners = grid.mesh.weights(triangles, places).argmax(axis=1)
        np.maximum.at(at_points, grid.mesh.triangles[triangles, corners], distances)

    points, _, _ = _spread(source.mesh, samples)
    vertices = source.mesh.positions[:: len(source.mesh.positions) // samples + 1]
    points = np.concatenate([points, vertices])
    matches = grid.nearest(points)
    inward = length(matches.points - points)
    note(matches.triangles, matches.points, inward)

    points, normals, triangles = _spread(grid.mesh, samples)
    matches = source.nearest(points, normals)
    outward = length(matches.points - points)
    note(triangles, points, outward)
    folded = np.mean(source.turned_to_face(matches, points, normals).facing < 0)

    points = grid.mesh.positions
    at_points = np.maximum(at_points, length(source.nearest(points).points - points))
    rms = np.sqrt(np.mean(np.square([inward[:samples], outward])))
    return Error(float(rms), float(at_points.max()), float(folded), at_points)


def _spread(mesh: Mesh, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points spread by area, with their normals and triangles."""
    triangles, weights = mesh.sample(count, mesh.areas + TINY, seed=1)
    return mesh.points(triangles, weights), mesh.normals[triangles], triangles


def skew(points: np.ndarray) -> float:
    """Of a grid (R, C, 3): 0 if its rows and columns cross squarely, up to 1 as they close up."""
    rising, falling = points[1:, 1:] - points[:-1, :-1], points[1:, :-1] - points[:-1, 1:]
    return float(np.mean(dot(unit(rising + falling), unit(rising - falling)) ** 2))
