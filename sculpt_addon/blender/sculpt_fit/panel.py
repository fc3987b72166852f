"""Fit in the sidebar and in Add > Mesh > Sculpt."""

from typing import Any

import bpy

from ..interface import SidebarPanel
from .operators import OBJECT_OT_sculpt_fit, OBJECT_OT_sculpt_fit_clear_colors
from .properties import ERROR_COLORS, RED_AT


def draw_menu_entry(menu: Any, context: bpy.types.Context) -> None:
    menu.layout.operator(OBJECT_OT_sculpt_fit.bl_idname, text="Fit to Mesh...", icon="MOD_SHRINKWRAP")


class VIEW3D_PT_sculpt_fit(SidebarPanel):
    bl_label = "Fit a Sculpt"

    def draw(self, context: bpy.types.Context) -> None:
        draw_menu_entry(self, context)
        mesh: Any = getattr(context.object, "data", None)
        if not isinstance(mesh, bpy.types.Mesh) or not mesh.is_property_set("sculpt_fit"):
            return
        error: Any = mesh.sculpt_fit  # type: ignore[attr-defined]
        if not error.is_property_set("rms"):
            return
        column = self.layout.box().column(align=True)
        column.label(text="Error when fitted")
        for name, text in (
            ("RMS", f"{error.rms:.3f}%"),
            ("Worst", f"{error.worst:.2f}%"),
            ("Folded", f"{error.folded:.2f}%"),
        ):
            row = column.row()
            row.label(text=name)
            row.label(text=text)
        if ERROR_COLORS in mesh.attributes:
            self.layout.label(text=f"Blue is exact; red is {RED_AT:g}% or more")
            self.layout.operator(OBJECT_OT_sculpt_fit_clear_colors.bl_idname, icon="X")
