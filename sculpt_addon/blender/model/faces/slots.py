"""Material slot n is face n. A material that the user put in a slot stays with that slot's side."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import bpy

from ....geometry.prim.face_settings import FaceSettings, look_of
from ...core.meshes import set_materials
from ...core.scene import users_of
from ..types import Entries, Material, Mesh, SideMaterial
from . import materials, store


def label(number: int, side: str) -> str:
    return f"{number} {side}" if side else f"Face {number}"


def own_materials(mesh: Mesh, draws: Callable[..., bool] = materials.draws) -> dict[int, Material]:
    """The user's materials, by face number. For many meshes, give a `draws` that remembers."""
    slots: Any = enumerate(zip(mesh.materials, store.faces_of(mesh), strict=False))
    return {number: material for number, (material, face) in slots if material and not draws(material, face)}


def repaint(faces: Iterable[tuple[Mesh, int, FaceSettings]]) -> None:
    """Put our material for each face in its slot. One that no other slot uses is changed where it is."""
    alike: dict[tuple[Any, str, FaceSettings], list[tuple[Mesh, int]]] = defaultdict(list)
    for mesh, number, face in faces:
        if len(held := mesh.materials) <= number:
            set_materials(mesh, [*held, *[None] * (number + 1 - len(held))])
        alike[held[number], _label(mesh, number), look_of(face)].append((mesh, number))
    spares = set()
    for (old, name, look), places in alike.items():
        is_spare = old and old.users == len(places) and not old.library and materials.is_ours(old)
        if (new := materials.material_for(name, look, old if is_spare else None)) != old:
            for mesh, number in places:
                mesh.materials[number] = new
            spares.add(old if is_spare else None)
    if unused := [spare for spare in spares if spare and not spare.users]:
        bpy.data.batch_remove(unused)


def renumber(mesh: Mesh, sides: Mapping[str, str]) -> None:
    """Give the mesh a slot for each of `sides`, in place of those for the sides it had."""
    roles = list(store.sides_of(mesh))
    kept = mesh.prim_faces.materials
    _remember(kept, {roles[number]: material for number, material in own_materials(mesh).items()})
    added = mesh.materials[len(roles) :]
    users = users_of(mesh)
    for obj in users:
        _remember(
            obj.prim_materials, dict(zip(roles, map(object_material, obj.material_slots), strict=False))
        )
    store.write_sides(mesh, sides)
    faces = store.faces_of(mesh)
    wanted = [_recall(kept, role) or _material(mesh, n, faces[n]) for n, role in enumerate(sides)]
    set_materials(mesh, wanted + added)
    for obj in users:
        for slot, role in zip(obj.material_slots, sides, strict=False):
            link_to_object(slot, _recall(obj.prim_materials, role))


def repair(mesh: Mesh) -> None:
    """Undo what joining, or removing and moving slots, did. The user's own materials stay where they are."""
    own = {number: each for number, each in own_materials(mesh).items() if not materials.is_ours(each)}
    set_materials(
        mesh, [own.get(n) or _material(mesh, n, face) for n, face in enumerate(store.faces_of(mesh))]
    )


def _material(mesh: Mesh, number: int, face: FaceSettings) -> Any:
    return materials.material_for(_label(mesh, number), face)


def _label(mesh: Mesh, number: int) -> str:
    return "" if mesh.prim_faces.is_named_by_look else label(number, [*store.sides_of(mesh).values()][number])


def object_material(slot: bpy.types.MaterialSlot) -> Any:
    return slot.material if slot.link == "OBJECT" else None


def link_to_object(slot: bpy.types.MaterialSlot, material: Material | None) -> None:
    if material is not None:
        slot.link = "OBJECT"
        slot.material = material
    elif slot.link == "OBJECT":
        slot.material = None
        slot.link = "DATA"


def _remember(kept: Entries[SideMaterial], by_role: Mapping[str, Any]) -> None:
    for role, material in by_role.items():
        if material is not None:
            entry = kept.add()
            entry.name, entry.material = role, material


def _recall(kept: Entries[SideMaterial], role: str) -> Any:
    """Take the role's material out of `kept`, which then holds only those of vanished sides."""
    index = kept.find(role)
    if index < 0:
        return None
    material = kept[index].material
    kept.remove(index)
    return material
