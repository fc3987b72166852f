"""The add-on writes nothing on objects, meshes, materials and images that are not its own."""

from contextlib import suppress
from pathlib import Path

import bpy
import pytest

from sculpt_addon.blender import registration
from sculpt_addon.blender.model import properties
from tests.blender.prims import activate, add, reload, set_face

ISLAND = str(Path(__file__).parents[2] / "examples/island.oar")


def ours_on(*blocks):
    stored = [(owner, name) for owner, name, _ in properties.FEATURE.properties if "face_map" not in name]
    return [
        (it.name, name)
        for it in blocks
        for owner, name in stored
        if isinstance(it, owner) and it.is_property_set(name)
    ]


@pytest.fixture
def cube():
    bpy.ops.mesh.primitive_cube_add()
    obj = bpy.context.object
    obj.data.materials.append(bpy.data.materials.new("Theirs"))
    image = bpy.data.images.new("Theirs", 4, 4)
    yield obj
    assert ours_on(obj, obj.data, obj.data.materials[0], image) == []


@pytest.mark.parametrize("mode", ["EDIT", "WEIGHT_PAINT", "OBJECT"])
def test_in_any_mode_with_every_panel_and_button_asked(cube, mode):
    bpy.ops.object.mode_set(mode=mode)
    cube.scale.x = 2
    bpy.context.view_layer.update()
    for cls in (cls for module in registration.MODULES for cls in module.FEATURE.classes):
        if hasattr(cls, "poll"):
            cls.poll(bpy.context)
    bpy.ops.object.mode_set(mode="OBJECT")


def test_beside_imports_and_exports(cube, tmp_path):
    bpy.ops.import_scene.linkset(filepath=ISLAND, land=False, lod="LOWEST")
    add().data.materials[0] = cube.data.materials[0]
    set_face(1, color=(1, 0, 0))
    bpy.context.object.data.prim_faces.texture = "Theirs"
    bpy.ops.export_scene.linkset(filepath=str(tmp_path / "all.oar"), use_selection=False)
    activate(cube)
    bpy.ops.export_mesh.height_field(filepath=str(tmp_path / "cube.r32"))
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "cube.glb"), use_selection=True)
    bpy.ops.object.face_map_from_materials()
    with suppress(RuntimeError):
        bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "cube.png"))
    bpy.ops.object.prim_paste_lsl(text="PRIM_TYPE, PRIM_TYPE_SPHERE, 0, <0,1,0>, 0, ZERO_VECTOR, <0,1,0>")


def test_after_reopening(tmp_path):
    bpy.ops.mesh.primitive_cube_add()
    add()
    reload(tmp_path)
    assert ours_on(bpy.data.objects["Cube"], bpy.data.meshes["Cube"]) == []
    assert ours_on(bpy.data.meshes["Box"])
