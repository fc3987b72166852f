"""Operators that show a sculpt as it will be after rounding to bytes."""

from typing import Any

from bpy.props import EnumProperty
from bpy.types import Context

from ....errors import naming
from ...core.operators import Operator
from ...model.controls.sculpt import map_size_items, parse_map_size
from ...model.kinds import active
from .previews import PREVIEW_KEY, previews


class OBJECT_OT_sculpt_preview(Operator):
    """Show beside the object what the viewer will draw at each level of detail, after rounding to bytes"""

    bl_idname = "object.sculpt_preview"
    bl_label = "Preview Levels of Detail"

    map_size: EnumProperty(
        name="Map Size",
        description="The size of the map to preview, in pixels",
        items=map_size_items("The size that the export would choose"),
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        obj: Any = context.active_object
        is_shape = obj is not None and obj.type in {"MESH", "SURFACE"}
        return cls.require(is_shape, "Select a sculpt, a NURBS surface or a grid mesh") and cls.require(
            PREVIEW_KEY not in obj, "This is a preview. Select the object that it was made from"
        )

    def run(self, context: Context) -> None:
        from .rounding import preview_levels

        obj = active(context)
        with naming(obj.name):
            baked = preview_levels(context, obj, parse_map_size(self.map_size))
        for note in baked.notes:
            self.report({"WARNING"}, f"{obj.name}: {note}")
        if reason := baked.sculpt.refusal():
            self.report({"WARNING"}, f"{obj.name}: the viewer will draw a ball instead, because {reason}")
        self.report({"INFO"}, f"Rounding to bytes moves a vertex by at most {baked.error * 1000:.3g} mm")


class OBJECT_OT_sculpt_preview_remove(Operator):
    """Remove the preview of the levels of detail"""

    bl_idname = "object.sculpt_preview_remove"
    bl_label = "Remove Preview"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(previews(context), "There is no preview")

    def run(self, context: Context) -> None:
        from .rounding import remove_previews

        remove_previews(context)


class OBJECT_OT_sculpt_snap(Operator):
    """Move every vertex to the nearest of the 256 steps that a sculpt map has on each axis"""

    bl_idname = "object.sculpt_snap"
    bl_label = "Snap to Bytes"

    @classmethod
    def poll(cls, context: Context) -> bool:
        obj = context.active_object
        return cls.require(obj and obj.type == "MESH", "Select a sculpt or a grid mesh")

    def run(self, context: Context) -> None:
        from .rounding import snap_to_bytes

        obj = active(context)
        with naming(obj.name):
            longest = snap_to_bytes(context, obj)
        if any(modifier.show_viewport for modifier in obj.modifiers):
            self.report({"WARNING"}, f"{obj.name}: its modifiers may move it off the bytes. Apply them first")
        self.report({"INFO"}, f"The farthest vertex moved {longest * 1000:.3g} mm")
