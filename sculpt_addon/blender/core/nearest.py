"""Nearest-point searches through Blender's bounding volume hierarchy."""

from itertools import chain
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ...geometry.nearest import Nearest


def index_triangles(positions: np.ndarray, triangles: np.ndarray) -> Nearest:
    tree: Any = BVHTree.FromPolygons(positions.tolist(), triangles.tolist(), all_triangles=True)

    def nearest(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        places, _, found, _ = zip(*map(tree.find_nearest, points.tolist()), strict=True)
        coordinates = chain.from_iterable(place[:] for place in places)  # a slice is the fast way out
        return np.array(found), np.fromiter(coordinates, float, points.size).reshape(-1, 3)

    return nearest
