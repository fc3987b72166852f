"""Giving a mesh numbered faces, and changing their settings."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ....errors import ShapeError
from ....geometry.prim.face_changes import changed
from ....geometry.prim.face_settings import ALL_SIDES, BLANK_FACE, DATA_MAPS, FaceSettings, look_of
from ...core.scene import users_of
from ..stored import require_editable
from ..types import Mesh
from . import materials, slots, store, textures, uvs
from .sizes import size_of

Size = Sequence[float]  # in metres, for planar mapping


def add_faces(
    mesh: Mesh, sides: Mapping[str, str], faces: Sequence[FaceSettings], palette: materials.Palette | None
) -> None:
    """Give a new mesh its slots and settings. `sides` maps each face's role to its name."""
    palette = palette or materials.Palette(is_named_by_look=False)
    store.write_sides(mesh, sides)
    store.write_entries(mesh, store.entries_for(mesh, faces), palette.images)
    mesh.prim_faces.is_named_by_look = palette.is_named_by_look
    for number, (side, face) in enumerate(zip(sides.values(), store.faces_of(mesh), strict=True)):
        mesh.materials.append(palette.material(face, slots.label(number, side)))


def set_faces(mesh: Mesh, faces: Sequence[FaceSettings], size: Size | None = None) -> None:
    """Give each face, by number, its settings. Faces past the end of the list become blank."""
    _change(mesh, store.entries_for(mesh, faces), size)


def change_face(mesh: Mesh, number: int, **values: Any) -> None:
    """Change some values, by their flat names, on one face, or on ALL_SIDES and those yet to appear."""
    roles, entries = list(store.sides_of(mesh)), store.entries_of(mesh)
    if not ALL_SIDES <= number < len(roles):
        raise ShapeError(
            f"{mesh.name} has no face {number}. Choose from 0 to {len(roles) - 1}, or -1 for all sides"
        )
    for field, value in values.items():
        if type(value) in (float, tuple) and not np.isfinite(value).all():
            raise ShapeError(f"The value of {field} is not a number. Type it again")
    usual = entries.get(store.EVERY_SIDE, BLANK_FACE)
    for name in (f"{each}_texture" for each in DATA_MAPS if values.get(f"{each}_texture")):
        values[name] = textures.as_data(values[name])
    chosen = [*{store.EVERY_SIDE: usual} | entries] if number == ALL_SIDES else [roles[number]]
    faces = store.faces_of(mesh)
    entries |= {role: changed(entries.get(role, usual), values) for role in chosen}
    if any(name.startswith("animation") for name in values):  # a prim has one, so it moves here
        running = next((face for face in faces if face.animation), BLANK_FACE)
        animation = changed(running, values).animation
        if animation or number == ALL_SIDES or faces[number].animation:
            entries = {
                role: face._replace(animation=animation if role in chosen else None)
                for role, face in entries.items()
            }
    _change(mesh, entries, None)


def write_and_repaint(mesh: Mesh, entries: Mapping[str, FaceSettings]) -> tuple[FaceSettings, ...]:
    """All of a change but the UVs. Returns the faces as they were."""
    before = store.faces_of(mesh)
    store.write_entries(mesh, entries)
    usual = entries.get(store.EVERY_SIDE, BLANK_FACE)
    for number, (role, old) in enumerate(zip(store.sides_of(mesh), before, strict=True)):
        if look_of(old) != look_of(new := entries.get(role, usual)):
            slots.repaint(mesh, number, new)
    return before


def _change(mesh: Mesh, entries: Mapping[str, FaceSettings], size: Size | None) -> None:
    require_editable(mesh)
    if mesh.is_editmode:
        raise ShapeError(f"{mesh.name} is in Edit Mode. Leave it first")
    before = write_and_repaint(mesh, entries)
    if size is None and mesh.prim_faces.has_planar:
        size = next(map(size_of, users_of(mesh)), None)
    uvs.move(mesh, before, size or mesh.prim_faces.size[:])
