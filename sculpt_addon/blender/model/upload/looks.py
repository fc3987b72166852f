"""The looks of the faces that go into one mesh."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ....formats.linkset import textures
from ....geometry.prim.face_settings import BLANK_FACE, PLACING, FaceSettings
from ...core.images import image_called
from ..faces.materials import look_of, look_text
from ..faces.reading import face_shown
from ..faces.shading import has_alpha
from ..faces.store import faces_of
from ..kinds import has, has_faces
from ..types import Image, Material, Object

_UNPLACED = {field: getattr(BLANK_FACE, field) for field in PLACING}


class Slot(NamedTuple):
    face: FaceSettings  # with no placement
    mapping: FaceSettings  # whose placement is what its material's nodes do to the UVs
    is_whole: bool


class Looks:
    """Numbers the faces that look alike."""

    def __init__(self) -> None:
        self.faces: list[FaceSettings] = []
        self._numbers: dict[object, int] = {}
        self._slot = cache(_slot)

    def slots(self, obj: Object, materials: list[Material | None]) -> list[Slot]:
        """For a mesh of the object's that shows these materials."""
        faces = faces_of(obj.data) if has_faces(obj.data) else ()
        materials = materials or [None] * max(len(faces), 1)
        return [
            self._slot(*pair)
            for pair in zip(materials, (*faces, *[BLANK_FACE] * len(materials)), strict=False)
        ]

    def number(self, face: FaceSettings) -> int:
        look, image = look_of(face), image_called(face.texture) if face.texture else None
        # Textures that are missing here all look grey, and yet differ in-world.
        key = look_text(look), look.texture, face.texture_id if image is None or _is_stand_in(image) else ""
        if key not in self._numbers:
            self._numbers[key] = len(self.faces)
            self.faces.append(face)
        return self._numbers[key]

    def are_visible(self) -> np.ndarray:
        return np.array([_is_visible(face) for face in self.faces])

    def are_opaque(self) -> np.ndarray:
        return np.array([_is_opaque(face) for face in self.faces])


def _slot(material: Material | None, face: FaceSettings) -> Slot:
    shown, is_whole = face_shown(material, face._replace(**_UNPLACED))
    return Slot(shown._replace(**_UNPLACED), shown, is_whole)


def _is_stand_in(image: Image) -> bool:
    return bool(has(image, "linkset", "checksum")) and not has(image, "linkset", "asset_id")


def _is_visible(face: FaceSettings) -> bool:
    return face.glow > 0 or (face.alpha > 0 and not face.texture.startswith("Transparent"))


def _is_opaque(face: FaceSettings) -> bool:
    if face.alpha < 1 or face.texture.startswith(textures.MISSING):
        return False
    return not (face.texture and has_alpha(image_called(face.texture)))
