"""Imported prims that are alike share a mesh only until one of them is edited.

Each imported object gets a mark of its own. A linked duplicate copies the mark, and so keeps following.
"""

import os
import sys
from collections.abc import Iterable
from typing import Any

import bpy

from .caller import Through, calling_script, script_values
from .state import is_local


def mark_imported(objects: Iterable[Any]) -> None:
    """Let these objects part ways when one is edited. Call it once they all have their meshes."""
    batch = os.urandom(4).hex()
    for number, obj in enumerate(objects):
        mesh = obj.data
        if obj.type == "MESH" and mesh.users > 1:
            obj.prim_import = f"{batch}{number}"
            if not mesh.prim_live.is_shared:
                mesh.prim_live.is_shared = True


def separate(*objects: Any) -> None:
    """Hand copies of these objects' meshes to the others that share them only because of an import."""
    marks: dict[Any, set[str]] = {}
    for obj in objects:
        if obj.type == "MESH" and obj.data.prim_live.is_shared:
            marks.setdefault(obj.data, set()).add(obj.prim_import)
    if not marks:
        return
    copies = {}
    for user in list[Any](bpy.data.objects):
        if user.data in marks and user.prim_import not in marks[user.data]:
            if user.data not in copies:
                copies[user.data] = user.data.copy()
            user.data = copies[user.data]
    for mesh, staying in marks.items():
        mesh.prim_live.is_shared = len(staying) > 1


def claim(mesh: Any) -> bool:
    """Get ready to change a property of `mesh`. If that must not happen, say why and return False."""
    if not is_local(mesh):
        warn(mesh, "it is linked from another file. Make it local first")
        return False
    if not mesh.prim_live.is_shared:
        return True
    obj = meant_user(mesh)
    if obj is not None:
        separate(obj)
    elif users_of(mesh):
        warn(mesh, "several imported objects share it. Name the one to change, as in `obj.data`")
        return False
    return True


def warn(mesh: Any, reason: str) -> None:
    """For a script's assignment to a property, which Blender gives no way to refuse."""
    if calling_script() is not None:
        print(f'Primwright: the mesh "{mesh.name}" was not changed: {reason}', file=sys.stderr)


def users_of(mesh: Any) -> list[Any]:
    active = getattr(bpy.context, "object", None)
    if mesh.users == 1 and active is not None and active.data == mesh:
        return [active]
    return [obj for obj in bpy.data.objects if obj.data == mesh]


def meant_user(mesh: Any) -> Any:
    """The object through which a property of `mesh` is being set, or None if that cannot be told.

    Blender passes on only the mesh, so `obj.data.prim.hollow = 0.5` is traced back through the script.
    """
    users = users_of(mesh)
    if len(users) < 2:
        return next(iter(users), None)
    values = script_values(mesh)
    reached = {value.obj for value in values if isinstance(value, Through)}
    names = {value for value in values if isinstance(value, str)}
    clues = [reached, {user for user in users if user.name in names} if len(reached) < 2 else set()]
    if not reached:  # else the script did choose an object, which need not be any of these
        clues += [
            {value for value in values if isinstance(value, bpy.types.Object)},
            {getattr(bpy.context, "object", None)},
            set(getattr(bpy.context, "selected_objects", ())),
        ]
    for clue in clues:
        if None not in clue and len(found := clue.intersection(users)) == 1:
            return found.pop()
    return users[0] if len({user.prim_import for user in users}) == 1 else None
