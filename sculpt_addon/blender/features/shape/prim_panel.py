"""The Prim panel, which reads like the viewer's Object tab."""

from typing import Any

from bpy.types import Context

from ....geometry.prim.tab import has_hidden_values
from ...core.interface import SidebarPanel, draw_wrapped
from ...model.kinds import active_data, is_prim
from ...model.volumes import volume_of
from .drawing import draw_controls
from .size import draw_size
from .state import draw_state


class VIEW3D_PT_prim(SidebarPanel):
    bl_label = "Prim"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_prim(active_data(context))

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        obj: Any = context.object
        mesh = obj.data
        is_stopped = draw_state(layout, context, mesh)
        layout.prop(mesh.prim, "shape", text="")
        draw_size(layout, obj)
        draw_controls(layout.column(), mesh.prim)
        if has_hidden_values(volume_of(mesh)):
            note = (
                "This prim has values that these controls cannot show. They last until you change its shape."
            )
            draw_wrapped(layout, context, note, "INFO")
        if not is_stopped:
            layout.operator("object.prim_convert", icon="MESH_DATA")
