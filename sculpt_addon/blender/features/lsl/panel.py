"""The LSL panel."""

from typing import Any, cast

from bpy.types import Context

from ...core.interface import SidebarPanel
from ...model.kinds import active, is_build


class VIEW3D_PT_prim_lsl(SidebarPanel):
    bl_label = "LSL"
    bl_context = "objectmode"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_build(active(context))

    def draw(self, context: Context) -> None:
        column = self.layout.column(align=True)
        row = column.row(align=True)
        row.operator("object.prim_copy_lsl", text="Copy Script", icon="COPYDOWN")
        row.operator("object.prim_paste_lsl", text="Paste", icon="PASTEDOWN")
        if number := cast(Any, context.window_manager).prim_lsl_next:
            column.operator(
                "object.prim_copy_lsl", text=f"Copy Script {number}", icon="FORWARD"
            ).number = number
        column.operator("export_scene.lsl_script", text="Export Script...", icon="EXPORT")
