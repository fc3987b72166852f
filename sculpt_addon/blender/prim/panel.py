"""The Prim panel, which reads like the viewer's Object tab."""

from typing import Any

import bpy

from ...geometry.prim.tab import has_hidden_values
from ..interface import SidebarPanel, draw_wrapped
from ..live import draw_state
from .controls import draw_controls
from .properties import GENERATOR


class VIEW3D_PT_prim(SidebarPanel):
    bl_label = "Prim"

    def draw(self, context: bpy.types.Context) -> None:
        from . import stored

        layout: Any = self.layout
        obj: Any = context.object
        if obj is None or obj.type != "MESH" or not GENERATOR.owns(obj.data):
            layout.menu("VIEW3D_MT_prim_add", text="Add Prim", icon="ADD")
            return
        mesh = obj.data
        is_stopped = draw_state(layout, context, mesh)
        layout.prop(mesh.prim, "shape", text="")
        size = layout.column(align=True)
        size.label(text="Size (meters)")
        size.row(align=True).prop(obj, "scale", text="")
        draw_controls(layout.column(), mesh.prim)
        if has_hidden_values(stored.volume_of(mesh)):
            note = (
                "This prim has values that these controls cannot show. They last until you change its shape."
            )
            draw_wrapped(layout, context, note, "INFO")
        if not is_stopped:
            layout.operator("object.prim_convert", icon="MESH_DATA")
