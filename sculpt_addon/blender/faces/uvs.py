"""Baking texture placement into the first UV layer."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...geometry.prim import placement
from ...geometry.prim.face_settings import FaceSettings
from .. import meshes, rebuild
from ..live.state import generator_of
from . import store

# The UVs before placement, kept only once a face has any. Blender would list a 2D attribute as a UV map.
_UNPLACED = ".prim_unplaced_uv"


def place_afresh(mesh: Any, normals: Any = None) -> None:
    """Place every face's texture on a mesh that has just been built, whose UVs are not yet placed."""
    if _UNPLACED in mesh.attributes:
        mesh.attributes.remove(mesh.attributes[_UNPLACED])
    if not mesh.prim_faces.entries or not mesh.loops:
        return
    faces = store.faces_of(mesh)
    if all(face.placement == store.BLANK.placement for face in faces):
        return
    corners = _Corners(mesh, faces, normals, is_as_built=True)
    size = tuple(mesh.prim_faces.size)
    for face in {face.placement: face for face in faces}.values():
        if face.placement != store.BLANK.placement:
            chosen = np.array([other.placement == face.placement for other in faces] + [False])
            mask = chosen.take(corners.numbers, mode="clip")
            corners.uvs[mask] = corners.placed(mask, face, size)
    corners.write()


def move(mesh: Any, before: Sequence[FaceSettings], size: Sequence[float]) -> None:
    """Place the textures anew after the settings `before`, or the size, have changed.

    UVs that were edited by hand are carried along under default mapping. A change of size leaves them be.
    """
    faces, old_size = store.faces_of(mesh), tuple(mesh.prim_faces.size)
    mesh.prim_faces.size = size
    size = tuple(mesh.prim_faces.size)
    changed = [
        (number, old, new)
        for number, (old, new) in enumerate(zip(before, faces, strict=True))
        if old.placement != new.placement or (new.mapping == "PLANAR" and size != old_size)
    ]
    if not changed or not mesh.loops:
        return
    state = mesh.prim_live
    is_unedited = state.fingerprint == rebuild.fingerprint(mesh)
    corners = _Corners(mesh, (*before, *faces), None, is_as_built=is_unedited and not state.stopped)
    for number, old, new in changed:
        mask = corners.numbers == number
        is_moved = ~np.isclose(corners.uvs[mask], corners.placed(mask, old, old_size), 1e-4, 1e-4).all(axis=1)
        if old.placement == new.placement and is_moved.any() and not is_unedited:
            continue
        if old.mapping == "DEFAULT" and all(old.repeats):
            moved = np.flatnonzero(mask)[is_moved]
            corners.unplaced[moved] = placement.untransformed(corners.uvs[moved], old)
        corners.uvs[mask] = corners.placed(mask, new, size)
    corners.write()
    if is_unedited:
        state.fingerprint = rebuild.fingerprint(mesh)


class _Corners:
    """What placement needs to know about each face corner of a mesh."""

    def __init__(self, mesh: Any, faces: Sequence[FaceSettings], normals: Any, is_as_built: bool) -> None:
        surface = meshes.read_surface(mesh)
        assert surface.face_numbers is not None
        self.mesh = mesh
        self.numbers = np.repeat(surface.face_numbers, surface.face_sizes)
        self.uvs = np.zeros((len(surface.corners), 2), np.float32) if surface.uvs is None else surface.uvs
        has_unplaced = _UNPLACED in mesh.attributes
        self.unplaced = meshes.read_attribute(mesh, _UNPLACED)[:, :2] if has_unplaced else self.uvs.copy()
        if any(face.mapping == "PLANAR" for face in faces):
            self.positions = surface.positions[surface.corners]
            self.normals = _normals(mesh, is_as_built) if normals is None else normals

    def placed(self, mask: np.ndarray, face: FaceSettings, size: Sequence[float]) -> np.ndarray:
        if face.mapping == "PLANAR":
            return placement.place(self.unplaced[mask], self.positions[mask], self.normals[mask], size, face)
        return placement.transformed(self.unplaced[mask], face)

    def write(self) -> None:
        meshes.write_uvs(self.mesh, np.nan_to_num(self.uvs, posinf=0, neginf=0))
        padded = np.zeros((len(self.unplaced), 3), np.float32)
        padded[:, :2] = self.unplaced
        meshes.write_attribute(self.mesh, _UNPLACED, "FLOAT_VECTOR", "CORNER", padded)
        self.mesh.update()


def _normals(mesh: Any, is_as_built: bool) -> np.ndarray:
    generator = generator_of(mesh)
    if is_as_built and generator and generator.normals:
        return generator.normals(mesh)
    return meshes.read_array(mesh.corner_normals, "vector", 3)
