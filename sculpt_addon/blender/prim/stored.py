"""A prim's shape as its mesh keeps it.

The volume is what is drawn and exported. Beside it are the values that the user asked for, so that a
value which a limit held back returns when the limit lifts, whatever order they were set in.
"""

import json
from functools import lru_cache
from typing import Any

from ...geometry.prim import tab
from ...geometry.prim.detail import Lod
from ...geometry.prim.tab import Tab
from ...geometry.prim.volume import Volume


def volume_of(mesh: Any) -> Volume:
    return _volume(mesh.prim.volume_json)


def lod_of(mesh: Any) -> Lod:
    prim = mesh.prim
    return prim.segments if prim.lod == "CUSTOM" else prim.lod


def shown_tab(mesh: Any) -> Tab:
    """What the controls read."""
    return _shown(mesh.prim.volume_json, mesh.prim.asked_json)


def write(mesh: Any, volume: Volume, asked: Tab | None = None) -> None:
    mesh.prim.volume_json = _text(volume)
    mesh.prim.asked_json = _text(asked) if asked else ""


def ask(mesh: Any, control: str, value: Any) -> None:
    """Move one control."""
    volume, before = volume_of(mesh), _asked(mesh.prim.volume_json, mesh.prim.asked_json)
    after = before._replace(**{control: value})
    write(mesh, tab.edit(volume, before, after), after)


def _text(values: Volume | Tab) -> str:
    """Only what differs from the defaults."""
    pairs = zip(values._fields, values, strict=True)
    return json.dumps(
        {key: value for key, value in pairs if value != values._field_defaults[key]}, default=float
    )


@lru_cache(maxsize=256)
def _volume(text: str) -> Volume:
    return Volume(**json.loads(text or "{}"))


@lru_cache(maxsize=16)
def _asked(volume_text: str, text: str) -> Tab:
    if not text:
        return tab.to_tab(_volume(volume_text))
    values: dict[str, Any] = {
        key: tuple(it) if isinstance(it, list) else it for key, it in json.loads(text).items()
    }
    return Tab(**values)


@lru_cache(maxsize=16)
def _shown(volume_text: str, asked_text: str) -> Tab:
    return tab.within_limits(_volume(volume_text), _asked(volume_text, asked_text))
