"""Where a face's texture lies: mapping, then rotation, repeats and offset."""

import math
from collections.abc import Sequence

import numpy as np

from .face_settings import FaceSettings

_TIE = 1e-6  # lets rounding noise fall on one side, so that a flat face is mapped in one piece


def place(
    uvs: np.ndarray, positions: np.ndarray, normals: np.ndarray, size: Sequence[float], face: FaceSettings
) -> np.ndarray:
    """(N, 2) final UVs. `positions` and `normals` (N, 3) are those of the unit-size prim."""
    return transformed(planar_uvs(positions, normals, size) if face.mapping == "PLANAR" else uvs, face)


def planar_uvs(positions: np.ndarray, normals: np.ndarray, size: Sequence[float]) -> np.ndarray:
    """(N, 2) the UVs of planar mapping, which repeats twice a metre."""
    faces_x = np.abs(normals[:, 0]) >= 0.5 - _TIE
    across = np.zeros(normals.shape)
    across[:, 0] = np.where(faces_x, 0, np.where(normals[:, 1] > _TIE, -1, 1))
    across[:, 1] = np.where(faces_x, np.sign(normals[:, 0]), 0)
    points = positions * np.asarray(size)
    return 0.5 + 2 * np.stack(
        [(axis * points).sum(axis=1) for axis in (across, np.cross(normals, across))], 1
    )


def transformed(uvs: np.ndarray, face: FaceSettings) -> np.ndarray:
    """`uvs` (N, 2) rotated about the middle of the texture, repeated and offset."""
    matrix = _rotation(face) * face.repeats
    return (matrix.T @ uvs.T + (0.5 + np.array(face.offset) - matrix.sum(axis=0) / 2)[:, None]).T


def untransformed(uvs: np.ndarray, face: FaceSettings) -> np.ndarray:
    """The inverse of `transformed`. Neither repeat may be zero."""
    return (uvs - 0.5 - face.offset) / face.repeats @ _rotation(face).T + 0.5


def _rotation(face: FaceSettings) -> np.ndarray:
    angle = face.rotation if math.isfinite(face.rotation) else 0
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])
