"""Face settings as a mesh keeps them: by side, so that they outlive a change of numbers.

One entry, EVERY_SIDE, serves the sides that have none of their own, those yet to appear included.
"""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from ....errors import ShapeError
from ....formats.records import from_json, to_json
from ....geometry.prim.face_settings import ALL_SIDES, BLANK_FACE, FaceSettings, textures_of, with_values
from ...core.images import image_called
from .. import stored
from ..types import Image, Mesh, Pictured

EVERY_SIDE = "ALL_SIDES"
Images = Mapping[str, Image]  # by name, to spare Blender's search through all of them


def sides_of(mesh: Mesh) -> Mapping[str, str]:
    """The role and the name of each face that exists, by number."""
    return _parsed_sides(mesh.prim_faces.sides)


def write_sides(mesh: Mesh, sides: Mapping[str, str]) -> None:
    mesh.prim_faces.sides = json.dumps(dict(sides))


def faces_of(mesh: Mesh) -> tuple[FaceSettings, ...]:
    """The settings of the faces that exist, by number."""
    kept = entries_of(mesh)
    usual = kept.get(EVERY_SIDE, BLANK_FACE)
    return tuple(kept.get(role, usual) for role in sides_of(mesh))


def entries_of(mesh: Mesh) -> dict[str, FaceSettings]:
    """By role, those of vanished sides too."""
    return {
        entry.name: _face(entry.values_json, *image_names(entry).items()) for entry in mesh.prim_faces.entries
    }


def entries_for(mesh: Mesh, faces: Sequence[FaceSettings]) -> dict[str, FaceSettings]:
    """For `faces` by number. Missing ones are blank. The commonest also serves sides that appear later."""
    roles = sides_of(mesh)
    by_role = dict(zip(roles, (*faces, *[BLANK_FACE] * len(roles)), strict=False))
    usual = Counter(by_role.values()).most_common(1)[0][0]
    return ({EVERY_SIDE: usual} if usual != BLANK_FACE else {}) | {
        role: face for role, face in by_role.items() if face != usual
    }


def write_entries(mesh: Mesh, entries: Mapping[str, FaceSettings], known: Images | None = None) -> None:
    group, images = mesh.prim_faces, images_of(entries.values(), known)
    group.entries.clear()
    for role, face in entries.items():
        entry = group.entries.add()
        entry.name = role
        entry.values_json = to_json(without_images(face))
        point_at_images(entry, face, images)
    mesh.prim_version = stored.VERSION
    group.has_planar = any(face.mapping == "PLANAR" for face in entries.values())


def chosen_number(mesh: Mesh) -> int:
    """The face that the panel shows. The choice is of a side, so it outlives a change of numbers."""
    roles = list(sides_of(mesh))
    return roles.index(mesh.prim_faces.chosen) if mesh.prim_faces.chosen in roles else ALL_SIDES


def images_of(faces: Iterable[FaceSettings], known: Images | None = None) -> Images:
    names = {name for face in faces for name in textures_of(face).values()}
    images = {name: (known or {}).get(name) or image_called(name) for name in names}
    for name in (name for name in names if images[name] is None):
        raise ShapeError(f'there is no image called "{name}". Open it first')
    return images


def point_at_images(group: Pictured, face: FaceSettings, images: Images) -> None:
    """A face names its images. What is stored points at them instead, and so follows a change of name."""
    names = textures_of(face)
    group.image = images.get(names.pop("texture", ""))
    if group.is_property_set("maps"):
        group.property_unset("maps")
    for field, name in names.items():
        held = group.maps.add()
        held.name, held.image = field, images[name]


def without_images(face: FaceSettings) -> FaceSettings:
    return with_values(face, dict.fromkeys(textures_of(face), ""))


def images_in(group: Pictured) -> dict[str, Image]:
    """By the names of `textures_of`."""
    maps = {held.name: held.image for held in group.maps if held.image}
    return maps | {"texture": image} if (image := group.image) else maps


def image_names(group: Pictured) -> dict[str, str]:
    return {field: image.name_full for field, image in images_in(group).items()}


@lru_cache(maxsize=1024)
def _face(text: str, *images: tuple[str, str]) -> FaceSettings:
    return with_values(from_json(FaceSettings, text), dict(images))


@lru_cache(maxsize=256)
def _parsed_sides(text: str) -> Mapping[str, str]:
    return json.loads(text or "{}")
