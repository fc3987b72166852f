"""The Prim panel, which reads like the viewer's Object tab and edits every selected prim."""

from itertools import islice
from typing import Any

from bpy.types import Context

from ....geometry.prim.tab import CONTROLS, has_hidden_values
from ...core.interface import SidebarPanel, draw_wrapped, mark_differing
from ...model.kinds import is_prim
from ...model.selected import MOST_COMPARED, counted, first_selected, selected
from ...model.types import Object
from ...model.volumes import shown_tab, volume_of
from .drawing import draw_controls
from .state import draw_state

_HIDDEN = "This prim has values that these controls cannot show. They last until you change its shape."


class VIEW3D_PT_prim(SidebarPanel):
    bl_label = "Prim"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return first_selected(context, is_prim) is not None

    def draw_header_preset(self, context: Context) -> None:
        if (count := len([*islice(selected(context, is_prim), MOST_COMPARED + 1)])) > 1:
            self.layout.label(text=counted(count, "prim"))

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        objects = [*islice(selected(context, is_prim), MOST_COMPARED)]
        view, differing, mesh = context.scene.selected_prims, _differing(objects), objects[0].data
        is_active = objects[0] == context.object  # which the buttons act on
        is_stopped = is_active and draw_state(layout, context, mesh)
        if names := [obj.name for obj in objects[is_active:] if obj.data.prim_live.stopped]:
            text = f"Not following their settings: {', '.join(names[:3])}{' and others' * (len(names) > 3)}."
            draw_wrapped(layout.box(), context, f"{text} Select one alone to see why.", "ERROR")
        column = layout.column()
        row = column.row(align=True)
        row.prop(view, "shape", text="")
        mark_differing(row, view, "shape", differing)
        if not is_stopped:
            row.operator("object.prim_convert", text="", icon="MESH_DATA").use_selection = True
        split = column.split(factor=0.16)
        split.label(text="Size")
        row = split.row(align=True)
        row.prop(view, "size", text="")
        mark_differing(row, view, "size", differing)
        draw_controls(column, view, differing)
        if has_hidden_values(volume_of(mesh)):
            draw_wrapped(layout, context, _HIDDEN, "INFO")


def _differing(objects: list[Object]) -> set[str]:
    """The controls whose values are not the same on all the prims that have them."""
    if len(objects) < 2:
        return set()
    first, *others = dict.fromkeys(shown_tab(obj.data) for obj in objects)
    names = {
        name
        for other in others
        for name in ("shape", *CONTROLS[other.shape])
        if getattr(other, name) != getattr(first, name)
    }
    sizes = {tuple(round(side, 4) for side in obj.prim_size) for obj in objects}  # type: ignore[attr-defined]
    details = {obj.data.prim.lod for obj in objects}
    segments = {obj.data.prim.segments for obj in objects if "CUSTOM" in details}
    return names.union(
        name
        for name, values in (("size", sizes), ("lod", details), ("segments", segments))
        if len(values) > 1
    )
