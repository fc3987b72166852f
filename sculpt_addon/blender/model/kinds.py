"""Telling what a data-block is. Merely reading one of our property groups would add it to the block."""

from typing import Any

import bpy
from bpy.types import ID, Context

from .types import Object


def has(block: ID | None, group: str, field: str) -> Any:
    """The field of one of our property groups, or False if the block has no such group."""
    is_there = hasattr(type(block), group) and block.is_property_set(group)
    return is_there and getattr(getattr(block, group), field)


def is_prim(data: ID | None) -> bool:
    return bool(has(data, "prim", "volume_json"))


def is_sculpt(data: ID | None) -> bool:
    """Of a mesh or a NURBS surface."""
    return has(data, "sculpt", "is_sculpt")


def is_live(data: ID | None) -> bool:
    """Whether this is a mesh that follows a prim's or a sculpt's settings."""
    return isinstance(data, bpy.types.Mesh) and (is_prim(data) or is_sculpt(data))


def has_faces(data: ID | None) -> bool:
    """Whether this is a mesh with numbered faces."""
    return bool(has(data, "prim_faces", "sides"))


def is_terrain(obj: Object | None) -> bool:
    """Whether the object was imported as a height field or a region's terrain."""
    return obj is not None and has(obj.data, "height_field", "source") not in (False, "NONE")


def is_water(obj: Object) -> bool:
    return has(obj, "linkset", "is_water")


def is_companion(obj: Object) -> bool:
    """Whether the object draws a prim's light or hover text."""
    return has(obj, "linkset", "is_companion")


def is_part(obj: Object) -> bool:
    """Whether the object can go in-world: a prim, a sculpt or an uploaded mesh."""
    return (
        is_prim(obj.data) or is_sculpt(obj.data) or (obj.type == "MESH" and has(obj, "linkset", "is_upload"))
    )


def is_build(obj: Object | None) -> bool:
    """Whether the object is a part, or an Empty that may hold parts."""
    return obj is not None and (obj.type == "EMPTY" or is_part(obj))


def is_loop(obj: Object | None) -> bool:
    return has(obj, "prim_loop", "is_loop")


def is_piece(obj: Object) -> bool:
    """Whether the object is one of a loop's copies."""
    return obj.is_property_set("prim_loop_piece") and obj.prim_loop_piece.tier >= 0 and is_loop(obj.parent)


def loop_of(obj: Object | None) -> Any:
    """The loop that `obj` is, or is a piece of, or None."""
    if obj is None or is_loop(obj):
        return obj
    return obj.parent if is_piece(obj) else None


def active(context: Context) -> Any:
    """The active object, which the caller's `poll` has seen to be there."""
    return context.object


def active_data(context: Context) -> Any:
    return getattr(context.object, "data", None)
