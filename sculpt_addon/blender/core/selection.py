"""Which objects an operator works on, and leaving Edit Mode while it does."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Object

from .scene import is_local


def is_editable_mesh(obj: Object | None) -> bool:
    return obj is not None and isinstance(obj.data, bpy.types.Mesh) and is_local(obj.data)


def selection_with_children(context: bpy.types.Context) -> list[bpy.types.Object]:
    """The selection, and what is shown under its Empties and armatures: a loop's pieces, a rig's meshes."""
    selected = set(context.view_layer.objects.selected)
    holders = {obj for obj in selected if obj.type in {"EMPTY", "ARMATURE"}}

    def is_held(obj: Object) -> bool:
        return obj.parent is not None and (obj.parent in holders or is_held(obj.parent))

    return [
        obj for obj in context.view_layer.objects if obj in selected or (is_held(obj) and obj.visible_get())
    ]


def editable_objects(context: bpy.types.Context) -> list[Any]:
    """The editable meshes of the selection, ending with the active one."""
    objects: list[Any] = selection_with_children(context)
    if context.object in objects or not objects:
        objects.append(context.object)
    return list(filter(is_editable_mesh, objects))


@contextmanager
def outside_edit_mode(context: bpy.types.Context) -> Iterator[None]:
    """Attributes have no data in Edit Mode, and older releases give BMesh no boolean layers."""
    active = context.view_layer.objects.active
    mode = active.mode if active else "OBJECT"
    if mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        if mode != "OBJECT":
            bpy.ops.object.mode_set(mode=mode)
