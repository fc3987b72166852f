"""Showing what rounding to bytes does: the four levels of detail side by side, and Snap to Bytes."""

from typing import Any

import bmesh
import bpy
import numpy as np
from bpy.types import Context
from mathutils import Matrix, Vector

from ....errors import ShapeError
from ....geometry.sculpt.grid import CELL_BUDGETS
from ....geometry.sculpt.rounding import Baked
from ...core import meshes
from ...core.frames import own_axes
from ...core.scene import is_local, metres_per_unit
from ...model.building import remove_unused
from ...model.faces.store import faces_of
from ...model.kinds import has_faces
from ...model.live import is_edited
from ...model.sculpt.baking import bake_object, faces_on_map
from ...model.sculpt.objects import map_image, new_sculpt
from ...model.types import Object
from .previews import PREVIEW_KEY, preview_collection, previews

_AS_THE_VIEWER = {"Viewer's Triangles": "TRIANGULATE", "Viewer's Shading": "WEIGHTED_NORMAL"}


def preview_levels(context: Context, obj: Object, map_size: tuple[int, int] | None = None) -> Baked:
    """Put what the viewer would draw at each level in a row beside `obj`, in place of the last preview."""
    baked = bake_object(context, obj, map_size)
    sculpt, unit = baked.sculpt, metres_per_unit()
    rotation = Matrix(own_axes(obj)[0].tolist()).to_quaternion()
    step = 1.2 * np.abs(np.array(rotation.to_matrix())[0]) @ sculpt.size / unit
    start = obj.matrix_world.translation + rotation @ Vector(sculpt.center) / unit
    remove_previews(context)
    collection = bpy.data.collections.new("Sculpt Preview")
    scene: Any = context.scene
    scene.collection.children.link(collection)
    scene[PREVIEW_KEY] = collection.name
    image = map_image(f"{obj.name} Preview", sculpt)
    faces = faces_on_map(baked, faces_of(obj.data)) if has_faces(obj.data) else ()
    for index, lod in enumerate(CELL_BUDGETS, start=1):
        level: Any = new_sculpt(lod.title(), sculpt, lod, image=image, faces=faces)
        level.location, level.rotation_euler = start + Vector((index * step, 0, 0)), rotation.to_euler()
        level.scale /= unit
        level.show_name = level[PREVIEW_KEY] = True
        if obj.material_slots:
            made, level.data.materials[0] = level.data.materials[0], obj.material_slots[0].material
            bpy.data.batch_remove([made] * (not made.users))
        _draw_as_the_viewer(level)
        collection.objects.link(level)
    return baked


def _draw_as_the_viewer(obj: Any) -> None:
    """Left alone, Blender splits a folded quad the other way, and weights normals by angle, not area."""
    triangles, shading = (obj.modifiers.new(*each) for each in _AS_THE_VIEWER.items())
    triangles.quad_method, shading.mode = "FIXED", "FACE_AREA"


def remove_previews(context: Context) -> None:
    """A preview that the user has worked on stays, as an ordinary sculpt."""
    for obj in previews(context):
        mesh: Any = obj.data
        for modifier in [each for each in obj.modifiers if each.name in _AS_THE_VIEWER]:
            obj.modifiers.remove(modifier)
        if obj.modifiers or obj.children or mesh.is_editmode or mesh.shape_keys or is_edited(mesh):
            del obj[PREVIEW_KEY]
            continue
        bpy.data.objects.remove(obj)
        image = mesh.sculpt.map
        remove_unused([mesh])
        bpy.data.batch_remove([image] * bool(image and not image.users))
    collection = preview_collection(context)
    context.scene.pop(PREVIEW_KEY, "")
    if collection and not collection.objects and not collection.children:
        bpy.data.collections.remove(collection)


def snap_to_bytes(context: Context, obj: Object) -> float:
    """Move the vertices to where the export would round them. Returns the longest move, in metres."""
    if obj.data.shape_keys:
        raise ShapeError("it has shape keys, so its vertices have no one place. Apply or remove them first")
    if not is_local(obj.data):
        raise ShapeError("its mesh is linked from another file. Make it local first")
    sculpt, stretch = bake_object(context, obj).sculpt, own_axes(obj)[1] * metres_per_unit()
    step = np.array(sculpt.size) / 255
    low = sculpt.center - 127.5 * step
    editing = bmesh.from_edit_mesh(obj.data) if obj.data.is_editmode else None
    positions = (
        np.array([vertex.co for vertex in editing.verts]) if editing else meshes.read_positions(obj.data)
    )
    in_metres = positions @ stretch.T
    moves = low + np.rint((in_metres - low) / step) * step - in_metres
    moves[np.abs(moves) < 1e-3 * step] = 0  # so that a sculpt which is on the bytes stays unedited
    snapped = positions + moves @ np.linalg.inv(stretch).T
    if editing:
        for vertex, position in zip(editing.verts, snapped, strict=True):
            vertex.co = position
        editing.normal_update()
        bmesh.update_edit_mesh(obj.data)
    else:
        meshes.write_attribute(obj.data, "position", "FLOAT_VECTOR", "POINT", snapped)
        obj.data.update()
    return float(np.linalg.norm(moves, axis=1).max())
