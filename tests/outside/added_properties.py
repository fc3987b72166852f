"""Run in a fresh Blender by test_adding_a_property, on a copy of the add-on that has two new properties."""

import sys

import bpy

from primwright_launcher.inside import enable_addon

folder, *saved = sys.argv[1:]
sys.path.insert(0, folder)
enable_addon()

from sculpt_addon.blender.model.faces.slots import own_materials  # noqa: E402
from sculpt_addon.blender.model.kinds import has_faces  # noqa: E402
from sculpt_addon.blender.model.part.objects import read_part  # noqa: E402

for path in saved:
    bpy.ops.wm.open_mainfile(filepath=path)
    meshes = [*filter(has_faces, bpy.data.meshes)]
    assert meshes and not any(map(own_materials, meshes)), "stored materials became the user's own"

bpy.ops.object.prim_skirt_add(count=4)
loop = bpy.context.object
piece = bpy.context.view_layer.objects.active = loop.children[0]
plain = piece.data.materials[1]
bpy.ops.object.prim_face_set(face=1, sparkle=0.5)
piece.linkset.probe.enabled, piece.linkset.probe.radius = True, 3
loop.prim_loop.count = 5
bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/new.blend")
assert piece.data.materials[1] != plain
bpy.ops.wm.open_mainfile(filepath=f"{folder}/new.blend")
parts = [read_part(obj) for obj in bpy.context.object.parent.children]
assert [(part.faces[1].sparkle, part.faces[2].sparkle, part.probe.radius) for part in parts] == [
    (0.5, 0, 3)
] * 5
