"""The Sculpt panel."""

from typing import Any

import bpy

from ..interface import SidebarPanel, draw_properties, draw_size, draw_wrapped
from ..live import draw_state
from ..operator_base import Operator
from .properties import GENERATOR, settings_of

_ADVICE = "Export Map writes it as it is."


class OBJECT_OT_sculpt_reset_nurbs(Operator):
    """Rebuild the NURBS surface from its map, dropping hand edits and shape keys"""

    bl_idname = "object.sculpt_reset_nurbs"
    bl_label = "Discard Edits"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        is_nurbs = settings_of(context.object) and context.object.type == "SURFACE"
        return cls.require(is_nurbs and context.mode == "OBJECT", "Select a NURBS sculpt, in Object Mode")

    def run(self, context: bpy.types.Context) -> None:
        context.object.shape_key_clear()
        settings_of(context.object).nurbs_fingerprint = ""
        GENERATOR.rebuild(context.object.data)


class VIEW3D_PT_sculpt(SidebarPanel):
    bl_label = "Sculpt"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return settings_of(context.object) is not None

    def draw(self, context: bpy.types.Context) -> None:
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
        layout.operator("export_mesh.sculpt_map", text="Export Map...", icon="EXPORT")


def _draw_nurbs_state(layout: Any, context: bpy.types.Context, curve: Any) -> None:
    from .nurbs import obstacle

    if reason := obstacle(curve):
        box = layout.box()
        draw_wrapped(
            box, context, f"{reason}, so it does not follow the sculpt's settings. {_ADVICE}", "INFO"
        )
        box.operator(OBJECT_OT_sculpt_reset_nurbs.bl_idname, icon="TRASH")


def _draw_map(layout: Any, data: Any) -> None:
    from ...geometry.sculpt.grid import Grid
    from ...geometry.sculpt.grid import layout as grid_layout
    from ...geometry.sculpt.sculpt_map import upload_side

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
