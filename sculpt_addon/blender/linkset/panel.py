"""The Linkset panel."""

from typing import Any

import bpy

from ..interface import SidebarPanel
from . import selection


class VIEW3D_PT_linkset(SidebarPanel):
    bl_label = "Linkset"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        row = layout.row(align=True)
        row.operator("import_scene.linkset", text="Import", icon="IMPORT")
        row.operator("export_scene.linkset", text="Export", icon="EXPORT")
        row = layout.row(align=True)
        row.operator("object.linkset_link", icon="LINKED")
        row.operator("object.linkset_select", icon="RESTRICT_SELECT_OFF")
        obj: Any = context.active_object
        if obj is None or not selection.is_piece(obj):
            return
        column = layout.column()
        column.use_property_split, column.use_property_decorate = True, False
        column.prop(obj.linkset, "description")
        if obj.parent:
            column.prop(obj.linkset, "link_number")
        flexi = obj.linkset.flexi
        column.prop(flexi, "enabled", text="Flexible")
        if flexi.enabled:
            for name in ("softness", "gravity", "drag", "wind", "tension", "force"):
                column.prop(flexi, name)
