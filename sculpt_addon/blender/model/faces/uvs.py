"""Baking texture placement into the first UV layer."""

from collections.abc import Sequence

import numpy as np

from ....geometry.prim import placement
from ....geometry.prim.face_settings import BLANK_FACE, FaceSettings
from ....geometry.prim.normals import prim_normals
from ....geometry.surface import Surface
from ...core import meshes
from .. import live
from ..kinds import is_prim
from ..types import Mesh
from ..volumes import lod_of, volume_of
from . import store

# The UVs before placement, kept only once a face has any. Blender would list a 2D attribute as a UV map.
_UNPLACED = ".prim_unplaced_uv"


def place_afresh(mesh: Mesh, surface: Surface, size: Sequence[float] | None = None) -> None:
    """Place every face's texture on a mesh that has just been built from `surface`."""
    faces = store.faces_of(mesh)
    if size is not None and mesh.prim_faces.has_planar:
        mesh.prim_faces.size = np.abs(size)
    if len(surface.corners) and any(face.placement != BLANK_FACE.placement for face in faces):
        corners = _Corners(mesh, surface, is_as_built=True)
        corners.write(corners.placed(faces, mesh.prim_faces.size[:]))
    elif _UNPLACED in mesh.attributes:
        mesh.attributes.remove(mesh.attributes[_UNPLACED])


def move(mesh: Mesh, before: Sequence[FaceSettings], size: Sequence[float]) -> None:
    """Place the textures anew after the settings `before`, or the size, have changed.

    UVs that were edited by hand are carried along under default mapping. A change of size leaves them be.
    """
    faces, old_size = store.faces_of(mesh), mesh.prim_faces.size[:]
    mesh.prim_faces.size = np.abs(size)
    size = mesh.prim_faces.size[:]
    changed = {
        number: (old, new)
        for number, (old, new) in enumerate(zip(before, faces, strict=True))
        if old.placement != new.placement or (new.mapping == "PLANAR" and size != old_size)
    }
    if not changed or not mesh.loops:
        return
    is_unedited = bool(live.built_checksum(mesh)) and not live.is_edited(mesh)
    corners = _Corners(mesh, meshes.read_surface(mesh), is_unedited and not mesh.prim_live.stopped)
    uvs = corners.unplaced.copy()
    if _UNPLACED in mesh.attributes:
        corners.unplaced = meshes.read_attribute(mesh, _UNPLACED)[:, :2]
    if is_unedited:
        corners.write(corners.placed(faces, size))
        live.mark_as_built(mesh)
        return
    is_moved = ~np.isclose(uvs, corners.placed(before, old_size), 1e-4, 1e-4).all(axis=1)
    follows = np.zeros(len(uvs), bool)
    for number, (old, new) in changed.items():
        moved = is_moved & (on_face := corners.numbers == number)
        if not (moved.any() and old.placement == new.placement):
            follows |= on_face
            if old.mapping == "DEFAULT" and all(old.repeats):
                corners.unplaced[moved] = placement.untransformed(uvs[moved], old)
    corners.write(np.where(follows[:, None], corners.placed(faces, size), uvs))


class _Corners:
    """What placement needs to know about each face corner of a mesh."""

    def __init__(self, mesh: Mesh, surface: Surface, is_as_built: bool) -> None:
        self.mesh, self.surface, self.is_as_built = mesh, surface, is_as_built
        self.unplaced = np.zeros((len(surface.corners), 2)) if surface.uvs is None else surface.uvs
        self.numbers = surface.corner_numbers()

    def placed(self, faces: Sequence[FaceSettings], size: Sequence[float]) -> np.ndarray:
        planar = self.unplaced
        if any(face.mapping == "PLANAR" for face in faces):
            positions = self.surface.positions.take(self.surface.corners, axis=0)
            planar = placement.planar_uvs(positions, self._normals(), size)
        return placement.placed(self.unplaced, planar, self.numbers, (*faces, BLANK_FACE))

    def _normals(self) -> np.ndarray:
        """The viewer's, where they are known."""
        if self.is_as_built and is_prim(self.mesh):
            return prim_normals(volume_of(self.mesh), lod_of(self.mesh))
        return meshes.read_array(self.mesh.corner_normals, "vector", 3)

    def write(self, uvs: np.ndarray) -> None:
        meshes.write_uvs(self.mesh, uvs)
        padded = np.zeros((len(uvs), 3), np.float32)
        padded[:, :2] = self.unplaced
        meshes.write_attribute(self.mesh, _UNPLACED, "FLOAT_VECTOR", "CORNER", padded)
        self.mesh.update()
