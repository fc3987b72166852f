"""Baking texture placement into the first UV layer."""

from collections.abc import Sequence
from functools import cached_property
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
    faces = store.faces_of(mesh) if mesh.prim_faces.entries and mesh.loops else ()
    distinct = {face.placement: face for face in faces if face.placement != store.BLANK.placement}
    if not distinct:
        if _UNPLACED in mesh.attributes:
            mesh.attributes.remove(mesh.attributes[_UNPLACED])
        return
    corners = _Corners(mesh, normals, is_as_built=True, is_placed=False)
    size = tuple(mesh.prim_faces.size)
    for face in distinct.values():
        is_chosen = [other.placement == face.placement for other in faces]
        chosen = (
            slice(None)
            if all(is_chosen)
            else np.flatnonzero(np.take([*is_chosen, False], corners.numbers, mode="clip"))
        )
        corners.place(chosen, face, size)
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
    corners = _Corners(mesh, None, is_as_built=is_unedited and not state.stopped, is_placed=True)
    for number, old, new in changed:
        chosen = np.flatnonzero(corners.numbers == number)
        moved = chosen[:0] if is_unedited else corners.moved_by_hand(chosen, old, old_size)
        if len(moved) and old.placement == new.placement:
            continue
        if len(moved) and old.mapping == "DEFAULT" and all(old.repeats):
            corners.unplaced[moved] = placement.untransformed(corners.uvs[moved], old)
        corners.place(chosen, new, size)
    corners.write()
    if is_unedited:
        state.fingerprint = rebuild.fingerprint(mesh)


class _Corners:
    """What placement needs to know about each face corner of a mesh, read when it is first needed."""

    def __init__(self, mesh: Any, normals: Any, is_as_built: bool, is_placed: bool) -> None:
        self.mesh, self.given_normals, self.is_as_built = mesh, normals, is_as_built
        self.planar: dict[tuple[float, ...], np.ndarray] = {}  # by size
        layers = mesh.uv_layers.keys()
        self.uvs = meshes.read_attribute(mesh, layers[0]) if layers else np.zeros((len(mesh.loops), 2))
        if is_placed and _UNPLACED in mesh.attributes:
            self.unplaced = meshes.read_attribute(mesh, _UNPLACED)[:, :2]
        else:
            self.unplaced = self.uvs.copy()

    @cached_property
    def surface(self) -> Any:
        return meshes.read_surface(self.mesh)

    @cached_property
    def numbers(self) -> np.ndarray:
        return np.repeat(self.surface.face_numbers, self.surface.face_sizes)

    @cached_property
    def normals(self) -> np.ndarray:
        generator = generator_of(self.mesh)
        if self.given_normals is not None:
            return self.given_normals
        if self.is_as_built and generator and generator.normals:
            return generator.normals(self.mesh)
        return meshes.read_array(self.mesh.corner_normals, "vector", 3)

    def placed(self, chosen: Any, face: FaceSettings, size: Sequence[float]) -> np.ndarray:
        if face.mapping == "DEFAULT":
            return placement.transformed(self.unplaced[chosen], face)
        key = tuple(size)
        if key not in self.planar:
            positions = self.surface.positions.take(self.surface.corners, axis=0)
            self.planar[key] = placement.planar_uvs(positions, self.normals, size)
        return placement.transformed(self.planar[key][chosen], face)

    def place(self, chosen: Any, face: FaceSettings, size: Sequence[float]) -> None:
        with np.errstate(all="ignore"):  # files hold absurd repeats
            self.uvs[chosen] = self.placed(chosen, face, size)
        self.uvs[~np.isfinite(self.uvs)] = 0

    def moved_by_hand(self, chosen: np.ndarray, face: FaceSettings, size: Sequence[float]) -> np.ndarray:
        """Those of the corners whose UVs are not where `face` put them."""
        return chosen[~np.isclose(self.uvs[chosen], self.placed(chosen, face, size), 1e-4, 1e-4).all(axis=1)]

    def write(self) -> None:
        meshes.write_uvs(self.mesh, self.uvs)
        padded = np.zeros((len(self.unplaced), 3), np.float32)
        padded[:, 0], padded[:, 1] = self.unplaced.T
        meshes.write_attribute(self.mesh, _UNPLACED, "FLOAT_VECTOR", "CORNER", padded)
        self.mesh.update()
