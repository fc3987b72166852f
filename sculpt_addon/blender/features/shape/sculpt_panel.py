"""The Sculpt panel."""

from typing import Any

from bpy.types import Context, UILayout

from ...core.interface import SidebarPanel, draw_properties, draw_wrapped
from ...model.kinds import active_data, is_sculpt
from ...model.sculpt import last_export
from ...model.types import Curve, Mesh
from .size import draw_size
from .state import draw_state

_ADVICE = "Export Map writes it as it is."


class VIEW3D_PT_sculpt(SidebarPanel):
    bl_label = "Sculpt"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_sculpt(active_data(context))

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        obj: Any = context.object
        settings = obj.data.sculpt
        if obj.type == "MESH":
            draw_state(layout, context, obj.data, _ADVICE)
        else:
            _draw_nurbs_state(layout, context, obj.data)
        if settings.problem:
            draw_wrapped(layout.box(), context, settings.problem, "ERROR")
        layout.template_ID(settings, "map", open="image.open")
        if settings.map:
            _draw_map(layout, obj.data)
        draw_properties(layout, settings, "stitching", "mirror", "invert", "lod")
        draw_size(layout, obj)
        if obj.type == "SURFACE":
            layout.label(text="Texture")
            layout.template_ID(settings, "nurbs_texture", open="image.open")
        else:
            row = layout.row(align=True)
            row.operator("object.sculpt_texture_add", text="Paint", icon="BRUSH_DATA")
            row.operator("object.sculpt_texture_bake", text="Bake...", icon="RENDER_STILL")
        layout.operator("export_mesh.sculpt_map", text="Export Map...", icon="EXPORT")
        if lines := last_export.recall(obj):
            column = layout.box().column(align=True)
            for line in lines:
                draw_wrapped(column, context, line)


def _draw_nurbs_state(layout: UILayout, context: Context, curve: Curve) -> None:
    from ...model.sculpt.nurbs import obstacle

    if reason := obstacle(curve):
        box = layout.box()
        draw_wrapped(
            box, context, f"{reason}, so it does not follow the sculpt's settings. {_ADVICE}", "INFO"
        )
        box.operator("object.sculpt_reset_nurbs", icon="TRASH")


def _draw_map(layout: UILayout, data: Mesh | Curve) -> None:
    from ....geometry.sculpt.grid import Grid
    from ....geometry.sculpt.grid import layout as grid_layout
    from ....geometry.sculpt.sculpt_map import upload_side

    settings = data.sculpt
    width, height = settings.map.size
    if width == 0:
        return
    grid = Grid(upload_side(width), upload_side(height), settings.stitching, settings.lod)
    row = layout.row()
    row.template_icon(layout.icon(settings.map), scale=4)
    facts = row.column(align=True)
    facts.label(text=f"{grid.width} x {grid.height} pixels")
    facts.label(text="{1} x {0} grid".format(*grid.shape))
    facts.label(text=f"{len(grid_layout(grid).point_of):,} vertices")
    facts.label(text=f"{len(grid_layout(grid).surface.face_starts):,} faces")
