import bpy

from tests.blender.face_maps.making import add_map, maps_of


def numbers_by_map(mesh):
    return {
        name: [mesh.polygons[face].material_index for face in faces] for name, faces in maps_of(mesh).items()
    }


def test_maps_of_whole_faces_follow_a_prim_to_a_finer_mesh():
    bpy.ops.mesh.prim_add(shape="BOX")
    mesh = bpy.context.object.data
    bpy.ops.object.face_map_from_materials()
    bpy.ops.object.face_map_remove(name="Face 5")
    count = len(mesh.polygons)
    mesh.prim.taper = (0.5, 0.5)
    assert len(mesh.polygons) != count
    numbers = [face.material_index for face in mesh.polygons]
    assert numbers_by_map(mesh) == {f"Face {n}": [n] * numbers.count(n) for n in range(5)}


def test_a_rebuild_waits_if_the_numbers_change_or_a_map_splits_a_face():
    for faces, change in ((range(999), {"hollow": 0.5}), ([0], {"taper": (0.5, 0.5)})):
        bpy.ops.mesh.prim_add(shape="BOX")
        mesh = bpy.context.object.data
        add_map(bpy.context.object, "part", faces)
        before = maps_of(mesh), len(mesh.polygons)
        setattr(mesh.prim, *change.popitem())
        assert (maps_of(mesh), len(mesh.polygons)) == before
        assert "face maps" in mesh.prim_live.stopped


def test_every_piece_of_a_skirt_gets_maps_and_a_new_count_loses_none():
    bpy.ops.object.prim_skirt_add(count=6)
    skirt = bpy.context.object
    bpy.ops.object.face_map_from_materials()
    skirt.prim_loop.count = 8
    assert len(skirt.children) == 8
    bpy.ops.object.prim_loop_join()
    assert {len(faces) for faces in maps_of(bpy.context.object.data).values()} == {8}
    for piece in skirt.children:
        numbers = [face.material_index for face in piece.data.polygons]
        assert numbers_by_map(piece.data) == {f"Face {n}": [n] * numbers.count(n) for n in set(numbers)}
