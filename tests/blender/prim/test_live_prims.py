import math

import bpy
import numpy as np
import pytest

from sculpt_addon.blender import meshes
from sculpt_addon.blender.face_maps.names import map_names
from sculpt_addon.blender.faces.materials import Palette
from sculpt_addon.blender.faces.settings import faces_of
from sculpt_addon.blender.live import sharing
from sculpt_addon.blender.prim.build import new_prim_mesh, set_volume, volume_of
from sculpt_addon.errors import ShapeError
from sculpt_addon.geometry.prim.face_settings import FaceSettings
from sculpt_addon.geometry.prim.volume import Volume
from tests.blender.prims import activate, add, corners_of, positions, reload, set_face, slot_names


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
        set_volume(obj, Volume(hollow=0.2))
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


def imported(count=3, volume=Volume(), faces=()):  # noqa: B008
    mesh = new_prim_mesh("Shared", volume, faces, palette=Palette())
    objects = [bpy.data.objects.new(f"Part {number}", mesh) for number in range(count)]
    for obj in objects:
        bpy.context.collection.objects.link(obj)
    sharing.mark_imported(objects)
    return objects


def hollows(objects):
    return [round(obj.data.prim.hollow, 3) for obj in objects]


def test_hidden_values_outlast_a_slider():
    odd = Volume(profile_curve=5, path_curve=32, shear_x=0.3, scale_y=0.6, hollow=0.99)
    (obj,) = imported(1, odd)
    assert volume_of(obj.data) == odd
    obj.data.prim.dimple = 0.25, 1
    assert volume_of(obj.data) == odd._replace(profile_begin=0.25)


def test_a_script_edits_only_the_imported_prim_that_it_names():
    parts = imported(6)
    activate(parts[5])
    obj = parts[0]
    obj.data.prim.hollow = 0.1
    parts[1].data.prim.hollow = 0.2
    bpy.data.objects["Part 2"].data.prim.hollow = 0.3
    bpy.context.object.data.prim.hollow = 0.6
    assert hollows(parts) == [0.1, 0.2, 0.3, 0, 0, 0.6]
    assert parts[3].data == parts[4].data
    assert [len(part.material_slots) for part in parts] == [7, 7, 7, 6, 6, 7]


HELPERS = """
import bpy, types
def change(prim, **values):
    for name, value in values.items():
        setattr(prim, name, value)
def settings(obj):
    return obj.data.prim
def second():
    return parts[1]
first, wanted, last = parts
"""


@pytest.mark.parametrize("active", [None, 2])
@pytest.mark.parametrize(
    "script",
    [
        "prim = wanted.data.prim\nother = last.data.prim\nprim.hollow = 0.5",
        "mesh = parts[1].data\nprim = mesh.prim\nprim.hollow = last.data.prim.hollow + 0.5",
        "change(wanted.data.prim, hollow=0.5)",
        "settings(wanted).hollow = 0.5",
        "wanted.data.prim.hollow += 0.5",
        "setattr(\n    wanted.data.prim,\n    'hollow', 0.5)",
        "for n in [0]:\n    bpy.data.objects[f'Part {n + 1:d}'].data.prim.hollow = 0.5",
        "bpy.data.objects.get('Part 1').data.prim.hollow = 0.5",
        "[change(part.data.prim, hollow=0.5) for part in parts[1:2]]",
        "job = types.SimpleNamespace(part=wanted)\njob.part.data.prim.hollow = 0.5",
        "def edit(obj):\n    prim = obj.data.prim\n    (lambda: change(prim, hollow=0.5))()\nedit(wanted)",
    ],
)
def test_a_script_is_traced_back_to_the_imported_prim_that_it_means(script, active):
    parts = imported()
    if active:
        activate(parts[active])
    exec(HELPERS + script, {"parts": parts})
    assert hollows(parts) == [0, 0.5, 0]


@pytest.mark.parametrize("target", ["second()", "parts[len(parts) - 2]", "(wanted or last)"])
def test_the_active_prim_does_not_stand_in_for_one_that_cannot_be_traced(target):
    parts = imported()
    activate(parts[2])
    exec(f"{HELPERS}{target}.data.prim.hollow = 0.5", {"parts": parts})
    assert hollows(parts) in ([0, 0, 0], [0, 0.5, 0])


def test_size_is_that_of_the_linked_duplicate_it_is_set_through():
    first = add(size=(1, 1, 1))
    bpy.ops.object.duplicate(linked=True)
    second = bpy.context.object
    second.data.prim.size = 2, 3, 4
    assert (first.scale[:], second.scale[:]) == ((1, 1, 1), (2, 3, 4))


def test_face_maps_and_painting_part_imported_prims():
    parts = imported(6)
    activate(parts[0])
    bpy.ops.object.face_map_add(name="mine")
    activate(parts[1])
    parts[2].select_set(True)
    bpy.ops.object.face_map_from_materials()
    assert [len(map_names(part.data)) for part in parts] == [1, 6, 6, 0, 0, 0]
    assert parts[1].data == parts[2].data
    activate(parts[3])
    bpy.ops.object.mode_set(mode="WEIGHT_PAINT")
    bpy.context.view_layer.update()
    bpy.ops.object.mode_set(mode="OBJECT")
    assert parts[3].data != parts[4].data == parts[5].data


def test_an_edit_that_could_mean_any_of_them_is_refused(capfd):
    parts = imported()
    bpy.data.meshes["Shared"].prim.hollow = 0.5
    assert hollows(parts) == [0, 0, 0]
    assert "Name the one to change" in capfd.readouterr().err


def test_a_linked_duplicate_of_an_imported_prim_follows_it():
    parts = imported()
    activate(parts[0])
    bpy.ops.object.duplicate(linked=True)
    parts.append(bpy.context.object)
    set_face(0, color=(1, 0, 0))
    bpy.context.object.data.prim.hollow = 0.5
    assert hollows(parts) == [0.5, 0, 0, 0.5]
    assert [part.material_slots[0].name for part in parts] == ["#FF0000", "Blank", "Blank", "#FF0000"]


def test_edit_mode_and_scaling_part_imported_prims():
    parts = imported(faces=[FaceSettings(mapping="PLANAR")])
    activate(parts[0])
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.subdivide()
    bpy.ops.object.mode_set(mode="OBJECT")
    assert [len(part.data.polygons) for part in parts] == [216, 54, 54]
    parts[1].scale = 3, 3, 3
    bpy.context.view_layer.update()
    assert [np.ptp(corners_of(part, 0)[:, 3]) for part in parts[1:]] == pytest.approx([6, 2])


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
