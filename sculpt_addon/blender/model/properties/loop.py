"""What a loop keeps: `empty.prim_loop`, and `piece.prim_loop_piece` on each of its pieces."""

from collections.abc import Callable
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
from bpy.types import Context

from ...core.properties import mixin
from ..controls.loop import FLEXIBLE, LENGTH, LOOP_CONTROLS
from ..controls.part import SECTIONS
from ..kinds import is_loop, is_piece
from ..types import Loop, Object, Pattern

# Without these, the controls would have no effect.
_IMPLIED: dict[str, dict[str, int]] = {"count": {"gap": 0}, "back_flare": {"use_back_flare": True}}


def _changed(**implied: object) -> Callable[[Any, Context], None]:
    def changed(settings: Loop, context: Context) -> None:
        if settings.is_loop:
            from ..loop.update import assign, follow_settings

            assign(settings, **implied)
            follow_settings(settings.id_data)

    return changed


def _length(settings: Loop) -> float:
    from ..loop.hanging import length_of

    return length_of(settings)


def _set_length(settings: Loop, length: float) -> None:
    from ..linkset.attachments import lower
    from ..loop.hanging import length_of, set_length
    from ..loop.update import change_patterns

    def change() -> None:
        old = length_of(settings)
        set_length(settings, length)
        lower(settings.id_data, (length_of(settings) - old) / 2)  # so that the waist stays where it is

    change_patterns(settings, change)


def _is_flexible(settings: Loop) -> bool:
    from ..loop.hanging import is_flexible

    return is_flexible(settings)


def _set_flexible(settings: Loop, is_on: bool) -> None:
    from ..loop.hanging import set_flexible
    from ..loop.update import change_patterns

    change_patterns(settings, lambda: set_flexible(settings, is_on))


def _can_be_piece(pattern: object, obj: Object) -> bool:
    return obj.type == "MESH" and not is_piece(obj)


def _source_chosen(pattern: Pattern, context: Context) -> None:
    if is_loop(pattern.id_data):
        from ..loop.update import follow_choice

        follow_choice(pattern)


_Controls = mixin(
    {key: each(update=_changed(**_IMPLIED.get(key, {}))) for key, each in LOOP_CONTROLS.items()}
)
_Sections = mixin({key: StringProperty(description="As JSON; empty while they are off") for key in SECTIONS})


class PatternGroup(bpy.types.PropertyGroup, _Sections):  # type: ignore[misc]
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
    dressing: StringProperty(description="A checksum of the source's modifiers and object-linked materials")
    stamp: StringProperty(description="A checksum of the mesh when pieces were last made from it")


class PieceGroup(bpy.types.PropertyGroup):
    column: IntProperty(description="The place round the loop, from 0; -1 for the pendant")
    tier: IntProperty(description="The place down a bell, from 0; -1 on other objects", default=-1)
    size: FloatVectorProperty(description="The scale that the loop last gave it")
    place: FloatVectorProperty(description="The location and Euler angles that the loop last gave it", size=6)
    stamp: StringProperty(description="A checksum of its own mesh as the loop left it; empty if it has none")
    origin: StringProperty(description="A checksum of the pattern's mesh that its own was copied from")
    copied: StringProperty(description="A checksum of the modifiers and materials that it last copied")
    is_source: BoolProperty(description="Loops may be made of this object")


class LoopGroup(bpy.types.PropertyGroup, _Controls):  # type: ignore[misc]
    is_loop: BoolProperty(description="This Empty's pieces follow its settings")
    length: LENGTH(get=_length, set=_set_length)
    flexible: FLEXIBLE(get=_is_flexible, set=_set_flexible)
    key: StringProperty(description="Tells the loop from its duplicates, which get another")
    patterns: CollectionProperty(description="The kinds of piece, which take turns", type=PatternGroup)
    pendant: PointerProperty(description="A piece that hangs from the front", type=PatternGroup)
    picture: PointerProperty(
        name="Picture",
        description="One picture to wrap round all the pieces",
        type=bpy.types.Image,
        update=_changed(),
    )
    problem: StringProperty(description="Why the pieces do not show the settings; empty if they do")
    mismatch: FloatProperty(
        description="How far the prims' texture placement is from the exact wrap at worst, in picture widths"
    )
    is_behind: BoolProperty(description="Until migrated: 0.1.0 had yet to fit and wrap the pieces")


CLASSES = (PatternGroup, PieceGroup, LoopGroup)
