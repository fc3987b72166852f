"""In-world names repeat and may be long or empty; Blender's may not."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

import bpy

from ..text import MAX_NAME_BYTES, shortened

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


def is_renamed(obj: Any) -> bool:
    """Since it was imported or linked."""
    if not obj.linkset.is_property_set("prim_name"):
        return False
    imported = obj.linkset.prim_name
    as_imported = {shown(imported), _NUMBER.sub("", shown(imported)), shown(imported, _ROOM_FOR_NUMBER)}
    return _NUMBER.sub("", obj.name) not in as_imported


def in_world_name(obj: Any) -> str:
    is_imported = obj.linkset.is_property_set("prim_name")
    return obj.linkset.prim_name if is_imported and not is_renamed(obj) else _NUMBER.sub("", obj.name)
