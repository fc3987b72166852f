"""The choices that a live mesh offers once it has been worked on by hand."""

from typing import Any

import bpy

from .. import scene
from ..operator_base import Operator
from .state import generator_of, is_local


class _LiveOperator(Operator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        data: Any = getattr(context.object, "data", None)
        return cls.require(generator_of(data), "Select a prim or a sculpt") and cls.require(
            is_local(data), "The mesh is linked from another file. Make it local first"
        )


class OBJECT_OT_prim_discard_edits(_LiveOperator):
    """Rebuild the mesh from its settings, dropping hand edits, shape keys, vertex groups and face maps"""

    bl_idname = "object.prim_discard_edits"
    bl_label = "Discard Edits"

    def run(self, context: bpy.types.Context) -> None:
        from . import build

        scene.leave_edit_mode(context)
        if generator := generator_of(context.object.data):
            build.discard_edits(context.object, generator)


class OBJECT_OT_prim_rebuild(_LiveOperator):
    """Rebuild the mesh from its settings, if nothing would be lost any more"""

    bl_idname = "object.prim_rebuild"
    bl_label = "Try Again"

    def run(self, context: bpy.types.Context) -> None:
        scene.leave_edit_mode(context)
        mesh: Any = context.object.data
        if generator := generator_of(mesh):
            generator.rebuild(mesh)
        if mesh.prim_live.stopped:
            self.report({"WARNING"}, f"{mesh.prim_live.stopped}, so it was left as it is")


class OBJECT_OT_prim_convert(_LiveOperator):
    """Keep the mesh as it is now, as an ordinary mesh with no shape settings"""

    bl_idname = "object.prim_convert"
    bl_label = "Convert to Mesh"

    def run(self, context: bpy.types.Context) -> None:
        from . import build

        if generator := generator_of(context.object.data):
            build.convert_to_mesh(context.object, generator)


CLASSES = (OBJECT_OT_prim_discard_edits, OBJECT_OT_prim_rebuild, OBJECT_OT_prim_convert)
