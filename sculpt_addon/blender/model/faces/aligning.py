"""Placing the textures of several prims' flat faces so that they join up."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from bpy.types import Context

from ....errors import ShapeError
from ....geometry.prim.aligning import Sheet, carried_uvs
from ....geometry.prim.face_settings import ALL_SIDES, FaceSettings
from ....geometry.prim.refit import Corners, refitted
from ...core import meshes
from ...core.frames import evaluated, world_matrix
from ..types import Object
from . import store
from .sizes import size_of


class _Face(NamedTuple):
    obj: Object
    number: int
    corners: Corners
    sheet: Sheet | None


def aligned_faces(
    context: Context, chosen: Mapping[Object, Sequence[int]]
) -> tuple[dict[Object, list[FaceSettings]], int, int]:
    """Each object's faces, the number that were aligned, and that of those which are not flat.

    The first leads; of a whole prim, its largest flat face.
    """
    with evaluated(context, chosen):
        found = [face for obj, numbers in chosen.items() for face in _faces(obj, numbers)]
    flat = [face for face in found if face.sheet]
    if len(flat) < 2:
        raise ShapeError("It takes two flat faces. Click them with Shift, last the one that is to lead")
    lead = flat[0]
    assert lead.sheet
    faces = {face.obj: list(store.faces_of(face.obj.data)) for face in flat}
    for face in flat:
        assert face.sheet
        target = carried_uvs(lead.sheet, lead.corners.uvs, face.sheet)
        planar = faces[face.obj][face.number]._replace(mapping="PLANAR")
        faces[face.obj][face.number] = refitted(face.corners, (planar,), size_of(face.obj), target).faces[0]
    return faces, len(flat), len(found) - len(flat)


def _faces(obj: Object, numbers: Sequence[int]) -> Iterator[_Face]:
    """Their corners have the UVs that are shown."""
    mesh, matrix = obj.data, world_matrix(obj)
    surface, normals = meshes.read_surface(mesh), meshes.read_array(mesh.corner_normals, "vector", 3)
    if surface.uvs is None:
        return
    owners, positions = surface.corner_numbers(), surface.positions[surface.corners]
    points = positions @ matrix[:3, :3].T + matrix[:3, 3]
    if ALL_SIDES in numbers:
        numbers = sorted(
            np.unique(owners).tolist(), key=lambda n: -np.sort(np.ptp(points[owners == n], axis=0))[1:].prod()
        )
    for number in numbers:
        own = owners == number
        corners = Corners(
            positions[own], normals[own], surface.uvs[own].astype(float), np.zeros(own.sum(), int)
        )
        yield _Face(
            obj, number, corners, Sheet.of(points[own], normals[own] @ np.linalg.pinv(matrix[:3, :3]))
        )
