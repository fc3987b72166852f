"""Giving a mesh numbered faces, and changing their settings."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from ....errors import ShapeError
from ....geometry.prim.face_changes import changed
from ....geometry.prim.face_settings import ALL_SIDES, BLANK_FACE, DATA_MAPS, FaceSettings, look_of
from ....geometry.prim.refit import Faces
from ...core.scene import users_of
from ..stored import require_editable
from ..types import Mesh
from . import materials, slots, store, textures, uvs
from .sizes import size_of

Size = Sequence[float]  # in metres, for planar mapping
Entries = dict[str, FaceSettings]  # by role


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
    set_all_faces({mesh: faces}, lambda mesh: size or _size_in_use(mesh))


def set_all_faces(faces: Mapping[Mesh, Sequence[FaceSettings]], size_for: Callable[[Mesh], Size]) -> None:
    _change({mesh: store.entries_for(mesh, own) for mesh, own in faces.items()}, size_for)


def change_face(mesh: Mesh, number: int, **values: Any) -> None:
    """Change some values, by their flat names, on one face, or on ALL_SIDES and those yet to appear."""
    change_faces({mesh: [number]}, lambda face: values, _size_in_use)


def change_faces(
    chosen: Mapping[Mesh, Sequence[int]],
    values_for: Callable[[FaceSettings], Mapping[str, Any]],
    size_for: Callable[[Mesh], Size],
) -> None:
    """As `change_face`, on several meshes. If one of them cannot be changed, none is."""
    as_data = cache(textures.as_data)

    @cache
    def checked(face: FaceSettings) -> Mapping[str, Any]:
        values = dict(values_for(face))
        for field, value in values.items():
            if type(value) in (float, tuple) and not np.isfinite(value).all():
                raise ShapeError(f"The value of {field} is not a number. Type it again")
            if value and field.removesuffix("_texture") in DATA_MAPS and field.endswith("_texture"):
                values[field] = as_data(value)
        return values

    @cache
    def after(entries: Any, roles: tuple[str, ...], numbers: tuple[int, ...]) -> Entries:
        return _entries_after(dict(entries), roles, numbers, checked)

    changes = {}
    for mesh, numbers in chosen.items():
        roles = tuple(store.sides_of(mesh))
        for number in (number for number in numbers if not ALL_SIDES <= number < len(roles)):
            raise ShapeError(
                f"{mesh.name} has no face {number}. Choose from 0 to {len(roles) - 1}, or -1 for all sides"
            )
        changes[mesh] = after(tuple(store.entries_of(mesh).items()), roles, tuple(numbers))
    _change(changes, size_for)


def _entries_after(
    entries: Entries,
    roles: Sequence[str],
    numbers: Sequence[int],
    values_for: Callable[..., Mapping[str, Any]],
) -> Entries:
    usual = entries.get(store.EVERY_SIDE, BLANK_FACE)
    is_all = ALL_SIDES in numbers
    chosen = [*{store.EVERY_SIDE: usual} | entries] if is_all else [roles[number] for number in numbers]
    before = {role: entries.get(role, usual) for role in (*roles, *chosen)}
    after = entries | {role: changed(before[role], values_for(before[role])) for role in chosen}
    running = next((face for face in before.values() if face.animation), BLANK_FACE)
    values = {name: value for name, value in values_for(running).items() if name.startswith("animation")}
    animation = changed(running, values).animation
    if values and (animation or any(before[role].animation for role in chosen)):
        # A prim has one, on one face or on all, so it moves here.
        animated = chosen if is_all or len(chosen) == len(roles) else chosen[:1]
        return {
            role: face._replace(animation=animation if role in animated else None)
            for role, face in after.items()
        }
    return after


def write_and_repaint(changes: Mapping[Mesh, Entries]) -> dict[Mesh, Faces]:
    """All of a change but the UVs. Returns the faces as they were."""
    images = store.images_of({face for entries in changes.values() for face in entries.values()})
    before, repainted = {}, []
    for mesh, entries in changes.items():
        before[mesh] = store.faces_of(mesh)
        store.write_entries(mesh, entries, images)
        usual = entries.get(store.EVERY_SIDE, BLANK_FACE)
        for number, (role, old) in enumerate(zip(store.sides_of(mesh), before[mesh], strict=True)):
            if old != (new := entries.get(role, usual)) and look_of(old) != look_of(new):
                repainted.append((mesh, number, new))
    slots.repaint(repainted)
    return before


def _change(changes: Mapping[Mesh, Entries], size_for: Callable[[Mesh], Size]) -> None:
    for mesh in changes:
        require_editable(mesh)
        if mesh.is_editmode:
            raise ShapeError(f"{mesh.name} is in Edit Mode. Leave it first")
    for mesh, before in write_and_repaint(changes).items():
        uvs.move(mesh, before, size_for(mesh))


def _size_in_use(mesh: Mesh) -> Size:
    users = users_of(mesh) if mesh.prim_faces.has_planar else []
    return size_of(users[0]) if users else mesh.prim_faces.size[:]
