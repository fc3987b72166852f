"""The Linkset panel."""

from typing import Any

import bpy

from ..interface import SidebarPanel, draw_properties, labelled
from . import selection


class VIEW3D_PT_linkset(SidebarPanel):
    bl_label = "Linkset"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return selection.is_build(context.object)

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        buttons = layout.column(align=True)
        row = buttons.row(align=True)
        row.operator("object.linkset_link", icon="LINKED")
        row.operator("object.linkset_select", text="Select Whole", icon="RESTRICT_SELECT_OFF")
        buttons.operator("export_scene.linkset", text="Export Linkset...", icon="EXPORT")
        obj: Any = context.object
        if not selection.is_piece(obj):
            return
        column = labelled(layout.column())
        column.prop(obj.linkset, "description")
        if obj.parent:
            column.prop(obj.linkset, "link_number")
        flexi = obj.linkset.flexi
        column.prop(flexi, "enabled", text="Flexible")
        if flexi.enabled:
            draw_properties(column, flexi, "softness", "gravity", "drag", "wind", "tension", "force")
