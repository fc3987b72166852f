"""Run in Blender by test_manuals."""


def write(path):
    import bpy

    bpy.ops.mesh.primitive_cube_add()
    for name in ("skin", "hair"):
        bpy.ops.object.face_map_add(name=name)
    bpy.ops.object.face_map_assign()
    bpy.ops.export_scene.gltf(filepath=path)
