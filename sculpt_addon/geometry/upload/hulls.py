"""Convex hulls of few points."""

from typing import NamedTuple

import numpy as np

from ..vectors import dot, length, unit

# Takes an outer product to the cross product. On so few rows, np.cross is mostly overhead.
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).reshape(9, 3)
_THINNEST = 0.01
_BOX_POINTS = 8  # up to here a hull is as tight as it can be, so that a floor stays level


class Hull(NamedTuple):
    points: np.ndarray  # (N, 3)
    corners: np.ndarray  # (T, 3, 3)
    normals: np.ndarray  # (T, 3)

    def holds(self, points: np.ndarray, margin: float) -> np.ndarray:
        """(N,): whether each of `points` (N, 3) is inside, or within about `margin`."""
        low, high = self.points.min(axis=0) - margin, self.points.max(axis=0) + margin
        is_inside = ((points > low) & (points < high)).all(axis=1)
        offsets = dot(self.normals, self.corners[:, 0]) + margin
        is_inside[is_inside] = (points[is_inside] @ self.normals.T < offsets).all(axis=1)
        return is_inside


def hull_of(points: np.ndarray, tolerance: float, most: int) -> Hull:
    """Takes the farthest of `points` (N, 3) until the rest are within `tolerance`, or there are `most`.

    Points in one plane are given some thickness.
    """
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    points, faces = _tetrahedron(points - middle)
    size = length(points).max()
    bias = 1e-5 * length(points)  # of points that are equally far, a corner is taken
    outside = np.arange(len(points))
    while True:
        corners = points[faces]
        sides = (corners[:, 1:] - corners[:, :1]).reshape(-1, 6)
        normals = unit((sides[:, :3, None] * sides[:, None, 3:]).reshape(-1, 9) @ _CROSS)
        heights = points[outside] @ normals.T - dot(normals, corners[:, 0])
        gaps = heights.max(axis=1, initial=0)
        count = len(faces) // 2 + 2
        enough = max(tolerance if count >= _BOX_POINTS else 0, 1e-4 * size)
        if count >= most or gaps.max(initial=0) <= enough:
            return Hull(points[np.unique(faces)] + middle, corners + middle, normals)
        farthest = np.argmax(gaps + bias[outside])
        is_seen = heights[farthest] > 1e-9 * size
        seen = {
            (a, b) for face in faces[is_seen].tolist() for a, b in zip(face, face[1:] + face[:1], strict=True)
        }
        new = [(a, b, outside[farthest]) for a, b in sorted(seen) if (b, a) not in seen]
        faces = np.concatenate([faces[~is_seen], new])
        outside = outside[gaps > 1e-9 * size]


def _tetrahedron(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points, with any that thickness needed, and four faces (4, 3) among them."""
    bias = 1e-5 * length(points)
    chosen = [int(bias.argmax())]
    rest, axes = points - points[chosen[0]], np.eye(3)  # what the chosen points do not span
    for _ in range(3):
        chosen.append(int(np.argmax(length(rest) + bias)))
        if length(rest[chosen[-1]]) < _THINNEST / 100:
            step = unit(axes[length(axes).argmax()]) * _THINNEST / 2
            return _tetrahedron(np.concatenate([points - step, points + step]))
        way = unit(rest[chosen[-1]])
        rest, axes = rest - np.outer(rest @ way, way), axes - np.outer(axes @ way, way)
    a, b, c, d = chosen
    if np.linalg.det(points[[b, c, d]] - points[a]) > 0:
        b, c = c, b
    return points, np.array([(a, b, c), (a, d, b), (b, d, c), (c, d, a)])
