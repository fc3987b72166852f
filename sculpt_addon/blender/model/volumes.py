"""A prim's shape as its mesh keeps it.

The volume is what is drawn and exported. Beside it are the values that the user asked for, so that a
value which a limit held back returns when the limit lifts, whatever order they were set in.
"""

from functools import lru_cache
from typing import Any

from ...formats.records import from_json
from ...geometry.prim import tab
from ...geometry.prim.detail import Flexible, Lod
from ...geometry.prim.tab import Tab
from ...geometry.prim.volume import Volume
from . import stored
from .types import Mesh

_MOST_SHAPES = 512  # a selection's, which the panel compares at each redraw


def volume_of(mesh: Mesh) -> Volume:
    return from_json(Volume, mesh.prim.volume_json)


def lod_of(mesh: Mesh) -> Lod:
    lod = mesh.prim.lod
    detail = mesh.prim.segment_count if lod == "CUSTOM" else lod
    return Flexible(detail) if mesh.prim.is_flexible else detail


def shown_tab(mesh: Mesh) -> Tab:
    """What the controls read."""
    return _shown(volume_of(mesh), mesh.prim.asked_json)


def write(mesh: Mesh, volume: Volume, asked: Tab | None = None) -> None:
    stored.write(mesh.prim, "volume_json", volume)
    stored.write(mesh.prim, "asked_json", asked)


def ask(mesh: Mesh, control: str, value: Any) -> None:
    """Move one control."""
    write(mesh, *_edited(volume_of(mesh), mesh.prim.asked_json, control, value))


@lru_cache(maxsize=_MOST_SHAPES)
def _edited(volume: Volume, asked_text: str, control: str, value: Any) -> tuple[Volume, Tab]:
    before = _asked(volume, asked_text)
    after = before._replace(**{control: value})
    return tab.edit(volume, before, after), after


def _asked(volume: Volume, text: str) -> Tab:
    return from_json(Tab, text) if text else tab.to_tab(volume)


@lru_cache(maxsize=_MOST_SHAPES)
def _shown(volume: Volume, asked_text: str) -> Tab:
    return tab.within_limits(volume, _asked(volume, asked_text))
