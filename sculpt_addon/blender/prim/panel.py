"""The Prim panel, which reads like the viewer's Object tab."""

from typing import Any

import bpy

from ...geometry.prim.tab import has_hidden_values
from ..interface import SidebarPanel, draw_size, draw_wrapped
from ..live import draw_state
from .controls import draw_controls
from .properties import GENERATOR


class VIEW3D_PT_prim(SidebarPanel):
    bl_label = "Prim"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj: Any = context.object
        return obj is not None and obj.type == "MESH" and GENERATOR.owns(obj.data)

    def draw(self, context: bpy.types.Context) -> None:
        from . import stored

        layout: Any = self.layout
        obj: Any = context.object
        mesh = obj.data
        is_stopped = draw_state(layout, context, mesh)
        layout.prop(mesh.prim, "shape", text="")
        draw_size(layout, obj)
        draw_controls(layout.column(), mesh.prim)
        if has_hidden_values(stored.volume_of(mesh)):
            note = (
                "This prim has values that these controls cannot show. They last until you change its shape."
            )
            draw_wrapped(layout, context, note, "INFO")
        if not is_stopped:
            layout.operator("object.prim_convert", icon="MESH_DATA")
