"""Measuring made sculpts through the plain map reader, and outlines to make them from."""

import numpy as np
from PIL import Image, ImageDraw

from tests.viewer_sculpts import viewer_bytes

LODS = ["HIGH", "MEDIUM", "LOW", "LOWEST"]


def polar(radii, angles):
    return np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=1)


_ARC, _COIL = np.linspace(0.7, 5.6, 200), np.linspace(0, 11, 400)
POLYGONS = {
    "L": np.array([(0, 0), (2, 0), (2, 1), (1, 1), (1, 3), (0, 3)], float),
    "U": np.array([(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)], float),
    "E": np.array([0, 0, 3, 0, 3, 1, 1, 1, 1, 2, 2.5, 2, 2.5, 3, 1, 3, 1, 4, 3, 4, 3, 5, 0, 5]).reshape(
        -1, 2
    ),
    "star": polar(np.array([1, 0.4] * 5), np.arange(10) * np.pi / 5),
    "gear": polar(np.array([1, 1, 0.75, 0.75] * 12), np.arange(48) * np.pi / 24),
    "comb": np.array(
        [(0, -1), (11, -1)] + [(11 - i // 2, [4, 4, 0, 0][(i - 1) % 4]) for i in range(1, 23)], float
    ),
}
CURVED = {
    "horseshoe": np.vstack([polar(1, _ARC), polar(0.6, _ARC[::-1])]),
    "spiral": np.vstack([polar(1 + _COIL / 4, _COIL), polar(0.3 + _COIL / 4, _COIL)[::-1]]),
}


def drawn(sculpt, lod="HIGH"):
    """(R, C, 3) in metres."""
    return (viewer_bytes(sculpt.pixels, sculpt.stitching, lod) / 255 - 0.5) * sculpt.size + sculpt.center


def triangles(points):
    """(T, 3, D): the viewer's triangles on the grid `points`."""
    a, b, k, d = points[:-1, :-1], points[:-1, 1:], points[1:, 1:], points[1:, :-1]
    return np.stack([np.stack([a, k, d], 2), np.stack([a, b, k], 2)]).reshape(-1, 3, points.shape[2])


def area_vectors(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def shoelace(polygon):
    x, y = np.transpose(polygon)
    return abs(x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2


def covered(polygons, side):
    """The (side, side) mask of polygons given in pixels, with y up."""
    picture = Image.new("L", (4 * side, 4 * side))
    pen = ImageDraw.Draw(picture)
    for polygon in polygons:
        pen.polygon((4 * polygon).ravel().tolist(), 255)
    return np.asarray(picture.reduce(4)) > 127


def overlap(first, second):
    return (first & second).sum() / (first | second).sum()
