"""The LSL panel."""

from typing import Any

from ..interface import SidebarPanel
from ..linkset.selection import is_build


class VIEW3D_PT_prim_lsl(SidebarPanel):
    bl_label = "LSL"
    bl_context = "objectmode"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return is_build(context.object)

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        row = column.row(align=True)
        row.operator("object.prim_copy_lsl", text="Copy Script", icon="COPYDOWN")
        row.operator("object.prim_paste_lsl", text="Paste", icon="PASTEDOWN")
        if number := context.window_manager.prim_lsl_next:
            column.operator(
                "object.prim_copy_lsl", text=f"Copy Script {number}", icon="FORWARD"
            ).number = number
        column.operator("export_scene.lsl_script", text="Export Script...", icon="EXPORT")
