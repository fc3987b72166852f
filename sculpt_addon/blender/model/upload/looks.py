"""The looks of the faces that go into one mesh."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ....formats.linkset import textures
from ....formats.linkset.model import BLANK, NO_ID
from ....geometry.lean.triangles import Triangles
from ....geometry.prim.face_settings import (
    BLANK_FACE,
    FaceSettings,
    has_material,
    look_of,
    maps_of,
    placing_of,
    textures_of,
)
from ....geometry.prim.uv_matrices import face_matrix, for_baked_uvs
from ...core.images import image_called, read_pixels
from ..faces.looks import alpha_mode_of
from ..faces.materials import is_ours, look_text
from ..faces.reading import face_shown
from ..faces.shading import has_alpha
from ..faces.store import faces_of
from ..kinds import has, has_faces
from ..types import Material, Object

_CLEAR_BYTES = 20_000  # a picture that is clear all over packs into fewer


class Slot(NamedTuple):
    """What one material slot becomes in an uploaded mesh."""

    face: FaceSettings  # with no placement, unless it is animated
    change: np.ndarray  # (3, 3) from the mesh's UVs to those that `face` needs
    is_whole: bool
    own_material: Material | None  # if it is the user's


class Looks:
    """Numbers the faces that look alike."""

    def __init__(self) -> None:
        self.faces: list[FaceSettings] = []
        self.own_materials: dict[FaceSettings, Material] = {}
        self._numbers: dict[object, int] = {}
        self._slot, self._key = cache(_slot), cache(_key)

    def slots(self, obj: Object, materials: Sequence[Any]) -> list[Slot]:
        """For a mesh of the object's that shows these materials."""
        faces = faces_of(obj.data) if has_faces(obj.data) else ()
        materials = materials or [None] * max(len(faces), 1)
        return [*map(self._slot, materials, (*faces, *[BLANK_FACE] * len(materials)))]

    def number(self, slot: Slot) -> int:
        if (key := self._key(slot.face)) not in self._numbers:
            self._numbers[key] = len(self.faces)
            self.faces.append(slot.face)
            if slot.own_material:
                self.own_materials[slot.face] = slot.own_material
        return self._numbers[key]

    def are_visible(self) -> np.ndarray:
        return np.array([*map(_is_visible, self.faces)], bool)

    def are_opaque(self) -> np.ndarray:
        return np.array([*map(_is_opaque, self.faces)], bool)


def for_faces(mesh: Triangles, slots: Sequence[Slot]) -> Triangles:
    """`mesh`, whose looks number `slots`, with the UVs that their faces need."""
    return _with_uvs_changed(mesh, np.array([slot.change for slot in slots]))


def for_slots(mesh: Triangles, slots: Sequence[Slot]) -> Triangles:
    """The reverse of `for_faces`."""
    return _with_uvs_changed(mesh, np.linalg.pinv(np.array([slot.change for slot in slots])))


def _with_uvs_changed(mesh: Triangles, changes: np.ndarray) -> Triangles:
    mesh = replace(mesh, looks=mesh.looks.clip(0, len(changes) - 1))
    if np.allclose(changes, np.eye(3)):
        return mesh
    own = changes[mesh.looks, :2]
    return replace(mesh, uvs=mesh.uvs @ own[..., :2].swapaxes(1, 2) + own[:, None, :, 2])


def _slot(material: Material | None, face: FaceSettings) -> Slot:
    shown, is_whole = face_shown(material, face)
    own = material if material and not is_ours(material) else None
    if shown.animation:  # which takes the place of the repeats and the offset
        return Slot(shown._replace(mapping="DEFAULT"), np.linalg.pinv(face_matrix(face)), is_whole, None)
    is_moved = placing_of(shown) != placing_of(face)
    change = face_matrix(shown) @ np.linalg.pinv(face_matrix(face)) if is_moved else np.eye(3)
    return Slot(for_baked_uvs(shown), change, is_whole, own)


def _key(face: FaceSettings) -> object:
    """Textures and materials that are missing here all look alike, and yet differ in-world."""
    look = look_of(face)
    missing = (
        face.texture_id * (not face.texture or _stands_in_for(image_called(face.texture), textures.MISSING)),
        face.material_id * (not has_material(face)),
        face.pbr_id * (not face.pbr),
        *(each.texture_id for each in maps_of(face).values() if not each.texture),
    )
    channels = (each.channels for each in maps_of(look).values())
    return look_text(look), *textures_of(look).items(), *channels, *filter(_is_telling, missing)


def _is_telling(key: str) -> bool:
    return key not in ("", BLANK, NO_ID)


def _stands_in_for(image: Any, name: str) -> bool:
    is_stand_in = has(image, "linkset", "checksum") and not has(image, "linkset", "asset_id")
    return bool(is_stand_in and image.name.startswith(name))


def _alpha_and_image(face: FaceSettings) -> tuple[float, Any]:
    """Those that decide how much is seen through the face."""
    if alpha_mode_of(face) not in ("BLEND", "MASK"):
        return 1, None
    alpha, texture = (face.pbr.alpha, face.pbr.base.texture) if face.pbr else (face.alpha, face.texture)
    return alpha, image_called(texture) if texture else None


def _is_visible(face: FaceSettings) -> bool:
    alpha, image = _alpha_and_image(face)
    is_small = image and image.packed_file and image.packed_file.size < _CLEAR_BYTES and not image.is_dirty
    return alpha > 0 and not (is_small and has_alpha(image) and not read_pixels(image)[..., 3].any())


def _is_opaque(face: FaceSettings) -> bool:
    """A missing texture may be a window's."""
    alpha, image = _alpha_and_image(face)
    return alpha >= 1 and not (image and (_stands_in_for(image, textures.MISSING) or has_alpha(image)))
