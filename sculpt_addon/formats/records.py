"""Records as the JSON that .blend files keep.

A record is a NamedTuple. Only what differs from its defaults is written, so a new field changes no stored
text, and a default may never change.
"""

import json
from base64 import b64decode, b64encode
from functools import cache, lru_cache
from typing import Any, TypeVar, get_args, get_type_hints

_ENCODER = json.JSONEncoder(default=float)  # for numpy's numbers
Record = TypeVar("Record", bound=tuple)


@lru_cache(maxsize=1024, typed=True)
def to_json(record: tuple) -> str:
    return _ENCODER.encode(_changes(record))


def from_json(kind: type[Record], text: str) -> Record:
    """No text gives the defaults."""
    return _parsed(kind, text)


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


def _decoded(kind: type, value: Any) -> object:
    if isinstance(value, dict):
        kinds = _field_kinds(kind)
        return kind(**{key: _decoded(kinds[key], each) for key, each in value.items() if key in kinds})
    if isinstance(value, list):
        return tuple(value)
    if kind in (int, bool):  # a material's look has them as floats
        return kind(value)
    return b64decode(str(value)) if kind is bytes else value


@cache
def _field_kinds(kind: type) -> dict[str, Any]:
    """Of `Volume | None`, Volume."""
    return {key: (*get_args(hint), hint)[0] for key, hint in get_type_hints(kind).items()}
