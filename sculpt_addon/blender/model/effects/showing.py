"""Making an object show its optional settings. Nothing here frees a data-block, so a handler may call it."""

from collections.abc import Iterable
from typing import Any

import bpy

from ...core.checksums import checksum
from ...core.frames import world_size
from ...core.scene import is_local, metres_per_unit
from ..kinds import has, is_companion
from ..sections import is_on, read_section
from ..types import Object
from . import companions, droop, hover_text, lights, spin

_FOLLOWED = ("light", "hover_text", "spin")  # these depend on where the object is, and are drawn once it is


def show_section(obj: Object, section: str) -> None:
    """One of its settings has been assigned."""
    if section == "flexi":
        droop.show_droop(obj, read_section(obj, section))
        return
    obj.linkset.is_followed = True
    if obj.users:
        follow([obj])


def follow(objects: Iterable[Object], is_regrouped: bool = False) -> None:
    """Catch up with whatever was done to the objects: resizing, duplicating, linking or deleting a prim."""
    is_respun = False
    for obj in filter(is_local, objects):
        if is_companion(obj) and obj.parent is None:
            companions.drop(obj)
        elif has(obj, "linkset", "is_followed"):
            is_regrouped |= any(child.users < 2 for child in _companions_of(obj))  # its prim is one
            is_respun |= _follow_spin(obj)
            if not any(is_on(obj, section) for section in _FOLLOWED):
                obj.linkset.is_followed = False
    if is_respun:
        _follow_roots()
    if is_regrouped:
        companions.regroup()


def _companions_of(obj: Object) -> list[Object]:
    """As they now should be."""
    light, text = read_section(obj, "light"), read_section(obj, "hover_text")
    children = []
    if light:
        children.append(child := companions.companion(obj, "light_object", "light", lights.new_light))
        projector, size = read_section(obj, "projector"), [round(side, 5) for side in world_size(obj)]
        if _has_changed(child, light, projector, size):
            lights.show_light(child, light, projector, size)
    else:
        companions.dismiss(obj, "light_object")
    if text and text.text.strip():
        children.append(child := companions.companion(obj, "text_object", "text", hover_text.new_text))
        if _has_changed(child, text):
            hover_text.show_text(child, text)
    else:
        companions.dismiss(obj, "text_object")
    return children


def _has_changed(child: Object, *facts: object) -> bool:
    now = checksum(repr((facts, metres_per_unit())).encode())
    if has_changed := child.linkset.shown != now:
        child.linkset.shown = now
    return has_changed


def _follow_spin(obj: Object) -> bool:
    """Returns whether an earlier spin was replaced, which may have been drawn on another Empty."""
    earlier, turned = obj.linkset.shown, spin.turned_by(obj)
    if earlier == _spin_checksum(obj):
        return False
    if turned != obj:
        spin.show_spin(obj, None)
    if is_local(turned):
        spin.show_spin(turned, _spin_of(obj))
    obj.linkset.shown = _spin_checksum(obj)
    return bool(earlier)


def _spin_checksum(obj: Object) -> str:
    wanted, turned = _spin_of(obj), spin.turned_by(obj)
    facts = wanted, turned.name, turned.rotation_mode, spin.is_spinning(turned)
    return checksum(repr(facts).encode()) if wanted else ""


def _follow_roots() -> None:
    """Let each spinning Empty follow the root that it has now, or stop it. This is a pass over the file."""
    objects: list[Any] = bpy.data.objects[:]
    empties = {obj for obj in objects if obj.type == "EMPTY" and spin.is_spinning(obj) and is_local(obj)}
    near = [obj for obj in objects if obj.parent in empties or obj in empties] if empties else []
    roots = [obj for obj in near if spin.turned_by(obj) in empties and _spin_of(obj)]
    for root in filter(is_local, roots):
        _follow_spin(root)
    for empty in empties.difference(map(spin.turned_by, roots)):
        spin.show_spin(empty, None)


def _spin_of(obj: Object) -> Any:
    """A physical prim's is only what it happened to have when it was saved."""
    return None if has(obj, "linkset", "is_physical") else read_section(obj, "spin")
