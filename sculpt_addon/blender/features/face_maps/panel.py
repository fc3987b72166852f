"""The Face Maps panel under Object Data, and the sidebar's buttons for many objects at once."""

from typing import Any, cast

import bpy
from bpy.types import Context, UILayout

from ...core.interface import SidebarPanel, draw_wrapped
from ...core.text import natural_order
from ...model.face_maps import legacy, names
from ...model.kinds import active, active_data
from ...model.types import Mesh
from . import overlay


class MESH_UL_face_maps(bpy.types.UIList):
    """Lists the mesh's attributes, less those that are not face maps."""

    def draw_item(  # type: ignore[override]
        self,
        _context: Context,
        layout: UILayout,
        mesh: Mesh,
        attribute: bpy.types.Attribute,
        _icon: int,
        _owner: object,
        _property: str,
    ) -> None:
        name = attribute.name.removeprefix(names.PREFIX)
        row = layout.row(align=True)
        row.template_node_socket(color=(*overlay.color_of(name), 1))
        if name == mesh.face_map_name:
            row.prop(mesh, "face_map_name", text="", emboss=False)
        else:
            row.label(text=name, translate=False)

    def filter_items(self, _context: Context, mesh: Any, _property: str) -> Any:
        attributes = mesh.attributes[:]
        wanted = self.filter_name.casefold()
        shown = [
            self.bitflag_filter_item
            * (names.is_face_map(item) and wanted in item.name.removeprefix(names.PREFIX).casefold())
            for item in attributes
        ]
        ordered = sorted((item.name for item in attributes), key=natural_order)
        return shown, [ordered.index(item.name) for item in attributes]

    def draw_filter(self, _context: Context, layout: UILayout) -> None:
        layout.prop(self, "filter_name", text="")  # no Invert button, which would show the other attributes


class DATA_PT_face_maps(bpy.types.Panel):
    bl_label = "Face Maps"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "data"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.object is not None and context.object.type == "MESH"

    def draw(self, context: Context) -> None:
        layout, mesh = cast(UILayout, self.layout), active_data(context)
        _draw_legacy_offer(layout, context)
        row = layout.row()
        row.template_list("MESH_UL_face_maps", "", mesh, "attributes", mesh, "face_map_index", rows=4)
        column = row.column(align=True)
        column.operator("object.face_map_add", text="", icon="ADD")
        column.operator("object.face_map_remove", text="", icon="REMOVE")
        if mesh.is_editmode:
            column = layout.column(align=True)
            pair = column.row(align=True)
            pair.operator("object.face_map_assign", text="Assign")
            pair.operator("object.face_map_remove_from", text="Remove")
            pair = column.row(align=True)
            pair.operator("object.face_map_select", text="Select")
            pair.operator("object.face_map_deselect", text="Deselect")
        _draw_shared_buttons(layout, context)


class VIEW3D_PT_face_maps(SidebarPanel):
    bl_label = "Face Maps"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return context.object is not None

    def draw(self, context: Context) -> None:
        _draw_legacy_offer(self.layout, context)
        _draw_shared_buttons(self.layout, context)


def _draw_legacy_offer(layout: UILayout, context: Context) -> None:
    obj = active(context)
    if obj and obj.type == "MESH" and (found := legacy.candidates(obj.data)):
        box = layout.box()
        draw_wrapped(box, context, f"These may be face maps from before 4.0: {', '.join(found)}", "INFO")
        box.operator("object.face_map_adopt")


def _draw_shared_buttons(layout: UILayout, context: Context) -> None:
    column = layout.column(align=True)
    column.operator("object.face_map_from_materials", text="From Materials", icon="MATERIAL")
    column.operator("object.face_map_from_vertex_groups", text="From Vertex Groups", icon="GROUP_VERTEX")
    layout.prop(context.window_manager, "show_face_maps")
    column = layout.column(align=True)
    column.operator("export_scene.browser_preview", icon="URL")
    column.operator("export_scene.web_model", text="Export Web Model...", icon="EXPORT")


CLASSES = (MESH_UL_face_maps, DATA_PT_face_maps, VIEW3D_PT_face_maps)
