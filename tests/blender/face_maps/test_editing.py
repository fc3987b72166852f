import bmesh
import bpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sculpt_addon.blender.features.face_maps import overlay
from sculpt_addon.blender.model.face_maps import names
from tests.blender.face_maps.making import add_map, cube, maps_of, select_faces

ops = bpy.ops.object


@given(st.lists(st.tuples(st.booleans(), st.sampled_from("abc"), st.sets(st.integers(0, 5))), max_size=6))
def test_a_face_is_in_the_last_map_that_it_was_given_to(steps):
    obj = cube()
    for name in "abc":
        ops.face_map_add(name=name)
    owners = {}
    for assigning, name, faces in steps:
        select_faces(obj, faces)
        if assigning:
            ops.face_map_assign(name=name)
            owners |= dict.fromkeys(faces, name)
        else:
            ops.face_map_remove_from(name=name)
            owners = {face: owner for face, owner in owners.items() if not (owner == name and face in faces)}
    assert maps_of(obj.data) == {
        name: sorted(face for face in owners if owners[face] == name) for name in "abc"
    }


def selected_in_edit_mode(obj):
    return [face.index for face in bmesh.from_edit_mesh(obj.data).faces if face.select]


def test_every_button_works_in_edit_mode():
    obj = cube()
    add_map(obj, "ends", [4, 5])
    add_map(obj, "front", [3])
    ops.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    ops.face_map_select(name="ends")
    assert selected_in_edit_mode(obj) == [4, 5]  # though they hold every vertex
    ops.face_map_select()
    ops.face_map_deselect(name="ends")
    assert selected_in_edit_mode(obj) == [3]
    ops.face_map_add(name="new")
    ops.face_map_select(name="ends")
    ops.face_map_assign()
    ops.face_map_remove(name="ends")
    ops.face_map_rename(new_name="newer")
    bpy.ops.mesh.select_all(action="DESELECT")
    bmesh.from_edit_mesh(obj.data).faces[:][4].select = True
    ops.face_map_remove_from()
    assert obj.mode == "EDIT"
    ops.mode_set(mode="OBJECT")
    assert maps_of(obj.data) == {"front": [], "newer": [3, 5]}


def test_hidden_faces_are_neither_selected_nor_painted():
    obj = cube()
    add_map(obj, "ends", [4, 5])
    obj.data.polygons[4].hide = True
    ops.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    ops.face_map_select()
    assert selected_in_edit_mode(obj) == [5]
    positions, triangles = overlay.painted_triangles(bpy.context, obj)
    assert positions[triangles["ends"]][..., 2].tolist() == [[1, 1, 1]] * 2


def test_assigning_reaches_every_mesh_in_edit_mode():
    other, active = cube(), cube()
    other.select_set(True)
    ops.mode_set(mode="EDIT")
    ops.face_map_add(name="all")
    ops.face_map_assign()
    assert len(bpy.context.objects_in_mode) == 2
    ops.mode_set(mode="OBJECT")
    assert maps_of(other.data) == maps_of(active.data) == {"all": list(range(6))}


def test_names_are_unique_fit_and_sort_naturally():
    obj = cube()
    obj.vertex_groups.new(name="position")
    for name in ["Face 10", "Face 2", "Face 2", "position", "é" * 40, "é" * 40, ""]:
        ops.face_map_add(name=name)
    expected = ["Face 2", "Face 2.001", "Face 10", "FaceMap", "position", "é" * 29 + ".001", "é" * 31]
    assert names.map_names(obj.data) == expected


def test_the_panels_list_selects_and_renames():
    mesh = cube().data
    add_map(bpy.context.object, "a", [0])
    add_map(bpy.context.object, "b", [1])
    mesh.face_map_index = mesh.attributes.find("fm:a")
    mesh.face_map_name = "b"
    assert maps_of(mesh) == {"b.001": [0], "b": [1]}
    assert mesh.attributes[mesh.face_map_index].name == "fm:b.001"


def test_an_unknown_name_is_an_error_that_lists_the_maps():
    obj = cube()
    assert not ops.face_map_assign.poll()
    add_map(obj, "top", [5])
    with pytest.raises(RuntimeError, match=r'no face map called "Top".*top'):
        ops.face_map_assign(name="Top")
    assert maps_of(obj.data) == {"top": [5]}


def test_maps_survive_join_and_separate():
    first, second = cube(), cube()
    add_map(first, "shared", [0])
    add_map(first, "first", [1])
    add_map(second, "shared", [2])
    first.select_set(True)
    ops.join()
    assert maps_of(second.data) == {"shared": [2, 6], "first": [7]}
    bpy.ops.mesh.separate(type="LOOSE")
    found = {
        (name, *obj.data.polygons[face].normal)
        for obj in bpy.context.selected_objects
        for name, faces in maps_of(obj.data).items()
        for face in faces
    }
    assert len(bpy.context.selected_objects) == 2
    assert found == {("shared", -1, 0, 0), ("first", 0, 1, 0), ("shared", 1, 0, 0)}


def test_the_colour_preview_follows_modifiers_and_stores_nothing():
    obj = cube()
    add_map(obj, "top", [5])
    obj.modifiers.new("Array", "ARRAY")
    before = obj.data.attributes.keys()
    bpy.context.window_manager.show_face_maps = True
    positions, triangles = overlay.painted_triangles(bpy.context, obj)
    assert positions[triangles["top"]][..., 2].tolist() == [[1, 1, 1]] * 4
    assert obj.data.attributes.keys() == before
