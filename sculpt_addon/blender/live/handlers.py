"""Keeping live meshes right as the user enters and leaves Edit, Sculpt and the paint modes."""

from typing import Any

import bpy
from bpy.app.handlers import persistent

from . import sharing
from .state import generator_of, is_local


@persistent
def follow_edit_mode(scene: Any, depsgraph: Any) -> None:
    obj = depsgraph.view_layer.objects.active
    if obj is None or obj.original.type != "MESH":
        return
    mesh = obj.original.data
    if mesh.is_editmode or obj.original.mode != "OBJECT":
        sharing.separate(obj.original)
        for edited in getattr(bpy.context, "objects_in_mode", None) or ():
            sharing.separate(edited)
    elif mesh.is_property_set("prim_live") and mesh.prim_live.stopped and is_local(mesh):
        from .. import rebuild

        if mesh.prim_live.stopped == rebuild.IN_EDIT_MODE and (generator := generator_of(mesh)):
            generator.rebuild(mesh)
            if not mesh.prim_live.stopped:
                depsgraph.update()  # a loop may have freed meshes, which later handlers must not find in it
