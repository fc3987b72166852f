"""The choices that a live mesh offers once it has been worked on by hand."""

from bpy.types import Context

from ...core import scene
from ...core.operators import Operator
from ...model.kinds import active, active_data, is_live, is_sculpt
from ...model.stored import refusal


class _LiveOperator(Operator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        mesh = active_data(context)
        return cls.require(is_live(mesh), "Select a prim or a sculpt") and cls.require(
            not (reason := refusal(mesh)), f"The mesh cannot be changed: {reason}"
        )


class OBJECT_OT_prim_discard_edits(_LiveOperator):
    """Rebuild the mesh from its settings, dropping hand edits, shape keys, vertex groups and face maps"""

    bl_idname = "object.prim_discard_edits"
    bl_label = "Discard Edits"

    def run(self, context: Context) -> None:
        from ...model import edits

        scene.leave_edit_mode(context)
        edits.discard_edits(active(context))


class OBJECT_OT_prim_rebuild(_LiveOperator):
    """Rebuild the mesh from its settings, if nothing would be lost any more"""

    bl_idname = "object.prim_rebuild"
    bl_label = "Try Again"

    def run(self, context: Context) -> None:
        from ...model import edits

        scene.leave_edit_mode(context)
        edits.rebuild(mesh := active_data(context))
        if mesh.prim_live.stopped:
            self.report({"WARNING"}, f"{mesh.prim_live.stopped}, so it was left as it is")


class OBJECT_OT_prim_convert(_LiveOperator):
    """Keep the mesh as it is now, as an ordinary mesh with no shape settings"""

    bl_idname = "object.prim_convert"
    bl_label = "Convert to Mesh"

    def run(self, context: Context) -> None:
        from ...model import edits

        edits.convert_to_mesh(active_data(context))


class OBJECT_OT_sculpt_reset_nurbs(Operator):
    """Rebuild the NURBS surface from its map, dropping hand edits and shape keys"""

    bl_idname = "object.sculpt_reset_nurbs"
    bl_label = "Discard Edits"

    @classmethod
    def poll(cls, context: Context) -> bool:
        is_nurbs = is_sculpt(active_data(context)) and context.object.type == "SURFACE"
        return cls.require(is_nurbs and context.mode == "OBJECT", "Select a NURBS sculpt, in Object Mode")

    def run(self, context: Context) -> None:
        from ...model import edits

        context.object.shape_key_clear()
        active_data(context).sculpt.property_unset("nurbs_fingerprint")
        edits.rebuild(active_data(context))


CLASSES = (
    OBJECT_OT_sculpt_reset_nurbs,
    OBJECT_OT_prim_discard_edits,
    OBJECT_OT_prim_rebuild,
    OBJECT_OT_prim_convert,
)
