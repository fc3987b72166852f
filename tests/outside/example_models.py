"""Run in a fresh Blender by test_example_page: the steps of docs/guides/web.md."""

from scripts.host import ROOT


def write_models(folder):
    """The avatar is a rigged box, 2 m high, whose front is its shirt."""
    import bpy

    from tests.blender.face_maps.making import add_materials, add_rig, cube

    bpy.ops.import_scene.linkset(filepath=str(ROOT / "examples/island.oar"))
    bpy.ops.export_scene.web_model(filepath=f"{folder}/region.glb")
    body = cube("Body")
    body.location.z = 1
    add_materials(body, ["skin", "shirt"], [0, 0, 0, 1, 0, 0])
    add_rig(body, "Spine")
    bpy.ops.object.face_map_from_materials()
    bpy.ops.export_scene.web_model(filepath=f"{folder}/avatar.glb")
