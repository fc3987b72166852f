"""The Terrain panel."""

from bpy.types import Context

from ...core.interface import SidebarPanel, draw_properties, labelled
from ...model.kinds import active, active_data, is_terrain, is_water
from .color_operator import OBJECT_OT_terrain_color
from .export_operator import EXPORT_MESH_OT_height_field
from .make_operators import OBJECT_OT_terrain_make_region, OBJECT_OT_terrain_split


class VIEW3D_PT_height_field(SidebarPanel):
    bl_label = "Terrain"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_terrain(active(context))

    def draw(self, context: Context) -> None:
        record = active_data(context).height_field
        facts = self.layout.column(align=True)
        facts.label(text=f"{record.columns:,} x {record.rows:,} samples")
        facts.label(text=f"Vertical scale {record.z_scale:.4g}")
        if water := next(filter(is_water, active(context).children), None):
            labelled(self.layout).prop(water, "location", index=2, text="Water Height")
        else:
            draw_properties(self.layout, record, "water_height")
        buttons = self.layout.column(align=True)
        buttons.operator(OBJECT_OT_terrain_make_region.bl_idname, text="Make Region...", icon="WORLD")
        buttons.operator(OBJECT_OT_terrain_split.bl_idname, text="Split Into Tiles...", icon="MESH_GRID")
        self.layout.operator(OBJECT_OT_terrain_color.bl_idname, icon="COLOR")
        self.layout.operator(
            EXPORT_MESH_OT_height_field.bl_idname, text="Export Height Field...", icon="EXPORT"
        )
