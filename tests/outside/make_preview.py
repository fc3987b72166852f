"""Run in a fresh Blender by test_browser: writes the preview of four tiles to the path given."""

import sys

import bpy

from scripts.session import start_empty
from tests.blender.face_maps.making import add_group, add_map, add_materials, grid

start_empty()
tiles = grid(2)  # faces 0 and 1 are the lower row, and vertex 8 is the top right corner
tiles.rotation_euler.x = 1.5708
add_materials(tiles, ["plain", "dark texture"], [0, 0, 1, 0])
material = bpy.data.materials["dark texture"]
if material.node_tree is None:
    material.use_nodes = True
texture = material.node_tree.nodes.new("ShaderNodeTexImage")
texture.image = bpy.data.images.new("Black", 4, 4)
material.node_tree.links.new(texture.outputs[0], material.node_tree.nodes["Principled BSDF"].inputs[0])
for face, name in enumerate(["left", "</script><b>right", "textured"]):
    add_map(tiles, name, [face])
add_group(tiles, "Corner", {8: 1})

bpy.ops.mesh.primitive_cube_add(size=50)  # not selected in the end, or it would hide the tiles
bpy.ops.object.empty_add()
tiles.parent = bpy.context.object
bpy.context.scene.gltf_face_maps = False
bpy.ops.export_scene.browser_preview(filepath=sys.argv[1], open_browser=False)
assert bpy.context.selected_objects == [tiles.parent] and not bpy.context.scene.gltf_face_maps
