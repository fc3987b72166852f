"""Reading and changing the faces of prims, sculpts and mesh assets, with no operator."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import ShapeError
from ...geometry.prim.face_settings import ALL_SIDES, FaceSettings
from ..live import sharing
from ..live.state import announce, is_local
from . import materials, slots, store, uvs
from .store import faces_of, has_faces

__all__ = ["SCULPT_SIDES", "change_face", "dress", "faces_of", "has_faces", "set_faces", "size_of"]

SCULPT_SIDES = {"OUTER_0": "Sculpt"}


def dress(
    mesh: Any,
    faces: Sequence[FaceSettings] = (),
    size: Sequence[float] = (1, 1, 1),
    sides: Mapping[str, str] | None = None,
    palette: materials.Palette | None = None,
    normals: Any = None,
) -> None:
    """Give a new mesh, whose material indices are face numbers, its slots, settings and texture placement.

    `sides` maps each face's role to its name; by default there is a nameless one for each of `faces`.
    Planar mapping uses `size`, and `normals` (L, 3) in place of Blender's.
    """
    if sides is None:
        sides = {f"FACE_{number}": "" for number in range(max(len(faces), 1))}
    store.write_sides(mesh, sides)
    faces = _padded(faces, len(sides))
    _write_all(mesh, faces)
    palette = palette or materials.Palette(is_named_by_look=False)
    if palette.is_named_by_look:
        mesh.prim_faces.is_named_by_look = True
    for number, (side, face) in enumerate(zip(sides.values(), faces, strict=True)):
        mesh.materials.append(palette.material(face, slots.label(number, side)))
    if any(face.mapping == "PLANAR" for face in faces):
        mesh.prim_faces.size, mesh.prim_faces.has_planar = size, True
    uvs.place_afresh(mesh, normals)


def set_faces(obj: Any, faces: Sequence[FaceSettings]) -> None:
    """Give each face, by number, its settings. Faces past the end of the list become blank."""
    _prepare(obj, faces)
    before = faces_of(obj.data)
    obj.data.prim_faces.entries.clear()
    _write_all(obj.data, _padded(faces, len(before)))
    _show(obj.data, before, size_of(obj))


def change_face(obj: Any, number: int, **values: Any) -> None:
    """Change some fields of FaceSettings on one face, or on ALL_SIDES and those yet to appear."""
    count = len(store.sides_of(obj.data)) if has_faces(obj.data) else 0
    if count and not ALL_SIDES <= number < count:
        raise ShapeError(
            f"{obj.name} has no face {number}. Choose from 0 to {count - 1}, or -1 for all sides"
        )
    for field, value in values.items():
        if not isinstance(value, str) and not np.isfinite(value).all():
            raise ShapeError(f"The value of {field} is not a number. Type it again")
    _prepare(obj, [FaceSettings(**values)])
    change_mesh_face(obj.data, number, size_of(obj), values)


def change_mesh_face(mesh: Any, number: int, size: Sequence[float], values: Mapping[str, Any]) -> None:
    """`change_face` for a mesh that is already known to be free to change."""
    before = faces_of(mesh)
    if number == ALL_SIDES:
        roles = list({store.EVERY_SIDE, *mesh.prim_faces.entries.keys()})
    else:
        roles = [list(store.sides_of(mesh))[number]]
    for role in roles:
        face = store.read(mesh, role)
        if values.get("texture", face.texture) != face.texture or values.get("texture") == "":
            face = face._replace(texture_id="")
        store.write(mesh, role, face._replace(**values))
    _show(mesh, before, size)


def size_of(obj: Any) -> tuple[float, ...]:
    """In metres."""
    return tuple(map(abs, obj.scale))


def _prepare(obj: Any, faces: Sequence[FaceSettings]) -> None:
    if not has_faces(obj.data):
        raise ShapeError(f"{obj.name} has no numbered faces. Select a prim or a sculpt")
    if not is_local(obj.data):
        raise ShapeError(f"{obj.name} is linked from another file. Make its mesh local first")
    if obj.data.is_editmode:
        raise ShapeError(f"{obj.name} is in Edit Mode. Leave it first")
    for face in faces:
        store.image_of(face)
    sharing.separate(obj)


def _padded(faces: Sequence[FaceSettings], count: int) -> list[FaceSettings]:
    return [*faces[:count], *[store.BLANK] * (count - len(faces))]


def _write_all(mesh: Any, faces: Sequence[FaceSettings]) -> None:
    """The commonest settings are also those of any side that appears later."""
    usual = Counter(faces).most_common(1)[0][0]
    if usual != store.BLANK:
        store.write(mesh, store.EVERY_SIDE, usual)
    for role, face in zip(store.sides_of(mesh), faces, strict=True):
        if face != usual:
            store.write(mesh, role, face)


def _show(mesh: Any, before: Sequence[FaceSettings], size: Sequence[float]) -> None:
    for number, (old, new) in enumerate(zip(before, faces_of(mesh), strict=True)):
        if (old.texture, materials.look_of(old)) != (new.texture, materials.look_of(new)):
            slots.repaint(mesh, number, new)
    group = mesh.prim_faces
    group.has_planar = any(store.read(mesh, entry.name).mapping == "PLANAR" for entry in group.entries)
    uvs.move(mesh, before, size)
    announce(mesh)
