"""Helpers for the tests of prims and their faces."""

import bpy
import numpy as np
from PIL import Image

from sculpt_addon.blender.core import meshes


def add(shape="BOX", **properties):
    assert bpy.ops.mesh.prim_add(shape=shape, **properties) == {"FINISHED"}
    return bpy.context.object


def activate(obj):
    for other in bpy.context.selected_objects:
        other.select_set(False)
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj


def set_face(face=-1, **settings):
    assert bpy.ops.object.prim_face_set(face=face, **settings) == {"FINISHED"}


def positions(obj):
    return meshes.read_positions(obj.data)


def corners_of(obj, number):
    """(n, 5) the position and UV of each corner of one face."""
    surface = meshes.read_surface(obj.data)
    chosen = np.repeat(surface.face_numbers, surface.face_sizes) == number
    return np.hstack([surface.positions[surface.corners], surface.uvs])[chosen]


def slot_names(obj):
    return [slot.name for slot in obj.material_slots]


def picture(folder, name="picture.png", color=(200, 100, 50)):
    Image.new("RGBA" if len(color) == 4 else "RGB", (4, 4), color).save(folder / name)
    return str(folder / name)


def reload(folder):
    path = str(folder / "saved.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path, copy=True)
    bpy.ops.wm.open_mainfile(filepath=path)
