"""What is kept for wearing: `obj.prim_attachment` on the head of a linkset, and `scene.prim_mannequin`."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatVectorProperty, IntProperty, PointerProperty

from ..controls.attachment import ATTACH_TO


def _choose_point(group: Any, number: int) -> None:
    from ..linkset.attachments import choose_point

    choose_point(group.id_data, number)


def _offset(index: int, name: str, description: str, **options: Any) -> object:
    def read(group: Any) -> tuple[float, ...]:
        from ..linkset.attachments import shown_offset

        return shown_offset(group.id_data)[index]

    def write(group: Any, value: Any) -> None:
        from ..linkset.attachments import set_offset, shown_offset

        offset = list(shown_offset(group.id_data))
        offset[index] = value
        set_offset(group.id_data, *offset)

    return FloatVectorProperty(
        name=name, description=description, get=read, set=write, options=set(), **options
    )


class AttachmentGroup(bpy.types.PropertyGroup):
    point: ATTACH_TO(get=lambda group: group.number, set=_choose_point)
    position: _offset(
        0, "Position", "In metres from the attachment point", subtype="XYZ", precision=3, step=1
    )
    rotation: _offset(1, "Rotation", "From the attachment point's own axes", subtype="EULER", step=100)
    invisible_root: BoolProperty(
        name="Invisible Root",
        description="Export a small invisible prim in the Empty's place, as the root of the linkset",
        options=set(),
    )
    number: IntProperty(description="Of the point; unset leaves a file's own", options={"HIDDEN"})
    kept_position: FloatVectorProperty(description="For when it is off the mannequin", options={"HIDDEN"})
    kept_rotation: FloatVectorProperty(description="Likewise, as Euler angles", options={"HIDDEN"})


def _show(mannequin: Any, is_shown: bool) -> None:
    from ..linkset.attachments import show_mannequin

    show_mannequin(mannequin.id_data, is_shown)


def _move(mannequin: Any, location: tuple[float, ...]) -> None:
    from ..linkset.attachments import move_mannequin

    move_mannequin(mannequin.id_data, location)


def _redraw(mannequin: Any, context: Any) -> None:
    from ...core.overlays import redraw

    redraw(context.window_manager, context)


class MannequinGroup(bpy.types.PropertyGroup):
    show: BoolProperty(
        name="Mannequin",
        description="Draw a body of the default avatar's size to fit things on. It is never exported",
        get=lambda group: group.is_shown,
        set=_show,
        update=_redraw,
        options=set(),
    )
    location: FloatVectorProperty(
        name="Location",
        description="Where the mannequin stands. What it wears moves with it",
        subtype="TRANSLATION",
        get=lambda group: group.place[:],
        set=_move,
        update=_redraw,
        options=set(),
    )
    points: EnumProperty(
        name="Points",
        description="Which attachment points are marked",
        items=(
            ("ACTIVE", "Active", "Only the point of the active linkset"),
            ("ALL", "All", "Every point on the body, with as many names as there is room for"),
        ),
        default="ALL",
        update=_redraw,
        options=set(),
    )
    is_shown: BoolProperty(description="What Mannequin reads", options={"HIDDEN"})
    place: FloatVectorProperty(description="What Location reads", options={"HIDDEN"})


CLASSES = (AttachmentGroup, MannequinGroup)
PROPERTIES = (
    (bpy.types.Object, "prim_attachment", PointerProperty(type=AttachmentGroup)),
    (bpy.types.Scene, "prim_mannequin", PointerProperty(type=MannequinGroup)),
)
