"""What a loop keeps: `empty.prim_loop`, and `piece.prim_loop_piece` on each of its pieces."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from . import controls

_busy: list[None] = []


@contextmanager
def quietly() -> Iterator[None]:
    """Change settings and pieces without setting off an update."""
    _busy.append(None)
    try:
        yield
    finally:
        _busy.pop()


def is_busy() -> bool:
    return bool(_busy)


def is_loop(obj: Any) -> bool:
    return obj is not None and obj.is_property_set("prim_loop") and obj.prim_loop.is_loop


def is_piece(obj: Any) -> bool:
    return obj.is_property_set("prim_loop_piece") and obj.prim_loop_piece.tier >= 0 and is_loop(obj.parent)


def loop_of(obj: Any) -> Any:
    """The loop that `obj` is, or is a piece of, or None."""
    if obj is None or is_loop(obj):
        return obj
    return obj.parent if is_piece(obj) else None


def _changed(settings: Any, context: Any) -> None:
    if settings.is_loop and not is_busy():
        from .update import follow_settings

        follow_settings(settings.id_data)


def _setting_also(**values: Any) -> Any:
    """For a control that would have no effect while another stays as it is."""

    def changed(settings: Any, context: Any) -> None:
        if not is_busy():
            with quietly():
                for name, value in values.items():
                    setattr(settings, name, value)
            _changed(settings, context)

    return changed


def _can_be_piece(settings: Any, obj: Any) -> bool:
    return obj.type == "MESH" and not is_piece(obj)


def _source_chosen(pattern: Any, context: Any) -> None:
    if not is_busy():
        from .update import follow_choice

        follow_choice(pattern)


class Pattern(bpy.types.PropertyGroup):
    """What the pieces of one kind are copies of."""

    source: PointerProperty(
        name="Piece",
        description="The object that is copied. Editing it, or any of its copies, changes them all",
        type=bpy.types.Object,
        poll=_can_be_piece,
        update=_source_chosen,
    )
    mesh: PointerProperty(description="The shape and faces, before fitting and wrapping", type=bpy.types.Mesh)
    size: FloatVectorProperty(description="The scale, before fitting", default=(1, 1, 1))
    rotation: FloatVectorProperty(description="The rotation at the front of the loop", subtype="EULER")
    parent_scale: FloatVectorProperty(
        description="What parents added to the source's size", default=(1, 1, 1)
    )
    parent_rotation: FloatVectorProperty(description="What parents added to its rotation", subtype="EULER")
    dressing: StringProperty(description="The source's modifiers and own materials when it was last copied")
    flexi: StringProperty(description="The Flexible Path settings as JSON; empty for rigid pieces")
    stamp: StringProperty(description="The state of the mesh when pieces were last made from it")


class Piece(bpy.types.PropertyGroup):
    column: IntProperty(description="The place round the loop, from 0; -1 for the pendant")
    tier: IntProperty(description="The place down a bell, from 0; -1 on other objects", default=-1)
    size: FloatVectorProperty(description="The scale that the loop last gave it")
    stamp: StringProperty(description="The state in which the loop left a mesh that it fitted or wrapped")
    origin: StringProperty(description="The state of the pattern's mesh that such a mesh was made from")
    is_source: BoolProperty(description="Loops may be made of this object")


_UPDATES = {"count": _setting_also(gap=0), "back_flare": _setting_also(use_back_flare=True)}
_Controls: Any = type(
    "Controls",
    (),
    {
        "__annotations__": {
            name: controls.declare(name, update=_UPDATES.get(name, _changed)) for name in controls.NAMES
        }
    },
)


class Loop(bpy.types.PropertyGroup, _Controls):
    is_loop: BoolProperty(description="This Empty's pieces follow its settings")
    patterns: CollectionProperty(description="The kinds of piece, which take turns", type=Pattern)
    pendant: PointerProperty(description="A piece that hangs from the front", type=Pattern)
    picture: PointerProperty(
        name="Picture",
        description="One picture to wrap round all the pieces",
        type=bpy.types.Image,
        update=_changed,
    )
    problem: StringProperty(description="Why the pieces do not show the settings; empty if they do")
    mismatch: FloatProperty(
        description="How far the prims' texture placement is from the exact wrap at worst, in picture widths"
    )
    is_behind: BoolProperty(description="The pieces are in place, but wait to be fitted and wrapped")
