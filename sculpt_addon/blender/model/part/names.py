"""In-world names repeat and may be long or empty; Blender's may not."""

import re
from collections import Counter
from collections.abc import Iterable

import bpy

from ...core.text import MAX_NAME_BYTES, shortened
from ..types import Object

_ROOM_FOR_NUMBER = 7
_NUMBER = re.compile(r"\.\d{3,}$")
_LINKSET = " linkset"


def shown(name: str, room: int = 0) -> str:
    return shortened(name, MAX_NAME_BYTES - room) or "Object"


def unique_names(names: Iterable[str]) -> list[str]:
    """Numbered as Blender would, but without its search for each one."""
    taken = set(bpy.data.objects.keys())
    counts: Counter[str] = Counter()
    unique = []
    for name in names:
        candidate = shown(name)
        while candidate in taken:
            counts[name] += 1
            candidate = f"{shown(name, _ROOM_FOR_NUMBER)}.{counts[name]:03}"
        taken.add(candidate)
        unique.append(candidate)
    return unique


def is_renamed(obj: Object) -> bool:
    """Since it was imported or linked."""
    return _has_prim_name(obj) and not _is_named_after(obj.name, obj.linkset.prim_name)


def is_users_name(obj: Object) -> bool:
    return is_renamed(obj) or not _has_prim_name(obj)


def in_world_name(obj: Object) -> str:
    if _has_prim_name(obj) and _is_named_after(obj.name, given := obj.linkset.prim_name):
        return given
    return _unnumbered(obj.name)


def _is_named_after(name: str, given: str) -> bool:
    if name == given or (stem := _NUMBER.sub("", name)) == given:
        return True
    if {name, stem} & {shown(given), shown(given, _ROOM_FOR_NUMBER)}:
        return True
    return stem == _NUMBER.sub("", shown(given)) == _unnumbered(name)  # a duplicate is numbered afresh


def _unnumbered(name: str) -> str:
    """Blender counts up from .001, so a high number is its own only if it has come that far."""
    if not (number := _NUMBER.search(name)):
        return name
    stem, digits = name[: number.start()], number[0][1:]
    is_low = len(digits) == 3 and digits.startswith("0")
    return stem if is_low or f"{stem}.{'9' * (len(digits) - 1):0>3}" in bpy.data.objects else name


def _has_prim_name(obj: Object) -> bool:
    return obj.is_property_set("linkset") and obj.linkset.is_property_set("prim_name")


def linkset_name(prim_names: Iterable[str]) -> str:
    """For a linkset whose root cannot lend its own name. Most prims were never named, so look further."""
    stem = next((name.strip() for name in prim_names if not is_default(name)), "")
    return f"{shown(stem, len(_LINKSET) + _ROOM_FOR_NUMBER)}{_LINKSET}" if stem else "Linkset"


def is_default(name: str) -> bool:
    """Whether the viewer or the simulator gave a new prim this name."""
    return name.strip() in ("", "Object", "Primitive")


def name_head(empty: Object, name: str) -> None:
    """A name that we give an Empty, unlike one that the user gives it, does not rename its root in-world."""
    empty.linkset.prim_name = name
    if is_renamed(empty):
        empty.name = shown(name)
