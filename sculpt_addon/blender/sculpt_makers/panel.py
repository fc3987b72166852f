"""Add > Mesh > Sculpt, and the same in the sidebar."""

from typing import Any

import bpy

from ..interface import SidebarPanel
from .checks import OBJECT_OT_sculpt_preview, OBJECT_OT_sculpt_preview_remove, OBJECT_OT_sculpt_snap
from .operators import (
    METHOD_ITEMS,
    SHAPE_ITEMS,
    IMPORT_MESH_OT_sculpt_painting,
    MESH_OT_sculpt_add,
    OBJECT_OT_sculpt_from_curve,
)


def _draw_shapes(layout: Any) -> None:
    for shape, name, _, icon, _ in SHAPE_ITEMS:
        layout.operator(MESH_OT_sculpt_add.bl_idname, text=name, icon=icon).shape = shape


def _draw_methods(layout: Any, suffix: str = "") -> None:
    for method, name, _, icon, _ in METHOD_ITEMS:
        layout.operator(OBJECT_OT_sculpt_from_curve.bl_idname, text=name + suffix, icon=icon).method = method


def _draw_inflate(layout: Any) -> None:
    layout.operator(IMPORT_MESH_OT_sculpt_painting.bl_idname, text="Inflate Painting...", icon="BRUSH_DATA")


class VIEW3D_MT_sculpt_add(bpy.types.Menu):
    """Make a sculpted prim"""

    bl_label = "Sculpt"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        _draw_shapes(self.layout)
        self.layout.separator()
        _draw_methods(self.layout, " Curve")
        _draw_inflate(self.layout)


def draw_submenu(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.menu(VIEW3D_MT_sculpt_add.__name__, icon="SURFACE_NSPHERE")


class VIEW3D_PT_sculpt_make(SidebarPanel):
    bl_label = "Make a Sculpt"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        _draw_shapes(layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True))
        column = layout.column(align=True)
        _draw_methods(column.row(align=True))
        _draw_inflate(column)
        column = layout.column(align=True)
        row = column.row(align=True)
        row.operator(OBJECT_OT_sculpt_preview.bl_idname, text="Preview Levels", icon="MOD_DECIM")
        row.operator(OBJECT_OT_sculpt_preview_remove.bl_idname, text="", icon="X")
        column.operator(OBJECT_OT_sculpt_snap.bl_idname, icon="SNAP_INCREMENT")
