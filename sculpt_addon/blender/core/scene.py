"""Finding and adding objects, and taking them back after a failure."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy

_KINDS_WE_ADD = ("objects", "meshes", "curves", "materials", "images", "node_groups", "collections", "texts")


def is_local(block: bpy.types.ID) -> bool:
    """Whether changes to the data-block are saved with this file."""
    return block.library is None and block.override_library is None


def metres_per_unit() -> float:
    """The scene's unit scale, which Blender ignores when the scene has no unit system."""
    units = bpy.context.scene.unit_settings
    return 1.0 if units.system == "NONE" else units.scale_length


def users_of(data: bpy.types.ID) -> list[Any]:
    """The objects that show `data`. Unless it is the active one's alone, this is a pass over the file."""
    active = getattr(bpy.context, "object", None)
    if data.users == 1 and active is not None and active.data == data:
        return [active]
    return sorted((obj for obj in bpy.data.objects if obj.data == data), key=lambda obj: obj != active)


def updated_objects(depsgraph: bpy.types.Depsgraph) -> list[Any]:
    """For a `depsgraph_update_post` handler."""
    updates = depsgraph.updates if depsgraph.id_type_updated("OBJECT") else ()
    return [block.original for update in updates if isinstance(block := update.id, bpy.types.Object)]


def add_objects(
    context: bpy.types.Context, objects: Sequence[bpy.types.Object], at_cursor: bool = True
) -> None:
    """Link new objects, move those with no parent by the 3D cursor, and select them, the last active.

    What is put at the cursor was made in metres, and is scaled to the scene's units.
    """
    cursor, unit = context.scene.cursor.location, metres_per_unit()
    for obj in objects:
        if not obj.users:
            context.collection.objects.link(obj)
        if at_cursor and obj.parent is None:
            obj.location = obj.location / unit + cursor
            if unit != 1:
                obj.scale /= unit
    select_only(context, objects)


def select_only(context: bpy.types.Context, objects: Sequence[bpy.types.Object]) -> None:
    for obj in context.selected_objects:
        obj.select_set(False)
    for obj in objects:
        obj.select_set(True)
    if objects:
        context.view_layer.objects.active = objects[-1]


def leave_edit_mode(context: bpy.types.Context) -> None:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


@contextmanager
def rollback(kinds: Sequence[str] = _KINDS_WE_ADD) -> Iterator[None]:
    """If the block fails, remove every data-block that it added. Entering costs a pass over those kinds."""
    before = {block.session_uid for block in _blocks(kinds)}
    finished = False
    try:
        yield
        finished = True
    finally:
        if not finished:
            bpy.data.batch_remove([block for block in _blocks(kinds) if block.session_uid not in before])


def _blocks(kinds: Sequence[str]) -> list[bpy.types.ID]:
    return [block for kind in kinds for block in getattr(bpy.data, kind)]
