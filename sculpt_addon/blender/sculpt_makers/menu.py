"""Add > Mesh > Sculpt."""

import bpy


class VIEW3D_MT_sculpt_add(bpy.types.Menu):
    """Make a sculpted prim"""

    bl_label = "Sculpt"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"


def draw_submenu(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.menu(VIEW3D_MT_sculpt_add.__name__, icon="SURFACE_NSPHERE")
