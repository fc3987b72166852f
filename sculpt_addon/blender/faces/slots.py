"""Material slot n is face n. A material that the user put in a slot stays with that slot's side."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy

from ...geometry.prim.face_settings import FaceSettings
from ..live.sharing import users_of
from . import materials, store


def label(number: int, side: str) -> str:
    return f"{number} {side}" if side else f"Face {number}"


def own_material(mesh: Any, number: int, face: FaceSettings) -> Any:
    """The user's material on the face that has these settings, or None."""
    material = mesh.materials[number] if number < len(mesh.materials) else None
    return None if material is None or materials.draws(material, face) else material


def repaint(mesh: Any, number: int, face: FaceSettings) -> None:
    """Put our material for `face` in its slot."""
    while len(mesh.materials) <= number:
        mesh.materials.append(None)
    old = mesh.materials[number]
    spare = (
        old if old is not None and old.users == 1 and old.library is None and materials.is_ours(old) else None
    )
    new = _material(mesh, number, face, spare)
    mesh.materials[number] = new
    if spare is not None and spare != new:
        bpy.data.materials.remove(spare)


def renumber(mesh: Any, sides: Mapping[str, str]) -> None:
    """Give the mesh a slot for each of `sides`, in place of those for the sides it had."""
    roles = list(store.sides_of(mesh))
    kept = mesh.prim_faces.materials
    _remember(kept, {role: own_material(mesh, n, store.read(mesh, role)) for n, role in enumerate(roles)})
    added = mesh.materials[len(roles) :]
    users = users_of(mesh)
    for obj in users:
        linked = [slot.material if slot.link == "OBJECT" else None for slot in obj.material_slots]
        _remember(obj.prim_materials, dict(zip(roles, linked, strict=False)))
    store.write_sides(mesh, sides)
    wanted = [
        _recall(kept, role) or _material(mesh, n, store.read(mesh, role)) for n, role in enumerate(sides)
    ]
    _fill(mesh, wanted + added)
    for obj in users:
        for slot, role in zip(obj.material_slots, sides, strict=False):
            _link(slot, _recall(obj.prim_materials, role))


def repair(mesh: Any) -> None:
    """Undo what joining, or removing and moving slots, did. The user's own materials stay where they are."""
    wanted = []
    for number, face in enumerate(store.faces_of(mesh)):
        own = own_material(mesh, number, face)
        wanted.append(own if own and not materials.is_ours(own) else _material(mesh, number, face))
    _fill(mesh, wanted)


def _material(mesh: Any, number: int, face: FaceSettings, spare: Any = None) -> Any:
    side = list(store.sides_of(mesh).values())[number]
    return materials.material_for(
        "" if mesh.prim_faces.is_named_by_look else label(number, side), face, spare
    )


def _fill(mesh: Any, wanted: Sequence[Any]) -> None:
    while len(mesh.materials) > len(wanted):
        mesh.materials.pop()
    for number, material in enumerate(wanted):
        if number == len(mesh.materials):
            mesh.materials.append(material)
        elif mesh.materials[number] != material:
            mesh.materials[number] = material


def _link(slot: Any, material: Any) -> None:
    if material is not None:
        slot.link = "OBJECT"
        slot.material = material
    elif slot.link == "OBJECT":
        slot.material = None
        slot.link = "DATA"


def _remember(kept: Any, by_role: Mapping[str, Any]) -> None:
    for role, material in by_role.items():
        if material is not None:
            entry = kept.add()
            entry.name, entry.material = role, material


def _recall(kept: Any, role: str) -> Any:
    """Take the role's material out of `kept`, which then holds only those of vanished sides."""
    index = kept.find(role)
    if index < 0:
        return None
    material = kept[index].material
    kept.remove(index)
    return material
