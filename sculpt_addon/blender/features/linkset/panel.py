"""The Linkset panel."""

from typing import Any

from bpy.types import Context

from ...core.interface import SidebarPanel, draw_properties, labelled
from ...model.controls.part import SECTIONS
from ...model.kinds import active, is_build, is_part


class VIEW3D_PT_linkset(SidebarPanel):
    bl_label = "Linkset"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_build(active(context))

    def draw(self, context: Context) -> None:
        layout = self.layout
        buttons = layout.column(align=True)
        row = buttons.row(align=True)
        row.operator("object.linkset_link", icon="LINKED")
        row.operator("object.linkset_select", text="Select Whole", icon="RESTRICT_SELECT_OFF")
        buttons.operator("export_scene.linkset", text="Export Linkset...", icon="EXPORT")
        obj: Any = context.object
        if not is_part(obj):
            return
        column = labelled(layout.column())
        column.prop(obj.linkset, "description")
        if obj.parent:
            column.prop(obj.linkset, "link_number")
        for name, section in SECTIONS.items():
            column.prop(group := getattr(obj.linkset, name), "enabled")
            if group.enabled:
                draw_properties(column, group, *section.controls)
