import bpy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.blender.face_maps.making import (
    add_group,
    add_map,
    add_materials,
    add_rig,
    cube,
    grid,
    groups_of,
    maps_of,
)
from tests.glb import Glb


def load(path, **options):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.gltf(filepath=str(path), **options)
    return next(obj for obj in bpy.context.selected_objects if obj.type == "MESH")


def as_set(triangles):
    return sorted(sorted(map(tuple, corners)) for corners in np.round(triangles, 3).tolist())


def triangles_by_map(obj):
    mesh = obj.data
    return {
        name: as_set(
            [
                [mesh.vertices[i].co for i in each.vertices]
                for each in mesh.loop_triangles
                if each.polygon_index in faces
            ]
        )
        for name, faces in maps_of(mesh).items()
    }


def weights_by_position(obj):
    return {
        name: {(obj.data.vertices[index].co.to_tuple(4), weight) for index, weight in weights.items()}
        for name, weights in groups_of(obj).items()
    }


@settings(max_examples=12)
@given(
    owners=st.lists(st.integers(-1, 2), min_size=9, max_size=9),
    slots=st.lists(st.integers(0, 1), min_size=9, max_size=9),
    weights=st.dictionaries(st.integers(0, 15), st.floats(0.125, 1, width=32)),
    merge=st.booleans(),
)
def test_maps_and_groups_come_back(export, owners, slots, weights, merge):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    obj = grid(3)
    add_materials(obj, ["a", "b"], slots)
    for index, name in enumerate(["Hair", "hair", "頭" * 21]):
        add_map(obj, name, [face for face, owner in enumerate(owners) if owner == index])
        add_group(obj, name, {vertex: weight for vertex, weight in weights.items() if vertex % 3 == index})
    before = triangles_by_map(obj), weights_by_position(obj)
    obj = load(export().path, merge_vertices=merge)
    assert (triangles_by_map(obj), weights_by_position(obj)) == before
    assert not merge or len(obj.data.vertices) == 16
    assert obj.data.uv_layers.keys() == ["UVMap"]
    assert not [layer.name for layer in obj.data.attributes if layer.name.startswith("_")]
    for block in (obj, obj.data, *obj.data.materials, bpy.context.scene):
        assert not {"facemaps", "emptyfacemaps", "vertexgroups"} & set(block.keys())


def as_0_1_0_wrote_it(glb):
    """With a table for each mesh, which is also Relm's layout."""
    del glb.json["asset"]["extras"]
    for mesh in glb.json["meshes"]:
        mesh["extras"].pop("emptyfacemaps", None)
        for primitive in mesh["primitives"]:
            del primitive["attributes"]["_FEATURE_ID_0"], primitive["extras"]
    return glb


def maps_by_object(path):
    load(path)
    return {
        obj.name: {name: len(faces) for name, faces in maps_of(obj.data).items()} for obj in bpy.data.objects
    }


def test_each_mesh_gets_only_its_own_maps_with_the_empty_ones(export):
    add_map(cube("A"), "roof", [5])
    add_map(bpy.context.object, "spare", [])
    add_map(cube("B"), "leaves", [1, 2])
    add_group(cube("C"), "soft", {0: 1})
    assert maps_by_object(export().path) == {"A": {"roof": 2, "spare": 0}, "B": {"leaves": 4}, "C": {}}


def test_an_older_file_has_a_table_for_each_mesh(export, tmp_path):
    for name in "AB":
        add_map(cube(name), "top", [5])
    glb = as_0_1_0_wrote_it(export())
    glb.mesh("A")["extras"]["facemaps"], glb.mesh("B")["extras"]["facemaps"] = ["roof", "spare"], ["leaves"]
    assert maps_by_object(glb.save(tmp_path / "old.glb")) == {
        "A": {"roof": 2, "spare": 0},
        "B": {"leaves": 2},
    }


def test_another_program_s_feature_ids_and_extras_are_left_alone(export, tmp_path):
    add_map(cube(), "top", [5])
    glb = as_0_1_0_wrote_it(export())
    glb.attributes()["_FEATURE_ID_0"] = glb.attributes().pop("_FACEMAPS")
    glb.node()["extras"] = {"facemaps": ["mine"]}
    obj = load(glb.save(tmp_path / "theirs.glb"))
    assert "_FEATURE_ID_0" in obj.data.attributes and not maps_of(obj.data) and "facemaps" in obj


def test_maps_stay_right_when_merging_drops_faces(export):
    mesh = bpy.data.meshes.new("Mesh")
    points = [(0, 0, 0), (0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0)]
    mesh.from_pydata(points, [], [(0, 1, 2), (0, 2, 3), (2, 4, 3)])
    bpy.context.collection.objects.link(obj := bpy.data.objects.new("Mesh", mesh))
    for face, name in enumerate(["sliver", "near", "far"]):
        add_map(obj, name, [face])
    before = triangles_by_map(obj)
    obj = load(export(export_normals=False).path, merge_vertices=True)
    assert triangles_by_map(obj) == before | {"sliver": []}
    assert not obj.data.uv_layers


def test_sparse_and_empty_groups_join_those_of_the_bones(export):
    obj = grid(20)
    add_group(obj, "soft", {300: 0.5})
    add_group(obj, "empty", {})
    add_rig(obj, "Spine")
    before = weights_by_position(obj)
    assert weights_by_position(load(export().path)) == before


def test_one_mesh_read_twice_has_its_parts_both_times(export, tmp_path):
    obj = cube()
    add_map(obj, "top", [5])
    add_group(obj, "soft", {0: 0.5})
    add_rig(obj, "Spine")
    glb = export()
    glb.json["scenes"][0]["nodes"].append(len(glb.json["nodes"]))
    glb.json["nodes"].append({"name": "Unskinned", "mesh": 0})
    load(glb.save(tmp_path / "twice.glb"))
    first, second = bpy.data.objects["Cube"], bpy.data.objects["Unskinned"]
    assert first.data != second.data
    for obj in (first, second):
        assert len(maps_of(obj.data)["top"]) == 2 and "soft" in obj.vertex_groups


@pytest.mark.parametrize(("names", "expected"), [(["up"], "up"), (None, "FaceMap 0"), ("junk", "FaceMap 0")])
def test_names_come_from_a_parent_node_or_are_made_up(export, tmp_path, names, expected):
    add_map(cube(), "top", [5])
    glb = as_0_1_0_wrote_it(export())
    del glb.mesh()["extras"], glb.node()["extras"]
    glb.json["nodes"].append({"name": "Parent", "children": [0], "extras": {"facemaps": names}})
    glb.json["scenes"][0]["nodes"] = [1]
    found = maps_of(load(glb.save(tmp_path / "edited.glb")).data)
    assert {name: len(faces) for name, faces in found.items()} == {expected: 2}


def test_a_primitive_without_the_attribute_is_in_no_map(export, tmp_path):
    obj = cube()
    add_materials(obj, ["a", "b"], [0, 0, 0, 0, 0, 1])
    add_map(obj, "all", range(6))
    glb = export()
    del glb.attributes()["_FACEMAPS"], glb.attributes()["_FEATURE_ID_0"]
    assert len(maps_of(load(glb.save(tmp_path / "edited.glb")).data)["all"]) == 2


@pytest.mark.parametrize("merge", [False, True])
@pytest.mark.parametrize("name", ["relm-avatars.glb", "relm-avatars-exporter-3.2.glb"])
def test_the_relm_avatar_keeps_the_triangles_of_its_15_maps(samples, export, name, merge):
    original = Glb(samples / "gltf" / name)
    load(original.path, merge_vertices=merge)
    again = export(export_animations=False)
    before, after = original.triangles_by_map(), again.triangles_by_map()
    assert len(before) == 16 and before.keys() == after.keys()
    for key in original.node()["extras"]["facemaps"]:
        distances = np.abs(before[key].mean(axis=1)[:, None] - after[key].mean(axis=1)).max(axis=2)
        assert len(before[key]) == len(after[key])
        assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 1e-4
    assert again.accessor("COLOR_0")["componentType"] == 5123
    assert not [attribute for attribute in again.attributes() if attribute.startswith("_VG_")]
