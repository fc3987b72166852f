"""Records as the JSON that .blend files keep, and the version of all that they keep.

A record is a NamedTuple. Only what differs from its defaults is written, so a new field changes no stored
text, and a default may never change.
"""

import json
import sys
from base64 import b64decode, b64encode
from functools import cache, lru_cache
from typing import Any, TypeVar, get_args, get_type_hints

import bpy

from ...errors import ShapeError
from ..core.scene import is_local
from .types import Group

VERSION = 2  # a block's `prim_version`; see migrations.py
_ENCODER = json.JSONEncoder(default=float)  # for numpy's numbers
Record = TypeVar("Record", bound=tuple)


def write(group: Group, name: str, record: tuple | None) -> None:
    """Keep the record in a string property. None is kept as no text."""
    setattr(group, name, "" if record is None else to_json(record))
    group.id_data.prim_version = VERSION


@lru_cache(maxsize=1024, typed=True)
def to_json(record: tuple) -> str:
    return _ENCODER.encode(_changes(record))


def from_json(kind: type[Record], text: str) -> Record:
    """No text gives the defaults."""
    return _parsed(kind, text)


def refusal(block: bpy.types.ID) -> str:
    """Why our data on the block may not be changed, or ""."""
    if not is_local(block):
        return "it is linked from another file. Make it local first"
    return "it was saved by a later Primwright. Update the add-on" * (
        getattr(block, "prim_version", 0) > VERSION
    )


def require_editable(block: bpy.types.ID) -> None:
    if reason := refusal(block):
        raise ShapeError(f"{block.name}: {reason}")


def refuse(block: bpy.types.ID, reason: str) -> None:
    """For an assignment to a property, which Blender gives no way to fail."""
    print(f'Primwright: "{block.name}" was not changed: {reason}', file=sys.stderr)


def _changes(record: Any) -> dict[str, Any]:
    defaults = record._field_defaults
    pairs = zip(record._fields, record, strict=True)
    return {key: _encoded(value) for key, value in pairs if key not in defaults or value != defaults[key]}


def _encoded(value: object) -> object:
    if isinstance(value, bytes):
        return b64encode(value).decode()
    return _changes(value) if hasattr(value, "_fields") else value


@lru_cache(maxsize=4096)
def _parsed(kind: type, text: str) -> Any:
    return _decoded(kind, json.loads(text or "{}"))


def _decoded(kind: type, value: object) -> object:
    if isinstance(value, dict):
        kinds = _field_kinds(kind)
        return kind(**{key: _decoded(kinds[key], each) for key, each in value.items() if key in kinds})
    if isinstance(value, list):
        return tuple(value)
    return b64decode(str(value)) if kind is bytes else value


@cache
def _field_kinds(kind: type) -> dict[str, Any]:
    """Of `Volume | None`, Volume."""
    return {key: (*get_args(hint), hint)[0] for key, hint in get_type_hints(kind).items()}
