"""Making a loop show its settings."""

from typing import Any

import bpy

from ...errors import PrimwrightError, ShapeError
from ..live.caller import calling_script
from ..live.state import is_local
from . import edits, pieces, tailoring
from .layout import lay_out
from .properties import is_loop, quietly

# How many pieces can be fitted, or wrapped, in a slider's step. More than that catch up when it pauses.
_FITTED_AT_ONCE, _WRAPPED_AT_ONCE = 64, 4
_PAUSE = 0.12  # seconds


def update(loop: Any, may_wait: bool = False) -> None:
    """If that cannot be done, an error says why and no piece has changed."""
    settings = loop.prim_loop
    if not is_local(loop):
        raise ShapeError(f"{loop.name} is linked from another file. Make it local first")
    existing = pieces.pieces_of(loop)
    if _is_being_edited(settings, existing):
        raise ShapeError("A piece is being edited or painted. Go back to Object Mode")
    with quietly():
        edits.gather(settings, existing)
        layout = lay_out(settings)
        most = _WRAPPED_AT_ONCE if settings.picture else _FITTED_AT_ONCE
        waits = may_wait and bool(settings.picture or settings.fit) and len(layout.slots) > most
        if not (waits and settings.is_behind):
            tailoring.check(settings, list(existing.values()))
        cuts, mismatch = ([], settings.mismatch) if waits else tailoring.cuts_for(settings, layout)
        objects = pieces.supply(loop, existing, layout)
        pieces.move(objects, layout)
        if not waits:
            pieces.resize(objects, layout)
            tailoring.tailor(objects, layout, cuts)
        settings.count, settings.mismatch, settings.is_behind, settings.problem = (
            layout.count,
            mismatch,
            waits,
            "",
        )
    if waits:
        catch_up_soon()


def follow_settings(loop: Any, may_wait: bool | None = None) -> None:
    """For property updates and handlers, which cannot raise: the panel shows the problem."""
    from_script = calling_script() is not None
    try:
        update(loop, not from_script and not bpy.app.background if may_wait is None else may_wait)
    except PrimwrightError as error:
        if loop.prim_loop.problem != str(error):
            loop.prim_loop.problem = str(error)
            if from_script:
                print(f'Primwright: the loop "{loop.name}" was not changed: {error}')


def follow_edits(loop: Any) -> bool:
    """Returns whether there were any."""
    existing = pieces.pieces_of(loop)
    if _is_being_edited(loop.prim_loop, existing):
        return False
    with quietly():
        is_edited = edits.gather(loop.prim_loop, existing)
    if edits.is_redressed(loop.prim_loop):
        renew(loop, [])
        return True
    if is_edited:
        follow_settings(loop)
    return is_edited


def _is_being_edited(settings: Any, existing: dict[Any, Any]) -> bool:
    patterns = [pattern for pattern in (*settings.patterns, settings.pendant) if pattern.mesh]
    return any(pattern.mesh.is_editmode for pattern in patterns) or any(
        piece.mode != "OBJECT" for piece in existing.values()
    )


def follow_choice(pattern: Any) -> None:
    """Another object, or none, was chosen for one kind of piece."""
    loop = pattern.id_data
    with quietly():
        if pattern.source is None and pattern != loop.prim_loop.pendant:
            return  # its copies carry on by themselves
        old = pattern.mesh
        if pattern.source and pattern.source.type == "MESH":
            edits.take_after(pattern, pattern.source)
        else:
            pattern.source = pattern.mesh = None
    renew(loop, [old])


def renew(loop: Any, dropped: list[Any]) -> None:
    """Make the pieces afresh after the kinds of piece have changed. `dropped` are meshes that left."""
    try:
        lay_out(loop.prim_loop)
        existing = list(pieces.pieces_of(loop).values())
        tailoring.check(loop.prim_loop, existing)
    except PrimwrightError as error:
        loop.prim_loop.problem = str(error)
        return
    shown = {piece.data for piece in existing}
    pieces.remove(loop, existing)
    pieces.remove_unused([mesh for mesh in dropped if mesh and mesh not in shown])
    follow_settings(loop, may_wait=False)


def catch_up_soon() -> None:
    if bpy.app.timers.is_registered(catch_up):
        bpy.app.timers.unregister(catch_up)
    bpy.app.timers.register(catch_up, first_interval=_PAUSE)


def catch_up() -> None:
    for loop in [obj for obj in list[Any](bpy.data.objects) if is_loop(obj) and obj.prim_loop.is_behind]:
        follow_settings(loop, may_wait=False)
