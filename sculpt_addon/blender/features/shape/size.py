"""`obj.prim_size`: the Size fields, which are in metres in the world. Nothing is stored but the scale."""

from collections.abc import Sequence

from bpy.types import Object, UILayout

from ...model.controls.prim import PRIM_CONTROLS


def _read(obj: Object) -> Sequence[float]:
    from ...core.frames import world_size

    return world_size(obj)


def _write(obj: Object, size: Sequence[float]) -> None:
    from ...core.frames import set_world_size

    set_world_size(obj, size)
    obj.update_tag(refresh={"OBJECT"})


PROPERTY = Object, "prim_size", PRIM_CONTROLS["size"](get=_read, set=_write, options=set())


def draw_size(layout: UILayout, obj: Object) -> None:
    column = layout.column(align=True)
    column.label(text="Size (Meters)")
    column.row(align=True).prop(obj, "prim_size", text="")
