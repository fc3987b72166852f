"""The objects that draw a prim's light and its hover text. Each is a child that cannot be selected."""

from collections.abc import Callable
from typing import Any

import bpy

from ...core.drivers import drive
from ...core.formulas import MARK
from ...core.scene import is_local
from ..kinds import is_companion
from ..types import Object


def companion(obj: Object, pointer: str, label: str, new_data: Callable[[str], Any]) -> Object:
    """The one that `obj.linkset` has under `pointer`. A duplicate gets its own."""
    child: Any = _own(obj, pointer)
    if child is None:
        name = f"{obj.name[:48]} {label}"
        child = bpy.data.objects.new(name, new_data(name))
        child.data[MARK] = True  # these are few, so their data tells soonest whether a file has any
        child.parent, child.hide_select, child.linkset.is_companion = obj, True, True
        for switch in ("hide_viewport", "hide_render"):
            drive(child, switch, -1, "hidden", {"hidden": (obj, switch)})
        setattr(obj.linkset, pointer, child)
    if child.data.users > 1:
        child.data = child.data.copy()
    return child


def regroup() -> None:
    """Put each in its prim's collections and no others. This is a pass over the file."""
    objects: list[Any] = [obj for obj in bpy.data.objects if obj.type in ("LIGHT", "FONT")]
    children = [obj for obj in objects if is_companion(obj) and obj.parent]
    collections = [*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes)]
    for collection in filter(is_local, collections if children else ()):
        held = set(collection.objects)
        for child in children:
            if (child in held) != (child.parent in held):
                (collection.objects.unlink if child in held else collection.objects.link)(child)


def dismiss(obj: Object, pointer: str) -> None:
    if child := _own(obj, pointer):
        drop(child)
    if getattr(obj.linkset, pointer):
        setattr(obj.linkset, pointer, None)


def drop(child: Object) -> None:
    """A handler may not free it, but with no users it is not saved."""
    child.animation_data_clear()
    child.parent = None
    for collection in child.users_collection:
        collection.objects.unlink(child)


def _own(obj: Object, pointer: str) -> Any:
    child = getattr(obj.linkset, pointer)
    return child if child and child.parent == obj and is_local(child) else None
