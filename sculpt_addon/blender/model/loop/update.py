"""Making loops show their settings."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import bpy

from ....errors import PrimwrightError, ShapeError
from ...core.scene import is_local
from .. import live, stored
from ..kinds import has, is_live, is_loop, is_piece, loop_of
from ..sections import read_section, write_section
from ..types import Loop, Object, Pattern
from . import hanging, patterns, pieces
from .arrangement import Slot, arrange
from .patterns import patterns_of
from .wrapping import wrap_faces


def update(loop: Object) -> None:
    """If that cannot be done, an error says why and no piece has changed. It frees nothing."""
    settings, existing = loop.prim_loop, pieces.pieces_of(loop)
    stored.require_editable(loop)
    if _is_being_edited(settings, existing):
        raise ShapeError("A piece is being edited or painted. Go back to Object Mode")
    patterns.take_edits(settings, existing)
    arrangement = arrange(settings)
    _check(settings, existing.values())
    faces, mismatch = wrap_faces(settings, arrangement)
    pieces.write(settings, pieces.supply(loop, existing, arrangement), arrangement, faces)
    assign(settings, count=arrangement.count, mismatch=mismatch, problem="")


def assign(settings: Loop, **values: object) -> None:
    """Set several settings with no update in between."""
    with held_back(settings):
        for name, value in values.items():
            setattr(settings, name, value)


@contextmanager
def held_back(settings: Loop) -> Iterator[None]:
    """In the block, the pieces follow neither the settings nor a source."""
    was_loop, settings.is_loop = settings.is_loop, False
    try:
        yield
    finally:
        settings.is_loop = was_loop


def follow_settings(loop: Object) -> None:
    """For an assignment to a setting, which cannot raise an error."""
    _try_update(loop)
    pieces.remove_leftovers()


def change_patterns(settings: Loop, change: Callable[[], None]) -> None:
    """As `follow_settings`, for a setting that is kept in the patterns."""
    loop = settings.id_data
    try:
        stored.require_editable(loop)
        with held_back(settings):
            change()
    except PrimwrightError as error:
        _refuse(loop, error)
    else:
        follow_settings(loop)


def follow_edits(objects: Iterable[Object]) -> None:
    """Update the loops of which these objects are a part or a source, if they have been edited."""
    objects = set(objects)
    loops = [obj for obj in list[Any](bpy.data.objects) if is_loop(obj) and is_local(obj)]
    touched = set(map(loop_of, objects)).intersection(loops)
    for loop in touched:
        patterns.part_from_original(loop, loops)
    sources = objects.union(*map(_sources, touched)) - {None}
    # A piece's edit goes to its source, from where it reaches that source's other loops.
    for loop in [*touched, *(each for each in loops if each not in touched and sources & _sources(each))]:
        settings, existing = loop.prim_loop, pieces.pieces_of(loop)
        if not _is_being_edited(settings, existing) and (
            patterns.take_edits(settings, existing)
            or any(each.stamp != patterns.mesh_checksum(each.mesh) for each in patterns_of(settings))
        ):
            _try_update(loop)


def follow_section(obj: Object, section: str, field: str) -> None:
    """One of a prim's optional settings was assigned. On a piece or a source, it is meant for the pattern."""
    record = read_section(obj, section)
    if record is None and field != "enabled":
        return
    for pattern in _patterns_behind(obj):
        held = patterns.sections_of(pattern)[section]
        if bool(held) != bool(record) or getattr(held, field, None) != getattr(record, field, None):
            stored.write(pattern, section, record)
            if pattern.source not in (None, obj) and is_local(pattern.source):
                write_section(pattern.source, section, record)
            settings = pattern.id_data.prim_loop
            if section == "flexi" and not held and settings.fit and pattern != settings.pendant:
                with held_back(settings):
                    hanging.hang_from_waist(settings)
            follow_settings(pattern.id_data)


def follow_choice(pattern: Pattern) -> None:
    """Another object, or none, was chosen for one kind of piece."""
    loop = pattern.id_data
    if pattern.source and pattern.source.type == "MESH":
        patterns.set_source(pattern, pattern.source)
    elif pattern.source or pattern == loop.prim_loop.pendant:  # without a source, other copies carry on
        pattern.property_unset("source")
        pattern.mesh = None
    follow_settings(loop)


def _try_update(loop: Object) -> None:
    try:
        update(loop)
    except PrimwrightError as error:
        _refuse(loop, error)


def _refuse(loop: Object, error: PrimwrightError) -> None:
    if loop.prim_loop.problem != str(error):
        loop.prim_loop.problem = str(error)
        stored.refuse(loop, str(error))


def _sources(loop: Object) -> set[Any]:
    return {pattern.source for pattern in patterns_of(loop.prim_loop)}


def _patterns_behind(obj: Object) -> list[Pattern]:
    if is_piece(obj):
        return list(filter(None, [patterns.pattern_of(obj)]))
    loops = filter(is_loop, list[Any](bpy.data.objects)) if has(obj, "prim_loop_piece", "is_source") else ()
    return [each for loop in loops for each in patterns_of(loop.prim_loop) if each.source == obj]


def _is_being_edited(settings: Loop, existing: dict[Slot, Object]) -> bool:
    return any(pattern.mesh.is_editmode for pattern in patterns_of(settings)) or any(
        piece.mode != "OBJECT" for piece in existing.values()
    )


def _check(settings: Loop, existing: Iterable[Object]) -> None:
    """Raise an error if fitting and wrapping would lose the user's work, or could not be done."""
    for piece in existing:
        if piece.prim_loop_piece.stamp and (reason := patterns.hand_work(settings, piece)):
            raise ShapeError(f"{piece.name}: {reason}. Undo that, or release the pieces to keep it")
    for mesh in {pattern.mesh for pattern in settings.patterns if is_live(pattern.mesh)}:
        if settings.picture and not mesh.polygons:
            raise ShapeError(f"{mesh.name} has no faces to show a picture on. Build it as a mesh")
        reason = live.obstacle(mesh, same_numbers=True) if settings.fit or settings.picture else ""
        if reason and (settings.fit or reason == live.EDITED):
            raise ShapeError(
                f"{mesh.name}: {reason}, so it cannot be fitted or wrapped. Discard the edits first"
            )
