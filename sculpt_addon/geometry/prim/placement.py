"""Where a face's texture lies: mapping, then rotation, repeats and offset."""

import math
from collections.abc import Sequence

import numpy as np

from .face_settings import FaceSettings
from .uv_matrices import turn

_TIE = 1e-6  # lets rounding noise fall on one side, so that a flat face is mapped in one piece


def planar_uvs(positions: np.ndarray, normals: np.ndarray, size: Sequence[float]) -> np.ndarray:
    """(N, 2) the UVs of planar mapping, which repeats twice a metre.

    `positions` and `normals` (N, 3) are those of the unit-size prim.
    """
    (x, y, z), (normal_x, normal_y, normal_z) = (positions * np.asarray(size)).T, normals.T
    faces_x = np.abs(normal_x) >= 0.5 - _TIE
    across_x = np.where(faces_x, 0, np.where(normal_y > _TIE, -1, 1))
    across_y = faces_x * np.sign(normal_x)
    # The way up is the normal x the way across, which has no Z.
    up = normal_z * (across_x * y - across_y * x) + z * (normal_x * across_y - normal_y * across_x)
    return 0.5 + 2 * np.stack([across_x * x + across_y * y, up], axis=1)


def untransformed(uvs: np.ndarray, face: FaceSettings) -> np.ndarray:
    """The inverse of `placed`, on one face. Neither repeat may be zero."""
    return (uvs - 0.5 - face.offset) / face.placement[1] @ turn(-_angle(face)) + 0.5


def _angle(face: FaceSettings) -> float:
    return face.rotation if math.isfinite(face.rotation) else 0


def placed(
    uvs: np.ndarray, planar: np.ndarray, numbers: np.ndarray, faces: Sequence[FaceSettings]
) -> np.ndarray:
    """(N, 2) float32: corners on the faces `numbers` (N,), rotated about the middle, repeated and offset.

    Each starts from `uvs` or from `planar`, by its face's mapping. What absurd settings overflow becomes 0.
    """
    rows = []
    for face in faces:
        cos, sin, (across, up) = math.cos(_angle(face)), math.sin(_angle(face)), face.placement[1]
        rows.append((cos * across, sin * across, -sin * up, cos * up, *face.offset, face.mapping == "PLANAR"))
    a, b, c, d, right, above, is_planar = np.array(rows).T.take(numbers, axis=1, mode="clip")
    u, v = np.where(is_planar, planar.T, uvs.T) - np.float64(0.5)
    result = np.empty((len(numbers), 2), np.float32)
    with np.errstate(all="ignore"):
        result[:, 0], result[:, 1] = a * u + b * v + right + 0.5, c * u + d * v + above + 0.5
    result[~np.isfinite(result)] = 0
    return result
