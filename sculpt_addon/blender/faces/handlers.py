"""Planar mapping follows the object's scale."""

from typing import Any

import bpy
from bpy.app.handlers import persistent

from ..live import sharing
from ..live.state import is_local


@persistent
def follow_size(scene: Any, depsgraph: Any) -> None:
    if not depsgraph.id_type_updated("OBJECT"):
        return
    changed = [update.id.original for update in depsgraph.updates if isinstance(update.id, bpy.types.Object)]
    settled = set()
    for obj in changed:
        mesh: Any = obj.data
        if obj.type != "MESH" or not mesh.is_property_set("prim_faces") or not mesh.prim_faces.has_planar:
            continue
        if mesh in settled or _fits(obj) or mesh.is_editmode or not is_local(mesh):
            continue
        sharing.separate(obj)
        settled.add(mesh)
        # Linked duplicates have one set of UVs, which stays while it is right for any of them.
        if mesh.users == 1 or not any(map(_fits, sharing.users_of(mesh))):
            from . import settings, uvs

            uvs.move(mesh, settings.faces_of(mesh), settings.size_of(obj))


def _fits(obj: Any) -> bool:
    return all(
        abs(abs(now) - was) <= 1e-6 * was
        for now, was in zip(obj.scale, obj.data.prim_faces.size, strict=True)
    )
