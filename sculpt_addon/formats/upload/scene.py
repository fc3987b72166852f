"""One level of an upload, in the terms that glTF and Collada share."""

from typing import NamedTuple

import numpy as np

from ...geometry.lean.triangles import Triangles


class Picture(NamedTuple):
    name: str  # of its file
    data: bytes  # PNG or JPEG


class Material(NamedTuple):
    name: str  # by which the uploader sorts a prim's faces
    color: tuple[float, ...] = (1, 1, 1, 1)  # sRGB, and alpha
    picture: Picture | None = None


class Face(NamedTuple):
    material: Material
    positions: np.ndarray  # (V, 3) float32
    normals: np.ndarray
    uvs: np.ndarray  # (V, 2)
    triangles: np.ndarray  # (T, 3)

    @classmethod
    def of(cls, mesh: Triangles, middle: np.ndarray, material: Material) -> "Face":
        corners, triangles = mesh.indexed()
        positions, normals, uvs = (
            values.reshape(3 * len(mesh), -1)[corners].astype(np.float32)
            for values in (mesh.positions - middle, mesh.normals, mesh.uvs)
        )
        return cls(material, positions, normals, uvs, triangles)


class Node(NamedTuple):
    label: str
    position: np.ndarray  # (3,) in metres, with Z up
    faces: list[Face]
