"""The Linkset panel."""

from typing import Any

from bpy.types import Context

from ...core.interface import SidebarPanel, labelled
from ...model.kinds import active, has, is_build, is_part

_MOST_ITEMS = 30
_ICONS: dict[int, Any] = {
    0: "TEXTURE",
    1: "SOUND",
    6: "OBJECT_DATA",
    7: "TEXT",
    10: "SCRIPT",
    20: "ARMATURE_DATA",
}  # by asset type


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
        column.prop(obj.linkset, "physics_shape")
        column.prop(obj.linkset, "phantom")
        column.prop(obj.linkset, "physical")


class VIEW3D_PT_linkset_contents(SidebarPanel):
    bl_label = "Permissions and Contents"
    bl_parent_id = VIEW3D_PT_linkset.__name__

    @classmethod
    def poll(cls, context: Context) -> bool:
        obj = active(context)
        return is_part(obj) and bool(has(obj, "linkset", "original") and obj.linkset.origin)

    def draw(self, context: Context) -> None:
        from ...model.linkset.originals import details_of

        details = details_of(active(context))
        column = self.layout.column(align=True)
        for label, text in zip(("Creator", "Owner", "Next Owner"), details[:3], strict=True):
            row = column.split(factor=0.36)
            row.label(text=label)
            row.label(text=text or "Unknown", translate=False)
        box = self.layout.box().column(align=True)
        for name, kind in details.contents[:_MOST_ITEMS]:
            box.label(text=name, icon=_ICONS.get(kind, "FILE_BLANK"), translate=False)
        if (more := len(details.contents) - _MOST_ITEMS) > 0 or not details.contents:
            box.label(text=f"and {more:,} more" if details.contents else "No contents")
