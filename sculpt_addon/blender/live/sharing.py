"""Imported prims that are alike share a mesh only until one of them is edited.

Each imported object gets a mark of its own. A linked duplicate copies the mark, and so keeps following.
"""

import os
import sys
from collections.abc import Iterable
from typing import Any

import bpy

from .caller import calling_script, mentioned_by_script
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


def separate(obj: Any) -> None:
    """Hand a copy of the object's mesh to the objects that share it only because of an import."""
    mesh = obj.data
    if obj.type != "MESH" or not mesh.prim_live.is_shared:
        return
    if others := [user for user in users_of(mesh) if user.prim_import != obj.prim_import]:
        copy = mesh.copy()
        for user in others:
            user.data = copy
    mesh.prim_live.is_shared = False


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
        warn(mesh, "several imported objects share it. Make the one to change active")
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

    Blender passes on only the mesh, so `obj.data.prim.hollow = 0.5` is traced back to the script's line.
    """
    users = users_of(mesh)
    if len({user.prim_import for user in users}) == 1:
        return users[0]
    active = getattr(bpy.context, "object", None)
    mentioned = mentioned_by_script()
    selected = set(getattr(bpy.context, "selected_objects", ()))
    clues = (
        [user for user in users if user in mentioned or user.name in mentioned],
        [user for user in users if user == active],
        [user for user in users if user in selected],
    )
    return next((found[0] for found in clues if len(found) == 1), None)
