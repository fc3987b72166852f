"""Applying modifiers to a mesh with shape keys, which Blender can only do by dropping the keys."""

from contextlib import ExitStack
from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Context

from ..core import meshes
from .face_maps.names import map_names


def would_lose_keys(obj: Any) -> bool:
    keys = obj.type == "MESH" and obj.data.shape_keys
    return bool(keys and len(keys.key_blocks) > 1 and _applied(obj))


def apply_to_keys(context: Context, obj: Any, restore: ExitStack) -> bool:
    """Until `restore` closes, the object has a mesh whose every key has been through its modifiers.

    False if the keys then have different vertices, or if another mesh would harm the object's own settings.
    """
    if obj.library or any(each.type == "MULTIRES" for each in obj.modifiers):  # its levels would be reset
        return False
    mesh = meshes.plain_copy(obj.data)  # which has the keys' animation
    restore.callback(bpy.data.meshes.remove, mesh)
    if not _reshape(context, obj, mesh):
        return False
    for modifier in _applied(obj):
        restore.callback(setattr, modifier, "show_viewport", True)
        modifier.show_viewport = False
    restore.callback(setattr, obj, "data", obj.data)
    obj.data = mesh
    return True


def _applied(obj: Any) -> list[Any]:
    return [each for each in obj.modifiers if each.show_viewport and each.type != "ARMATURE"]


def _reshape(context: Context, obj: Any, mesh: Any) -> bool:
    with ExitStack() as restore:
        probe, basis = obj.copy(), bmesh.new()
        restore.callback(bpy.data.objects.remove, probe)
        restore.callback(basis.free)
        context.scene.collection.objects.link(probe)
        probe.show_only_shape_key = True
        for modifier in probe.modifiers:
            modifier.show_viewport &= modifier.type != "ARMATURE"
        probe.active_shape_key_index = 0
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
        basis.to_mesh(mesh)
    # The object's slots would follow the mesh's, and the exporter would not see that maps were lost.
    if len(materials) != len(mesh.materials) or map_names(mesh) != map_names(obj.data):
        return False
    for block, positions in zip(mesh.shape_keys.key_blocks, shapes, strict=True):
        block.data.foreach_set("co", positions.astype(np.float32).ravel())
    return True
