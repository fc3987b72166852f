"""The error of a fitted sculpt."""

from typing import Any

from bpy.types import Context

from ...core.interface import SidebarPanel, draw_wrapped
from ...model.kinds import active_data, has
from ...model.properties.fit import ERROR_COLORS, RED_AT
from .operators import OBJECT_OT_sculpt_fit_clear_colors


class VIEW3D_PT_sculpt_fit(SidebarPanel):
    bl_label = "Error When Fitted"
    bl_parent_id = "VIEW3D_PT_sculpt"

    @classmethod
    def poll(cls, context: Context) -> bool:
        mesh = active_data(context)
        return has(mesh, "sculpt_fit", "rms") is not False and mesh.sculpt_fit.is_property_set("rms")

    def draw(self, context: Context) -> None:
        mesh: Any = context.object.data
        error = mesh.sculpt_fit
        column = self.layout.column(align=True)
        for name, text in (
            ("RMS", f"{error.rms:.3f}%"),
            ("Worst", f"{error.worst:.2f}%"),
            ("Folded", f"{error.folded:.2f}%"),
        ):
            row = column.row()
            row.label(text=name)
            row.label(text=text)
        if ERROR_COLORS in mesh.attributes:
            draw_wrapped(self.layout, context, f"Blue is exact; red is {RED_AT:g}% or more.")
            self.layout.operator(OBJECT_OT_sculpt_fit_clear_colors.bl_idname, icon="X")
