"""What users do to a prim or a sculpt. Any loop that is made of it follows before these return."""

from typing import Any

from ..core.scene import users_of
from .effects.showing import show_section
from .faces import settings, slots
from .kinds import has, is_prim
from .loop.pieces import remove_leftovers
from .loop.update import follow_edits
from .prim import rebuild_prim
from .sculpt.objects import rebuild_sculpt
from .types import Mesh, Object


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
