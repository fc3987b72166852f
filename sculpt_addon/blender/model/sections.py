"""A prim's optional settings, such as its flexible path, between their records and `obj.linkset`."""

from typing import Any

from .controls.part import SECTIONS
from .types import Object


def is_on(obj: Object, section: str) -> bool:
    is_set = obj.is_property_set("linkset") and obj.linkset.is_property_set(section)
    return is_set and getattr(obj.linkset, section).enabled


def read_section(obj: Object, section: str) -> Any:
    """The record, or None if the section is off."""
    if not is_on(obj, section):
        return None
    group, kind = getattr(obj.linkset, section), SECTIONS[section].record
    return kind._make(_plain(getattr(group, field)) for field in kind._fields)


def read_sections(obj: Object) -> dict[str, Any]:
    """Those that have ever been set. Most prims have none, and an export asks each."""
    group = obj.linkset if obj.is_property_set("linkset") else None
    return {name: read_section(obj, name) for name in SECTIONS if group and group.is_property_set(name)}


def write_section(obj: Object, section: str, record: Any) -> None:
    """The switch comes last, so that the settings are never on while only some have been written."""
    group = getattr(obj.linkset, section)
    for field, value in (record._asdict() if record else {}).items():
        if _plain(getattr(group, field)) != value:
            setattr(group, field, value)
    group.enabled = bool(record)


def _plain(value: Any) -> Any:
    return value if isinstance(value, (int, float, str)) else value[:]
