"""Noticing that a piece, or the object it was copied from, has been edited."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.app.handlers import persistent

from ..live.state import is_local
from .properties import is_busy, is_loop, quietly


@persistent
def notice_edits(scene: Any, depsgraph: Any) -> None:
    if is_busy() or not depsgraph.id_type_updated("OBJECT"):
        return
    loops, sources = set(), set()
    for change in depsgraph.updates:
        obj = change.id.original
        if isinstance(obj, bpy.types.Object) and obj.is_property_set("prim_loop_piece"):
            loops.add(obj.parent)
            if obj.prim_loop_piece.is_source:  # type: ignore[attr-defined]
                sources.add(obj)
    if sources:
        loops |= {obj for obj in scene.objects if is_loop(obj) and sources & _sources(obj.prim_loop)}
    if _follow(loops):
        with quietly():
            depsgraph.update()  # or the handlers after this one would find freed pieces in it, and crash


def notice_change(mesh: Any) -> None:
    """For a prim's own settings, which scripts expect to take effect before the scene is next evaluated."""
    if mesh.prim_loop_member and not is_busy():
        _follow([obj for obj in bpy.data.objects if is_loop(obj)])


def _follow(loops: Iterable[Any]) -> bool:
    """Returns whether any had been edited."""
    ready = [loop for loop in loops if is_loop(loop) and is_local(loop) and not loop.prim_loop.is_behind]
    if not ready:
        return False
    from .update import follow_edits

    return sum(map(follow_edits, ready)) > 0


def _sources(settings: Any) -> set[Any]:
    return {pattern.source for pattern in (*settings.patterns, settings.pendant)}


@persistent
def finish_waiting(*_: Any) -> None:
    """An undo step is stored when a slider is let go, which may be before the panels have caught up."""
    if any(is_loop(obj) and obj.prim_loop.is_behind for obj in bpy.data.objects):  # type: ignore[attr-defined]
        from .update import catch_up

        catch_up()
