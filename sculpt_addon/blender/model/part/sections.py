"""A prim's optional settings, such as its flexible path, between their records and `obj.linkset`."""

from typing import Any

from ..controls.part import SECTIONS
from ..kinds import has
from ..types import Object


def read_section(obj: Object, section: str) -> Any:
    """The record, or None if the section is off."""
    group, kind = has(obj, "linkset", section), SECTIONS[section].record
    if not (group and group.enabled):
        return None
    values = (getattr(group, field) for field in kind._fields)
    return kind._make(value if isinstance(value, (int, float, str)) else value[:] for value in values)


def write_section(obj: Object, section: str, record: Any) -> None:
    """The switch comes last, so that the settings are never on while only some have been written."""
    group = getattr(obj.linkset, section)
    for field, value in (record._asdict() if record else {}).items():
        setattr(group, field, value)
    group.enabled = bool(record)
