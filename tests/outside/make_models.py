"""Run in a fresh Blender by test_browser: writes the models that the page is tried on to the folder given."""

import sys
from pathlib import Path

import bpy
import numpy as np

from scripts.host import ROOT
from scripts.session import start_empty
from tests.blender.face_maps.making import add_group, add_map, add_materials, add_rig, cube, grid

FOLDER = Path(sys.argv[1])
RED, GREEN, BLUE, BLACK, CLEAR = (
    (0.8, 0.1, 0, 1),
    (0, 0.6, 0.2, 1),
    (0.1, 0.2, 0.9, 1),
    (0, 0, 0, 1),
    (1, 1, 0, 0),
)


def export(name):
    bpy.ops.export_scene.gltf(filepath=str(FOLDER / name))


def shader_of(name):
    material = bpy.data.materials[name]
    if material.node_tree is None:
        material.use_nodes = True
    return material.node_tree.nodes["Principled BSDF"]


def add_texture(name, quarters, *inputs):
    """A texture of four coloured quarters, linked to the inputs of a material's shader."""
    shader = shader_of(name)
    texture = shader.id_data.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new(name, 64, 64, alpha=True)
    texture.image.pixels = np.reshape(quarters, (2, 2, 4)).repeat(32, 0).repeat(32, 1).ravel()
    for key in inputs:
        shader.id_data.links.new(texture.outputs[key == "Alpha"], shader.inputs[key])


def upright_grid(name, x=0, z=0):
    """Faces 0 and 1 are the lower row, and vertex 8 is the top right corner."""
    obj = grid(2)
    obj.name, obj.location, obj.rotation_euler.x = name, (x, 0, z), 1.5708
    return obj


def tiles():
    obj = upright_grid("Tiles")
    add_materials(obj, ["plain", "dark texture"], [0, 0, 1, 0])
    shader_of("plain").inputs["Base Color"].default_value = (0.5, 0.4, 0.3, 1)
    add_texture("dark texture", [BLACK] * 4, "Base Color")
    for face, name in enumerate(["left", "</script><b>right", "textured"]):
        add_map(obj, name, [face])
    add_group(obj, "Corner", {8: 1})
    export("tiles.glb")

    bpy.ops.mesh.primitive_cube_add(size=50)  # not selected in the end, or it would hide the tiles
    bpy.ops.object.empty_add()
    obj.parent = bpy.context.object
    bpy.context.scene.gltf_face_maps = False
    bpy.ops.export_scene.browser_preview(filepath=str(FOLDER / "preview.html"), open_browser=False)
    assert bpy.context.selected_objects == [obj.parent] and not bpy.context.scene.gltf_face_maps
    bpy.context.scene.gltf_face_maps = True


def gallery():
    """A card for each kind of material, all with the same parts."""
    cards, glowing = {}, ["full bright", "lamp", "glow"]
    for place, name in enumerate(["plain", "tiled", "cut-out", *glowing, "rigged", "twin"]):
        cards[name] = card = upright_grid(name, 2.2 * (place % 3), -2.2 * (place // 3))
        add_materials(card, [name], [0] * 4)
        add_map(card, "lower", [0, 1])
        add_map(card, "top left", [2])
        add_group(card, "Corner", {8: 1, 5: 0.5})
        for corner in card.data.uv_layers[0].data:
            corner.uv *= 2
        shader_of(name).inputs["Base Color"].default_value = GREEN
        shader_of(name).inputs["Emission Strength"].default_value = 0.8 * (name in glowing)
    shader_of("glow").inputs["Emission Color"].default_value = BLUE
    add_texture("tiled", [RED, BLACK, GREEN, BLUE], "Base Color")
    add_texture("cut-out", [RED, CLEAR, CLEAR, BLUE], "Base Color", "Alpha")
    add_texture("full bright", [RED, BLACK, GREEN, BLUE], "Base Color", "Emission Color")
    add_texture("lamp", [RED, BLACK, BLACK, BLUE], "Emission Color")
    upright_grid("other twin", 4.4, -4.4).data = cards["twin"].data
    cards["rigged"].shape_key_add()
    cards["rigged"].shape_key_add().data[8].co.y += 0.5
    bone = add_rig(cards["rigged"], "Bone").pose.bones[0]
    for frame, x in ((1, 0), (2, -1), (2400, -1)):
        bone.location.x = x
        bone.keyframe_insert("location", frame=frame)
    bone.location.x = 0
    bone.id_data.animation_data.action.name = "Aside"
    bpy.ops.export_scene.gltf(filepath=str(FOLDER / "gallery.glb"), export_force_sampling=False)


def village():
    """A slope that rises away from the camera, and 300 huts that share a mesh, behind an invisible wall."""
    ground = grid(1)
    ground.name, ground.scale, ground.rotation_euler.x = "Ground", (40, 40, 1), 0.2
    add_map(ground, "grass", [0])
    hut = cube("Hut 0")
    add_map(hut, "walls", [0, 1, 2, 3])
    add_map(hut, "roof", [5])
    for number in range(300):
        if number:
            hut = hut.copy()
            bpy.context.collection.objects.link(hut)
        y = 5 * (number // 20) - 35
        hut.name, hut.location = f"Hut {number}", (3.8 * (number % 20) - 36, y, 0.2 * y + 1)
    screen = upright_grid("Screen")
    screen.location.y, screen.scale = -39, (39, 8, 1)
    add_materials(screen, ["invisible"], [0] * 4)
    shader_of("invisible").inputs["Alpha"].default_value = 0
    export("village.glb")


def bare():
    cube("Crate")
    export("bare.glb")


def island():
    bpy.ops.import_scene.linkset(filepath=str(ROOT / "examples/island.oar"))
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.face_map_from_materials()
    bpy.ops.export_scene.web_model(filepath=str(FOLDER / "island.glb"))


for make in (tiles, gallery, village, bare, island):
    start_empty()
    make()
