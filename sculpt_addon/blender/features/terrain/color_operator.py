"""Colouring terrains afresh, once they have been sculpted."""

from typing import Any

from bpy.types import Context

from ...core import scene
from ...core.operators import Operator
from ...model.kinds import is_terrain


def _terrains(context: Context) -> list[Any]:
    chosen: list[Any] = [context.object, *context.selected_objects]
    return list(filter(is_terrain, dict.fromkeys(chosen)))


class OBJECT_OT_terrain_color(Operator):
    """Colour the selected terrains by the heights and slopes that they have now"""

    bl_idname = "object.terrain_color"
    bl_label = "Color by Height and Slope"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(_terrains(context), "Select a terrain")

    def run(self, context: Context) -> None:
        from .recoloring import recolor

        scene.leave_edit_mode(context)
        recolor(context, _terrains(context))
