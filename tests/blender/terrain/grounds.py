"""Terrains to export."""

import bpy
import numpy as np

from sculpt_addon.blender.model.terrain.objects import terrain_mesh
from sculpt_addon.formats.terrain.elevation import Elevation
from sculpt_addon.formats.terrain.place import Place
from sculpt_addon.geometry.terrain.meshing import Meshing
from sculpt_addon.geometry.terrain.proportions import Proportions

PLACE = Place((500_015, 4_000_015), (30, 0), (0, 30), "EPSG:32633")
_Y, _X = np.mgrid[:201, :301] * 30.0
# 9 x 6 km of sea, with a cone 5 km wide and 893 m tall that stands 600 m east and 300 m north of the middle.
ISLAND = np.maximum(893 * (1 - np.hypot(_X - 5100, _Y - 3300) / 2500), 0).astype(np.float32)


def real_place(heights=ISLAND, name="Isle", scale=1):
    extent = np.subtract(heights.shape[::-1], 1) * 30 * scale
    elevation = Elevation(heights.copy(), "", cell=(30, 30), place=PLACE)
    obj = bpy.data.objects.new(name, terrain_mesh(name, elevation, Proportions(extent, scale), Meshing())[0])
    bpy.context.collection.objects.link(obj)
    bpy.ops.object.select_all(action="DESELECT")
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    return obj


def export(path, **options):
    assert bpy.ops.export_mesh.height_field(filepath=str(path), **options) == {"FINISHED"}
    return path
