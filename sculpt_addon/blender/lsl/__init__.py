"""Builds as scripts for in-world, and scripts' lists as prims."""

from typing import Any

import bpy
from bpy.props import IntProperty

from ..feature import Feature
from ..interface import SidebarPanel, menu_entry
from . import operators


class VIEW3D_PT_prim_lsl(SidebarPanel):
    bl_label = "LSL"
    bl_context = "objectmode"

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        column.operator("export_scene.lsl_script", text="Export Script...", icon="EXPORT")
        column.operator("object.prim_copy_lsl", text="Copy Script", icon="COPYDOWN")
        if number := context.window_manager.prim_lsl_next:
            column.operator(
                "object.prim_copy_lsl", text=f"Copy Script {number}", icon="FORWARD"
            ).number = number
        self.layout.operator("object.prim_paste_lsl", icon="PASTEDOWN")


FEATURE = Feature(
    classes=(*operators.CLASSES, VIEW3D_PT_prim_lsl),
    properties=(
        (
            bpy.types.WindowManager,
            "prim_lsl_next",
            IntProperty(
                description="The script to copy next; 0 when all have been copied", options={"HIDDEN"}
            ),
        ),
    ),
    menus=(("TOPBAR_MT_file_export", menu_entry("export_scene.lsl_script", "LSL Script (.lsl)")),),
)
