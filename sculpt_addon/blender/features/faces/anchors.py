"""Where to write each face's number so that it is seen on that face."""

from typing import Any, cast

import bpy
import numpy as np
from mathutils import Matrix, Vector


def visible_anchors(obj: bpy.types.Object, eye: Matrix, is_perspective: bool, rays: int) -> dict[int, Vector]:
    """A world point deep inside what shows of each face of an evaluated object.

    `eye` is the camera's world matrix. The object is sampled by a grid with `rays` a side.
    """
    polygons = obj.data.polygons
    numbers, points = np.full(rays * rays, -1), {}
    for index, (origin, direction) in enumerate(_rays(obj, eye, is_perspective, rays) if polygons else ()):
        is_hit, point, normal, polygon = cast(Any, obj).ray_cast(origin, direction)
        if is_hit and normal.dot(direction) < 0:  # a ray can slip through an edge and hit the far side
            numbers[index], points[index] = polygons[polygon].material_index, point
    return {
        number: obj.matrix_world @ points[_deepest(numbers.reshape(rays, rays) == number)]
        for number in np.unique(numbers[numbers >= 0]).tolist()
    }


def _rays(obj: bpy.types.Object, eye: Matrix, is_perspective: bool, count: int) -> list[Any]:
    """Origins and directions, in the object's space, over the part of the view that it fills."""
    to_eye = eye.inverted_safe() @ obj.matrix_world
    box = np.array([to_eye @ Vector(corner) for corner in obj.bound_box])
    seen = (box[:, :2] / np.maximum(-box[:, 2:], 1e-6)).clip(-2, 2) if is_perspective else box[:, :2]
    xs, ys = np.linspace(seen.min(axis=0), seen.max(axis=0), count + 2)[1:-1].T
    across = np.stack([*np.meshgrid(xs, ys), np.zeros((count, count))], axis=2).reshape(-1, 3)
    origins = np.zeros(across.shape) if is_perspective else across + np.array([0, 0, box[:, 2].max() + 0.01])
    directions = across * is_perspective - (0, 0, 1)
    back = np.array(to_eye.inverted_safe())[:3]
    origins, directions = origins @ back[:, :3].T + back[:, 3], directions @ back[:, :3].T
    return list(zip(origins.tolist(), directions.tolist(), strict=True))


def _deepest(region: np.ndarray) -> int:
    """The flat index of a cell of the bool grid that lasts longest as the region's rim is worn away."""
    while True:
        padded = np.pad(region, 1)
        inner = region & padded[2:, 1:-1] & padded[:-2, 1:-1] & padded[1:-1, 2:] & padded[1:-1, :-2]
        if not inner.any():
            cells = np.flatnonzero(region)
            return int(cells[len(cells) // 2])
        region = inner
