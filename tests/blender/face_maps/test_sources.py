from pathlib import Path

import bpy
import numpy as np
import pytest

from sculpt_addon.blender.core import vertex_groups
from sculpt_addon.blender.model.face_maps import legacy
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

LEGACY = Path(__file__).parents[2] / "data/gltf/legacy-face-maps-3.4.blend"
LEGACY_MAPS = {"top": [5], "bottom": [4], "Side Walls": [0, 2]}
ops = bpy.ops.object


def test_materials_become_maps_by_name_whoever_holds_them():
    obj = cube()
    add_materials(obj, ["wood", "iron", "wood", None, "unused"], [0, 1, 2, 3, 3, 0])
    obj.material_slots[1].link = "OBJECT"
    obj.material_slots[1].material = bpy.data.materials.new("gold")
    ops.face_map_from_materials()
    assert maps_of(obj.data) == {"wood": [0, 2, 5], "gold": [1], "Face 3": [3, 4]}


def test_faces_keep_their_maps_unless_replace_is_ticked():
    obj = cube()
    add_map(obj, "top", [5])
    ops.face_map_from_materials()
    assert maps_of(obj.data) == {"top": [5], "Face 0": [0, 1, 2, 3, 4]}
    ops.face_map_from_materials(replace=True)
    assert maps_of(obj.data) == {"top": [], "Face 0": [0, 1, 2, 3, 4, 5]}


def test_an_empty_stands_for_all_its_pieces_and_other_objects_are_left():
    pieces, bystander = [cube(), cube()], cube()
    ops.empty_add()
    for piece in pieces:
        piece.parent = bpy.context.object
    ops.face_map_from_materials()
    assert [list(maps_of(obj.data)) for obj in (*pieces, bystander)] == [["Face 0"], ["Face 0"], []]


def test_a_prims_faces_become_numbered_maps_and_it_stays_live():
    bpy.ops.mesh.prim_add(shape="BOX")
    mesh = bpy.context.object.data
    ops.face_map_from_materials()
    expected = {
        f"Face {n}": [face.index for face in mesh.polygons if face.material_index == n] for n in range(6)
    }
    assert maps_of(mesh) == expected
    before = [vertex.co.copy() for vertex in mesh.vertices]
    mesh.prim.top_shear = (0.25, 0)
    assert [vertex.co for vertex in mesh.vertices] != before
    assert maps_of(mesh) == expected


@pytest.mark.parametrize("naming", ["AUTO", "MATERIAL"])
def test_no_map_is_named_after_a_textures_uuid(naming):
    bpy.ops.import_scene.linkset(filepath="examples/island.oar")
    rock = next(obj for obj in bpy.data.objects if obj.type == "MESH" and obj.name.startswith("Rock"))
    keys = [f"{digit * 8}-2222-3333-4444-555555555555" for digit in "ab"]
    add_materials(own := cube(), [f"{key} bright" for key in keys], [0, 0, 0, 1, 1, 1])
    ops.select_all(action="SELECT")
    ops.face_map_from_materials(naming=naming)
    assert sorted(maps_of(own.data).values()) == [[0, 1, 2], [3, 4, 5]]
    assert not any("-4444-" in name for name in maps_of(own.data))
    assert (list(maps_of(rock.data)) == ["Face 0"]) == (naming == "AUTO")
    assert (list(maps_of(bpy.data.objects["Island water"].data)) == ["Water"]) == (naming == "AUTO")


def test_a_face_goes_to_the_strongest_group_that_holds_all_its_vertices():
    obj = cube()
    add_group(obj, "weak", dict.fromkeys(range(8), 0.6))
    add_group(obj, "top", dict.fromkeys([1, 3, 5, 7], 1.0))
    add_group(obj, "faint", dict.fromkeys(range(8), 0.2))
    add_rig(obj, "bone")
    ops.face_map_from_vertex_groups()
    assert maps_of(obj.data) == {"weak": [0, 1, 2, 3, 4], "top": [5]}


def test_meshes_with_no_faces_get_no_maps():
    bpy.ops.mesh.primitive_circle_add()
    obj = bpy.context.object
    add_group(obj, "some", {0: 1})
    ops.face_map_from_vertex_groups()
    ops.face_map_from_materials()
    assert maps_of(obj.data) == {}


@pytest.mark.parametrize("cells", [3, 130])  # either side of LOOP_LIMIT
def test_weights_are_read_exactly_and_leave_nothing_behind(cells):
    obj = grid(cells)
    random = np.random.default_rng(1)
    weights = random.random((3, len(obj.data.vertices)), np.float32).round(1)
    for name, row in zip(["a", "skipped", "é 2"], weights, strict=True):
        vertex_groups.add_group(obj, name, row)
    obj.shape_key_add()
    assert groups_of(obj)["a"] == {index: value for index, value in enumerate(weights[0].tolist()) if value}
    blocks = set(bpy.data.user_map())
    assert np.array_equal(vertex_groups.read_weights(obj, obj.data, ["é 2", "a"]), weights[[2, 0]])
    assert set(bpy.data.user_map()) == blocks


def test_an_old_file_gets_its_maps_back_by_name():
    bpy.ops.wm.open_mainfile(filepath=str(LEGACY))
    obj = bpy.context.view_layer.objects.active = bpy.data.objects["Legacy"]
    ops.face_map_adopt()
    assert maps_of(obj.data) == LEGACY_MAPS
    assert legacy.candidates(obj.data) == []


def test_adopting_a_whole_file_takes_old_meshes_even_from_a_library():
    with bpy.data.libraries.load(str(LEGACY), link=True) as (_, wanted):
        wanted.objects = ["Legacy"]
    new = cube().data
    new.attributes.new("for nodes", "BOOLEAN", "FACE")
    assert sorted(legacy.adopt_file()) == sorted(LEGACY_MAPS)
    assert maps_of(wanted.objects[0].data) == LEGACY_MAPS
    assert "for nodes" in new.attributes


def test_an_attribute_that_overlaps_a_map_is_left_as_it_is():
    obj = cube()
    add_map(obj, "top", [5])
    obj.data.attributes.new("mask", "BOOLEAN", "FACE").data.foreach_set("value", [True] * 6)
    ops.face_map_adopt()
    assert maps_of(obj.data) == {"top": [5]}
    assert legacy.candidates(obj.data) == ["mask"]
