"""Add > Mesh > Sculpt, and the sidebar's tools for making and checking a sculpt."""

from typing import Any

import bpy
from bpy.types import Context, UILayout

from ...core.interface import SidebarPanel
from ...model.kinds import active_data, is_prim, is_sculpt, is_terrain
from .checks import OBJECT_OT_sculpt_preview, OBJECT_OT_sculpt_preview_remove, OBJECT_OT_sculpt_snap
from .operators import (
    METHOD_ITEMS,
    SHAPE_ITEMS,
    IMPORT_MESH_OT_sculpt_painting,
    MESH_OT_sculpt_add,
    OBJECT_OT_sculpt_from_curve,
)
from .previews import previews


def _draw_methods(layout: UILayout, suffix: str = "") -> None:
    for method, name, _, icon, _ in METHOD_ITEMS:
        layout.operator(OBJECT_OT_sculpt_from_curve.bl_idname, text=name + suffix, icon=icon).method = method


def _draw_fit(layout: UILayout) -> None:
    layout.operator("object.sculpt_fit", text="Fit to Mesh...", icon="MOD_SHRINKWRAP")


class VIEW3D_MT_sculpt_add(bpy.types.Menu):
    """Make a sculpted prim from a base shape, a curve, a painting or a mesh"""

    bl_label = "Sculpt"

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_REGION_WIN"
        for shape, name, _, icon, _ in SHAPE_ITEMS:
            layout.operator(MESH_OT_sculpt_add.bl_idname, text=name, icon=icon).shape = shape
        layout.separator()
        _draw_methods(layout, " Curve")
        layout.operator(
            IMPORT_MESH_OT_sculpt_painting.bl_idname, text="Inflate Painting...", icon="BRUSH_DATA"
        )
        _draw_fit(layout)


class VIEW3D_PT_sculpt_tools(SidebarPanel):
    bl_label = "Sculpt Tools"

    @classmethod
    def poll(cls, context: Context) -> bool:
        obj: Any = context.object
        if obj is not None and obj.type == "MESH":
            is_suitable = not is_prim(obj.data) and not is_terrain(obj)
        else:
            is_suitable = obj is not None and obj.type in {"CURVE", "FONT", "SURFACE", "META"}
        return is_suitable or bool(previews(context))

    def draw(self, context: Context) -> None:
        layout = self.layout
        if context.object and not is_sculpt(active_data(context)):
            column = layout.column(align=True)
            _draw_fit(column)
            _draw_methods(column.row(align=True))
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator(OBJECT_OT_sculpt_preview.bl_idname, text="Preview Levels", icon="MOD_DECIM")
        row.operator(OBJECT_OT_sculpt_preview_remove.bl_idname, text="", icon="X")
        column.operator(OBJECT_OT_sculpt_snap.bl_idname, icon="SNAP_INCREMENT")
