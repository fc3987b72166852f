import math

import bpy
import numpy as np
import pytest

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.faces.store import faces_of
from sculpt_addon.blender.model.prim import new_prim_mesh, set_volume
from sculpt_addon.blender.model.volumes import volume_of
from sculpt_addon.errors import ShapeError
from sculpt_addon.geometry.prim.face_settings import FaceSettings
from sculpt_addon.geometry.prim.volume import Volume
from tests.blender.prims import activate, add, positions, reload, set_face, slot_names


def test_duplicates_part_and_linked_duplicates_follow():
    first = add()
    bpy.ops.object.duplicate(linked=True)
    linked = bpy.context.object
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    first.data.prim.hollow = 0.5
    assert [len(obj.material_slots) for obj in (first, linked, copy)] == [7, 7, 6]
    assert slot_names(copy)[5] == "5 Bottom"
    copy.data.prim.shape = "SPHERE"
    assert (first.data.prim.shape, slot_names(copy)) == ("BOX", ["0 Outside"])


def test_a_prim_is_live_after_reloading(tmp_path):
    add("TORUS", hollow=0.3, twist=(0, math.pi), lod="LOW")
    set_face(1, color=(1, 0, 0), repeats=(2, 3))
    reload(tmp_path)
    obj = bpy.data.objects["Torus"]
    obj.data.prim.hollow = 0.6
    assert np.array_equal(positions(obj), positions(add("TORUS", hollow=0.6, twist=(0, math.pi), lod="LOW")))
    assert faces_of(obj.data)[1] == FaceSettings(color=(1, 0, 0), repeats=(2, 3))


def test_a_value_held_back_by_a_limit_returns():
    prim = add("TORUS").data.prim
    prim.revolutions = 3
    assert prim.skew == pytest.approx(0.75)
    prim.revolutions = 1
    assert prim.skew == 0


def test_a_slider_step_makes_no_materials():
    prim = add("TORUS", hollow=0.4, twist=(0, math.pi), path_cut=(0.1, 0.9)).data.prim
    before = {material.session_uid for material in bpy.data.materials}
    for step in range(1, 9):
        prim.hollow, prim.twist, prim.path_cut = step / 10, (0, step / 2), (step / 20, 0.9)
    assert {material.session_uid for material in bpy.data.materials} == before


def move_a_vertex(obj):
    obj.data.vertices[0].co.x += 0.1


def move_a_uv(obj):
    obj.data.uv_layers[0].uv[0].vector.x += 0.1


def mark_a_seam(obj):
    obj.data.edges[0].use_seam = True


def mark_an_edge_sharp(obj):
    next(edge for edge in obj.data.edges if not edge.use_edge_sharp).use_edge_sharp = True


def shade_one_face_flat(obj):
    obj.data.polygons[0].use_smooth = False


def add_a_group(obj):
    obj.vertex_groups.new().add([0], 1, "REPLACE")


def add_a_shape_key(obj):
    obj.shape_key_add()


def add_a_uv_map(obj):
    obj.data.uv_layers.new()


def add_an_attribute(obj):
    obj.data.attributes.new("mine", "BOOLEAN", "FACE")


def add_custom_normals(obj):
    obj.data.normals_split_custom_set([(0, 0.6, 0.8)] * len(obj.data.loops))


def apply_the_scale(obj):
    bpy.ops.object.transform_apply()


def join_another(obj):
    other = add("SPHERE")
    activate(obj)
    other.select_set(True)
    bpy.ops.object.join()


def separate_a_part(obj):
    for item in (*obj.data.vertices, *obj.data.edges, *obj.data.polygons):
        item.select = False
    obj.data.polygons[0].select = True
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.separate()
    bpy.ops.object.mode_set(mode="OBJECT")


@pytest.mark.parametrize(
    "edit",
    [
        *(move_a_vertex, move_a_uv, mark_a_seam, mark_an_edge_sharp, shade_one_face_flat, add_a_group),
        *(add_a_shape_key, add_a_uv_map, add_an_attribute, add_custom_normals, apply_the_scale),
        *(join_another, separate_a_part),
    ],
)
def test_hand_work_stops_a_rebuild_until_it_is_discarded(edit, capfd):
    obj = add()
    edit(obj)
    before = positions(obj)
    obj.data.prim.hollow = 0.5
    assert np.array_equal(positions(obj), before)
    assert obj.data.prim_live.stopped[4:] in capfd.readouterr().err
    with pytest.raises(ShapeError, match="Discard Edits"):
        set_volume(obj.data, Volume(hollow=0.2))
    bpy.ops.object.prim_discard_edits()
    wanted = add(hollow=0.5)
    assert not obj.data.prim_live.stopped
    assert np.array_equal(positions(obj), positions(wanted))
    assert slot_names(obj) == slot_names(wanted)


def test_groups_and_flat_shading_outlast_a_rebuild():
    obj = add(hollow=0.3)
    bpy.ops.object.shade_flat()
    obj.data.prim.path_cut = 0.2, 0.8
    assert len(obj.material_slots) == 9
    assert not any(face.use_smooth for face in obj.data.polygons)
    add_a_group(obj)
    obj.data.prim.top_shear = 0.5, 0
    assert positions(obj)[:, 0].max() == pytest.approx(1)
    assert obj.vertex_groups[0].weight(0) == 1


@pytest.mark.parametrize("shape", ["BOX", "SPHERE"])
def test_a_change_in_edit_mode_waits_for_its_end(shape):
    obj = add(shape)
    set_face(repeats=(2, 2))
    bpy.ops.object.mode_set(mode="EDIT")
    obj.data.prim.hollow = 0.5
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.context.view_layer.update()
    assert np.array_equal(positions(obj), positions(add(shape, hollow=0.5)))


def test_convert_to_mesh_keeps_the_look():
    obj = add()
    move_a_vertex(obj)
    before = positions(obj)
    bpy.ops.object.prim_convert()
    obj.data.prim.hollow = 0.5
    assert not obj.data.prim.is_prim
    assert np.array_equal(positions(obj), before)
    assert not bpy.ops.object.prim_discard_edits.poll()
    set_face(0, color=(1, 0, 0))
    assert slot_names(obj)[0] == "0 Top, #FF0000"


def test_hidden_values_outlast_a_slider():
    odd = Volume(profile_curve=5, path_curve=32, shear_x=0.3, scale_y=0.6, hollow=0.99)
    obj = bpy.data.objects.new("Odd", new_prim_mesh("Odd", odd))
    assert volume_of(obj.data) == odd
    obj.data.prim.dimple = 0.25, 1
    assert volume_of(obj.data) == odd._replace(profile_begin=0.25)


def test_size_is_that_of_the_linked_duplicate_it_is_set_through():
    first = add(size=(1, 1, 1))
    bpy.ops.object.duplicate(linked=True)
    second = bpy.context.object
    second.data.prim.size = 2, 3, 4
    assert (first.scale[:], second.scale[:]) == ((1, 1, 1), (2, 3, 4))


@pytest.mark.parametrize("link", [False, True])
def test_prims_from_another_file(tmp_path, link):
    path = str(tmp_path / "library.blend")
    add()
    set_face(5, color=(0, 0, 1))
    bpy.data.libraries.write(path, {bpy.context.object})
    with bpy.data.libraries.load(path, link=link) as (_, loaded):
        loaded.objects = ["Box"]
    (obj,) = loaded.objects
    bpy.context.collection.objects.link(obj)
    activate(obj)
    obj.data.prim.hollow = 0.5
    assert bpy.ops.object.prim_face_set.poll() != link
    assert slot_names(obj)[-1] == ("5 Bottom, #0000FF" if link else "6 Bottom, #0000FF")
    assert meshes.read_surface(obj.data).face_numbers.max() == (5 if link else 6)
    assert not any(material.library for material in add().data.materials)
