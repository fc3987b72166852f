"""Face settings as a mesh keeps them: by side, so that they outlive a change of numbers.

One entry, EVERY_SIDE, serves the sides that have none of their own, those yet to appear included.
"""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import bpy

from ...errors import ShapeError
from ...geometry.prim.face_settings import FaceSettings

EVERY_SIDE = "ALL_SIDES"
BLANK = FaceSettings()


def has_faces(data: Any) -> bool:
    """Whether an object's data is a mesh with numbered faces."""
    if not isinstance(data, bpy.types.Mesh) or not data.is_property_set("prim_faces"):
        return False
    return bool(data.prim_faces.sides)  # type: ignore[attr-defined]


def sides_of(mesh: Any) -> Mapping[str, str]:
    """The role and the name of each face that exists, by number."""
    return _parsed_sides(mesh.prim_faces.sides)


def write_sides(mesh: Any, sides: Mapping[str, str]) -> None:
    mesh.prim_faces.sides = json.dumps(dict(sides))


def read(mesh: Any, role: str) -> FaceSettings:
    entries = mesh.prim_faces.entries
    entry = entries.get(role) or entries.get(EVERY_SIDE)
    if entry is None:
        return BLANK
    face = _parsed_face(entry.values_json)
    return face._replace(texture=entry.image.name) if entry.image else face


def write(mesh: Any, role: str, face: FaceSettings) -> None:
    entries = mesh.prim_faces.entries
    image = image_of(face)
    entry = entries.get(role)
    if entry is None:
        entry = entries.add()
        entry.name = role
    entry.values_json = _face_text(face)
    entry.image = image


def faces_of(mesh: Any) -> tuple[FaceSettings, ...]:
    """The settings of the faces that exist, by number."""
    return tuple(read(mesh, role) for role in sides_of(mesh))


def image_of(face: FaceSettings) -> Any:
    image = bpy.data.images.get(face.texture) if face.texture else None
    if face.texture and image is None:
        raise ShapeError(f'there is no image called "{face.texture}". Open it first')
    return image


@lru_cache(maxsize=256)
def _parsed_sides(text: str) -> Mapping[str, str]:
    return json.loads(text or "{}")


@lru_cache(maxsize=1024)
def _parsed_face(text: str) -> FaceSettings:
    stored = json.loads(text or "{}")
    values = (stored.get(key, blank) for key, blank in BLANK._asdict().items())
    return FaceSettings._make(tuple(value) if isinstance(value, list) else value for value in values)


@lru_cache(maxsize=1024)
def _face_text(face: FaceSettings) -> str:
    """The texture is left out: a pointer beside the text follows the image when it is renamed."""
    pairs = zip(face._fields, face._replace(texture=""), BLANK, strict=True)
    return json.dumps({key: value for key, value, blank in pairs if value != blank}, default=float)
