"""Applying modifiers to a mesh with shape keys, which Blender can only do by dropping the keys."""

from contextlib import ExitStack
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Context

from ..core import meshes
from ..core.properties import set_for_now


def would_lose_keys(obj: Any) -> bool:
    keys = obj.type == "MESH" and obj.data.shape_keys
    return bool(keys and len(keys.key_blocks) > 1 and _applied(obj))


def with_keys_modified(context: Context, obj: Any, restore: ExitStack) -> Any:
    """A copy of the object, whose every key has been through its modifiers. It lasts until `restore` closes.

    None if the keys then have different vertices.
    """
    mesh, copy = meshes.plain_copy(obj.data), meshes.plain_copy(obj)  # which have the animation
    restore.callback(bpy.data.batch_remove, [copy, mesh])
    copy.hide_viewport = False
    context.scene.collection.objects.link(copy)
    if not _reshape(context, copy, mesh):
        return None
    for modifier in _applied(copy):
        modifier.show_viewport = False
    copy.data = mesh
    return copy


def _applied(obj: Any) -> list[Any]:
    return [each for each in obj.modifiers if each.show_viewport and each.type != "ARMATURE"]


def _reshape(context: Context, probe: Any, mesh: Any) -> bool:
    with ExitStack() as restore:
        restore.callback((basis := bmesh.new()).free)
        restore.callback(setattr, probe, "show_only_shape_key", False)
        probe.show_only_shape_key, probe.active_shape_key_index = True, 0
        rigs = [each for each in probe.modifiers if each.type == "ARMATURE"]
        restore.enter_context(set_for_now(rigs, "show_viewport", False))
        with meshes.evaluated_mesh(context, probe) as shown:
            basis.from_mesh(shown)
            shapes, corners = [meshes.read_positions(shown)], meshes.read_faces(shown)[0]
            materials = meshes.shown_materials(probe, shown)
        for index in range(1, len(mesh.shape_keys.key_blocks)):
            probe.active_shape_key_index = index
            with meshes.evaluated_mesh(context, probe) as shown:
                shapes.append(meshes.read_positions(shown))
                if len(shapes[-1]) != len(shapes[0]) or not np.array_equal(
                    meshes.read_faces(shown)[0], corners
                ):
                    return False
        meshes.set_materials(mesh, materials)
        basis.to_mesh(mesh)
    for block, positions in zip(mesh.shape_keys.key_blocks, shapes, strict=True):
        block.data.foreach_set("co", positions.astype(np.float32).ravel())
    return True
