"""Colouring terrains afresh, once they have been sculpted."""

from bpy.types import Context

from ...core import scene
from ...core.operators import Operator
from .choosing import selected_terrains


class OBJECT_OT_terrain_color(Operator):
    """Colour the selected terrains by the heights and slopes that they have now"""

    bl_idname = "object.terrain_color"
    bl_label = "Color by Height and Slope"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(selected_terrains(context), "Select a terrain")

    def run(self, context: Context) -> None:
        from .recoloring import recolor

        scene.leave_edit_mode(context)
        recolor(context, selected_terrains(context))
