"""What users do to a prim or a sculpt. Any loop that is made of it follows before these return."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import bpy

from ...geometry.prim.face_settings import FaceSettings
from ..core.scene import users_of
from .effects.showing import show_section
from .faces import settings, slots
from .faces.sizes import size_of
from .kinds import has, is_prim
from .loop.pieces import remove_leftovers
from .loop.update import follow_edits
from .prim import rebuild_prim
from .sculpt.objects import rebuild_sculpt
from .types import Mesh, Object
from .volumes import volume_of


def show_settings(data: Any) -> None:
    """Rebuild a prim or a sculpt, unless that would lose the user's work. A handler may call this."""
    (rebuild_prim if is_prim(data) else rebuild_sculpt)(data)


def rebuild(data: Any) -> None:
    show_settings(data)
    for obj in users_of(data) if has(data, "prim", "is_flexible") else ():  # only a straight path bends
        show_section(obj, "flexi")
    finish(data)


def change_face(mesh: Mesh, number: int, **values: Any) -> None:
    settings.change_face(mesh, number, **values)
    finish(mesh)


def rebuild_all(objects: Sequence[Object]) -> None:
    """Of prims whose settings have all been changed."""
    for mesh in sorted({obj.data for obj in objects}, key=volume_of):  # so that each shape is worked out once
        rebuild_prim(mesh)
    flexible = {obj.data for obj in objects if obj.data.prim.is_flexible}
    for obj in (obj for obj in list[Any](bpy.data.objects if flexible else ()) if obj.data in flexible):
        show_section(obj, "flexi")
    finish_all(objects)


def change_faces(
    chosen: Mapping[Object, Sequence[int]], values_for: Callable[[FaceSettings], Mapping[str, Any]]
) -> None:
    """`chosen` has the numbers of each object's faces. Linked duplicates get those of them all."""
    numbers: dict[Mesh, list[int]] = {}
    for obj, own in chosen.items():
        numbers.setdefault(obj.data, []).extend(own)
    settings.change_faces(numbers, values_for, _sizes(chosen))
    finish_all(chosen)


def set_faces(faces: Mapping[Object, Sequence[FaceSettings]]) -> None:
    """Call `finish_all` after it. Of linked duplicates, the first decides."""
    settings.set_all_faces({obj.data: faces[obj] for obj in reversed([*faces])}, _sizes(faces))


def _sizes(objects: Iterable[Object]) -> Callable[[Mesh], Sequence[float]]:
    owners = {obj.data: obj for obj in reversed([*objects])}
    return lambda mesh: size_of(owners[mesh]) if mesh.prim_faces.has_planar else mesh.prim_faces.size[:]


def discard_edits(obj: Object) -> None:
    """Drop all that stands in the way of a rebuild, and rebuild. Materials stay with their sides."""
    obj.shape_key_clear()
    obj.vertex_groups.clear()
    obj.data.clear_geometry()
    obj.data.property_unset("prim_live")
    slots.repair(obj.data)
    rebuild(obj.data)


def convert_to_mesh(mesh: Mesh) -> None:
    """Make it an ordinary mesh that looks the same. Its faces keep their settings."""
    for group in ("prim", "sculpt", "prim_live"):
        mesh.property_unset(group)


def finish(data: Any) -> None:
    """Call this after any other change to a live mesh."""
    if getattr(data, "prim_loop_member", False):
        follow_edits(users_of(data))
        remove_leftovers()


def finish_all(objects: Iterable[Object]) -> None:
    """As `finish`, with one update of each loop."""
    if members := {obj.data for obj in objects if obj.data.prim_loop_member}:
        follow_edits(obj for obj in list[Any](bpy.data.objects) if obj.data in members)
        remove_leftovers()
