"""The Linkset panel."""

from typing import Any

from bpy.types import Context

from ....geometry.prim.sizes import MOST_LINKED
from ...core.interface import SidebarPanel, draw_wrapped, labelled
from ...model.kinds import active, has, is_build, is_part
from ...model.linkset.selection import head_of

_MOST_ITEMS = 30
_ICONS: dict[int, Any] = {
    0: "TEXTURE",
    1: "SOUND",
    6: "OBJECT_DATA",
    7: "TEXT",
    10: "SCRIPT",
    20: "ARMATURE_DATA",
}  # by asset type


def _draw_weights(layout: Any, context: Context, head: Any) -> None:
    from .weights import count_and_impact

    count, impact = count_and_impact(context, head)
    if count:
        about = "about " * impact.is_estimate
        layout.label(text=f"{count:,} prim{'s' * (count > 1)}, land impact {about}{impact.total:,}")
    if count > MOST_LINKED:
        draw_wrapped(layout, context, f"Second Life links at most {MOST_LINKED} prims.", "ERROR")


def _is_from_region(obj: Any) -> bool:
    from ...model.linkset.originals import kind_of

    first = has(obj, "linkset", "original")
    return bool(first) and kind_of(first) == ".oar"


def _draw_tools(layout: Any, is_in_region: bool) -> None:
    buttons = layout.column(align=True)
    grid = buttons.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    grid.operator("object.linkset_link", icon="LINKED")
    grid.operator("object.linkset_unlink", icon="UNLINKED")
    grid.operator("object.linkset_select", text="Select Whole")
    grid.operator("object.linkset_make_root")
    row = buttons.split(factor=0.5, align=True)
    row.operator("object.linkset_duplicate_move", text="Duplicate", icon="DUPLICATE")
    axes = row.row(align=True)
    axes.label(icon="MOD_MIRROR")
    for axis in "XYZ":
        axes.operator("object.prim_mirror", text=axis).axis = axis
    buttons.operator("export_scene.linkset", text="Export Linkset...", icon="EXPORT").use_selection = True
    if is_in_region:
        buttons.operator("export_scene.linkset", text="Export Region...", icon="WORLD").use_selection = False


class VIEW3D_PT_linkset(SidebarPanel):
    bl_label = "Linkset"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_build(active(context))

    def draw(self, context: Context) -> None:
        layout = self.layout
        obj: Any = context.object
        _draw_weights(layout, context, head_of(obj))
        _draw_tools(layout, _is_from_region(obj))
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
