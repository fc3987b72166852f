"""In-world names repeat and may be long or empty; Blender's may not."""

import re
from collections import Counter
from collections.abc import Iterable

import bpy

from ...core.text import MAX_NAME_BYTES, shortened
from ..types import Object

_ROOM_FOR_NUMBER = 7
_NUMBER = re.compile(r"\.\d{3,}$")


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
    if not _has_prim_name(obj):
        return False
    imported = obj.linkset.prim_name
    as_imported = {shown(imported), _NUMBER.sub("", shown(imported)), shown(imported, _ROOM_FOR_NUMBER)}
    return _NUMBER.sub("", obj.name) not in as_imported


def in_world_name(obj: Object) -> str:
    return obj.linkset.prim_name if _has_prim_name(obj) and not is_renamed(obj) else _NUMBER.sub("", obj.name)


def _has_prim_name(obj: Object) -> bool:
    return obj.is_property_set("linkset") and obj.linkset.is_property_set("prim_name")
