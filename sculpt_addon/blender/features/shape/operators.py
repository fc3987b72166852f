"""The choices that a live mesh offers once it has been worked on by hand."""

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context

from ...core import scene
from ...core.operators import Operator
from ...model.kinds import active, active_data, is_live, is_prim, is_sculpt
from ...model.selected import selected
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

    use_selection: BoolProperty(
        name="Selected",
        description="Convert every selected prim, not only the active one",
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        from ...model import edits

        for obj in [*selected(context, is_prim)] if self.use_selection else [active(context)]:
            if not refusal(obj.data):
                edits.convert_to_mesh(obj.data)


class OBJECT_OT_prim_match(Operator):
    """The selection differs here. Click to give all of it the value that is shown"""

    bl_idname = "object.prim_match"
    bl_label = "Values Differ"
    bl_options = {"UNDO", "INTERNAL"}

    group: EnumProperty(
        description="Which panel's view has the value",
        items=[("selected_prims", "Prim", "The Prim panel"), ("selected_faces", "Faces", "The Faces panel")],
    )
    name: StringProperty(description="Of the value")

    def run(self, context: Context) -> None:
        view = getattr(context.scene, self.group)
        value = getattr(view, self.name)
        setattr(view, self.name, value if isinstance(value, (str, int, float)) else value[:])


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
    OBJECT_OT_prim_match,
)
