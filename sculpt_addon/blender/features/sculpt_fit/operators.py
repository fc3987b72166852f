"""The Fit operator."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty
from bpy.types import Context

from ....report import Report
from ...core import scene
from ...core.interface import labelled, show_in_solid_view
from ...core.operators import LongJob, Operator
from ...core.surfaces import SURFACE_TYPES
from ...model.controls.sculpt import (
    TEXTURE_SIZE,
    map_size_items,
    stitching_items,
)
from ...model.kinds import active
from ...model.properties.fit import ERROR_COLORS, RED_AT


class OBJECT_OT_sculpt_fit(LongJob, Operator):
    """Add a sculpt that follows the active object, or a linkset of several. No unwrapping is needed"""

    bl_idname = "object.sculpt_fit"
    bl_label = "Fit Sculpt"

    max_sculpts: IntProperty(
        name="Max Sculpts",
        description="Merge or drop small parts to stay within this many sculpts, and spend any that are "
        "left on cutting up big parts. 0 gives each part as few as it needs",
        min=0,
        max=256,
        soft_max=32,
    )
    symmetry: BoolProperty(
        name="Keep Symmetry",
        description="Give a mesh that mirrors itself along one of its own axes a grid that does so too",
        default=True,
    )
    stitching: EnumProperty(
        name="Stitching",
        description="Which edges of the map are joined. Sphere and Torus also close large openings",
        items=stitching_items("Choose by the mesh's handles and openings"),
    )
    map_size: EnumProperty(
        name="Map Size",
        description="The sculpt map's size in pixels. A tall map gives a long shape more rows",
        items=map_size_items("Try the square and oblong sizes, and keep the closest", "Best"),
        default="64x64",
    )
    favor_lods: FloatProperty(
        name="Favor Lower Levels",
        description="How much accuracy close up to give for a better shape at the lower levels of detail",
        subtype="FACTOR",
        min=0,
        max=1,
    )
    transfer_colors: BoolProperty(
        name="Transfer Colors",
        description="Paint the source's colours and transparency into a texture for the sculpt",
    )
    texture_size: TEXTURE_SIZE(description="The side of that texture in pixels. Small parts get smaller ones")
    show_error: BoolProperty(
        name="Show Error",
        description=f"Colour the sculpt by its error, from blue at none to red at {RED_AT:g}% of its size",
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        is_surface = context.object is not None and context.object.type in SURFACE_TYPES
        return cls.require(is_surface, "Select the mesh to follow")

    def invoke(self, context: Context, event: bpy.types.Event) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self, width=340, confirm_text="Fit")

    def draw(self, context: Context) -> None:
        layout = labelled(self.layout)
        for name in (
            "max_sculpts",
            "stitching",
            "map_size",
            "favor_lods",
            "symmetry",
            "show_error",
            "transfer_colors",
        ):
            layout.prop(self, name)
        row = layout.row()
        row.active = self.transfer_colors
        row.prop(self, "texture_size")

    def run(self, context: Context) -> None:
        from .fitting import add_fitted

        scene.leave_edit_mode(context)
        add_fitted(context, active(context), self.given, report := Report())
        if self.show_error or self.transfer_colors:
            show_in_solid_view(context, "VERTEX" if self.show_error else "TEXTURE")
        self.tell(report)


class OBJECT_OT_sculpt_fit_clear_colors(Operator):
    """Remove the colours that show a fit's error from the selected sculpts"""

    bl_idname = "object.sculpt_fit_clear_colors"
    bl_label = "Clear Error Colors"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(_colored_meshes(context), "Select a sculpt that shows its error")

    def run(self, context: Context) -> None:
        for mesh in _colored_meshes(context):
            mesh.attributes.remove(mesh.attributes[ERROR_COLORS])


def _colored_meshes(context: Context) -> set[Any]:
    objects: list[Any] = [*context.selected_objects, context.object]
    return {obj.data for obj in objects if obj and obj.type == "MESH" and ERROR_COLORS in obj.data.attributes}
