"""Where to write each face's number so that it is seen on that face."""

from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from .. import meshes

_MOST_RAYS = 48  # for each face


def visible_anchors(obj: Any, eye: Matrix, is_perspective: bool) -> dict[int, Vector]:
    """A world point near the middle of what shows of each face of an evaluated object.

    `eye` is the camera's world matrix. A face that the object itself hides is left out.
    """
    mesh = obj.data
    if not mesh.polygons:
        return {}
    centres = meshes.read_array(mesh.polygons, "center", 3)
    to_object = obj.matrix_world.inverted_safe() @ eye
    if is_perspective:
        to_eye = np.array(to_object.translation) - centres
    else:
        to_eye = np.broadcast_to(np.array(to_object.col[2][:3]), centres.shape)
    facing = (meshes.read_array(mesh.polygon_normals, "vector", 3) * to_eye).sum(axis=1)
    shown_area = meshes.read_array(mesh.polygons, "area") * facing
    numbers = meshes.read_array(mesh.polygons, "material_index", dtype=np.int32)
    anchors = {}
    for number in np.unique(numbers).tolist():
        front = np.flatnonzero((numbers == number) & (shown_area > 1e-7))
        tried = front[np.linspace(0, len(front) - 1, min(len(front), _MOST_RAYS)).astype(int)]
        seen = [face for face in tried if _is_clear(obj, Vector(centres[face]), Vector(to_eye[face]))]
        if seen:
            middle = np.average(centres[seen], axis=0, weights=shown_area[seen])
            toward = Vector(to_eye[seen[0]]).normalized()
            is_hit, point, _, face = obj.ray_cast(Vector(middle.tolist()) + 4 * toward, -toward)
            if not is_hit or numbers[face] != number:
                point = Vector(centres[seen][np.linalg.norm(centres[seen] - middle, axis=1).argmin()])
            anchors[number] = obj.matrix_world @ point
    return anchors


def _is_clear(obj: Any, point: Vector, to_eye: Vector) -> bool:
    toward = to_eye.normalized()
    return not obj.ray_cast(point + 0.01 * toward, toward)[0]
