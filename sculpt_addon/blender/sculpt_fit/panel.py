"""The error of a fitted sculpt."""

from typing import Any

import bpy

from ..interface import SidebarPanel, draw_wrapped
from .operators import OBJECT_OT_sculpt_fit_clear_colors
from .properties import ERROR_COLORS, RED_AT


class VIEW3D_PT_sculpt_fit(SidebarPanel):
    bl_label = "Error When Fitted"
    bl_parent_id = "VIEW3D_PT_sculpt"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        mesh: Any = getattr(context.object, "data", None)
        return hasattr(mesh, "sculpt_fit") and mesh.sculpt_fit.is_property_set("rms")

    def draw(self, context: bpy.types.Context) -> None:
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
