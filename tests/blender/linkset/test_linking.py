"""Link, Unlink, Make Root and Duplicate Linkset, judged by what Blender draws and what the files hold."""

import random

import bpy
import numpy as np
import pytest

from sculpt_addon.blender.features.linkset.weights import count_and_impact
from tests import lossless
from tests.blender.linkset.test_export import select
from tests.blender.linkset.test_lossless import CONTENTS, REGION
from tests.blender.looks import assert_comes_back, exported, look
from tests.blender.prims import add, reload
from tests.linkset_files import group, members_of, oar, part, stored_groups, tar

OBJECT = bpy.ops.object


def prims(*names):
    made = []
    for number, name in enumerate(names):
        made.append(obj := add(size=(0.3, 0.5 + number / 4, 0.7), rotation=(number / 3, 0.2, -number)))
        obj.name, obj.location = name, (number, number**2 / 2, 1)
    return made


def linked(*objects):
    select(*objects)
    OBJECT.linkset_link()
    return bpy.context.object


def links():
    return sorted([each.name for each in linkset.parts] for linkset in exported().linksets)


def assert_unmoved(before):
    assert np.allclose(np.sort(look(), axis=0), np.sort(before, axis=0), atol=1e-4)


def test_shift_d_after_linking_copies_the_prims():
    linked(*prims("Roof", "Wall", "Floor"))
    OBJECT.duplicate()
    assert links() == [["Floor", "Roof", "Wall"]] * 2
    assert bpy.context.object.name == "Floor linkset.001"


def test_a_linkset_keeps_its_empty_when_more_is_linked_to_it():
    roof, floor, door = prims("Roof", "Floor", "Door")
    hut = linked(roof, floor)
    hut.name, hut.scale = "Hut", (2, 2, 2)
    before = look()
    assert linked(door, hut) == hut
    assert links() == [["Hut", "Roof", "Door"]]
    assert_unmoved(before)


def test_the_empty_joins_the_roots_collection_and_bone():
    OBJECT.armature_add(location=(1, 2, 3), rotation=(1, 0, 0))
    rig, (blade, hilt) = bpy.context.object, prims("Blade", "Hilt")
    hilt.parent, hilt.parent_type, hilt.parent_bone = rig, "BONE", "Bone"
    bpy.context.scene.collection.children.link(props := bpy.data.collections.new("Props"))
    bpy.context.collection.objects.unlink(hilt)
    props.objects.link(hilt)
    before = look()
    sword = linked(blade, hilt)
    assert (sword.parent, sword.parent_bone, sword.users_collection) == (rig, "Bone", (props,))
    assert_unmoved(before)


def test_keyframes_survive_linking_and_stop_unlinking():
    door, wall = prims("Door", "Wall")
    door.keyframe_insert("location", frame=1)
    before = look()
    linked(door, wall)
    bpy.context.scene.frame_set(2)
    assert_unmoved(before)
    with pytest.raises(RuntimeError, match="Door: keyframes or constraints"):
        OBJECT.linkset_unlink()
    assert links() == [["Wall", "Door"]]


@pytest.mark.parametrize(
    ("chosen", "result", "empties"),
    [
        (["A linkset"], [["A"], ["B"], ["C"], ["D"]], []),
        (["C"], [["A", "B", "D"], ["C"]], ["A linkset"]),
        (["A"], [["A"], ["B", "C", "D"]], ["B linkset"]),
        (["A", "B", "D"], [["A"], ["B"], ["C"], ["D"]], []),
    ],
)
def test_unlink(chosen, result, empties):
    linked(*prims("B", "C", "D", "A")).rotation_euler.x = 1
    before = look()
    select(*(bpy.data.objects[name] for name in chosen))
    OBJECT.linkset_unlink()
    assert links() == result
    assert [obj.name for obj in bpy.data.objects if obj.type == "EMPTY"] == empties
    assert_unmoved(before)


def test_unlinking_the_top_of_a_chain_of_parents_keeps_the_rest_linked():
    a, b, c = prims("A", "B", "C")
    for child, parent in (c, b), (b, a):
        select(child, parent)
        OBJECT.parent_set()
    before = look()
    select(a)
    OBJECT.linkset_unlink()
    assert links() == [["A"], ["B", "C"]]
    assert_unmoved(before)
    with pytest.raises(RuntimeError, match="No selected prim is linked"):
        OBJECT.linkset_unlink()


def test_make_root_brings_the_empty_to_the_root(save):
    b, c, a = prims("B", "C", "A")
    empty = linked(b, c, a)
    before = look()
    select(c)
    OBJECT.linkset_make_root()
    assert_unmoved(before)
    assert [each.findtext("Name") for each in stored_groups(save(use_selection=False))[0]] == ["C", "A", "B"]
    assert (empty.name, c.location[:]) == ("C linkset", pytest.approx((0, 0, 0), abs=1e-5))


@pytest.mark.parametrize("is_linked", [False, True])
def test_duplicate_takes_hidden_prims_and_points_at_the_copies(is_linked):
    b, c, a = prims("B", "C", "A")
    linked(b, c, a)
    b.hide_set(True)
    c.hide_viewport = True
    a.modifiers.new("Mirror", "MIRROR").mirror_object = b
    select(a)
    OBJECT.linkset_duplicate(linked=is_linked)
    a2, b2, c2 = (bpy.data.objects[f"{name}.001"] for name in "ABC")
    assert links() == [["A", "B", "C", "A"]] * 2
    assert set(bpy.context.selected_objects) == {a2, a2.parent} and bpy.context.object == a2.parent
    assert (b2.hide_get(), c2.hide_viewport, a2.modifiers[0].mirror_object) == (True, True, b2)
    assert (a2.data == a.data) == is_linked


def test_a_duplicated_loop_is_live_and_apart():
    OBJECT.prim_skirt_add(count=6)
    first = bpy.context.object
    select(first.children[0])
    OBJECT.linkset_duplicate()
    second = bpy.context.object
    second.prim_loop.count = 8
    second.children[0].data.prim.hollow = 0.5
    hollows = [[round(piece.data.prim.hollow, 2) for piece in loop.children] for loop in (first, second)]
    assert hollows == [[0] * 6, [0.5] * 8]


def test_linking_a_loop_releases_its_pieces():
    OBJECT.prim_necklace_add(count=6, use_pendant=False)
    loop, clasp = bpy.context.object, add()
    empty = linked(loop, clasp)
    assert len({piece.data for piece in empty.children}) == len(bpy.data.objects) - 1 == 7


def test_a_librarys_prims_are_refused_but_can_be_duplicated(tmp_path):
    linked(*prims("B", "A"))
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "kit.blend"), copy=True)
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "kit.blend"), link=True) as (theirs, ours):
        ours.objects = theirs.objects
    for obj in ours.objects:
        bpy.context.collection.objects.link(obj)
    select(bpy.data.objects["B"])
    for tool in OBJECT.linkset_unlink, OBJECT.linkset_make_root:
        with pytest.raises(RuntimeError, match="linked from another file"):
            tool()
    OBJECT.linkset_duplicate()
    OBJECT.linkset_unlink()
    assert links() == [["A"], ["A", "B"], ["B"]]


@pytest.mark.parametrize(
    ("names", "empty"),
    [
        (["Hut", "Door"], "Hut"),
        (["Primitive", "Object", "Door"], "Door linkset"),
        (["Object"] * 2, "Linkset"),
    ],
)
def test_an_imported_empty_has_a_sensible_name_that_stays_out_of_the_file(load, save, names, empty):
    load(oar(group(*(part(name, number) for number, name in enumerate(names, 1)))))
    assert bpy.context.object.name == empty
    assert [each.findtext("Name") for each in stored_groups(save())[0]] == names


@pytest.mark.parametrize("seed", range(8))
def test_no_run_of_tools_moves_a_prim_or_loses_what_it_held(load, save, tmp_path, seed):
    dice = random.Random(seed)
    load(tar(REGION), land=False)
    before = look()
    for _ in range(6):
        select(*dice.sample(bpy.context.selectable_objects, dice.randint(1, 3)))
        tool = dice.choice([OBJECT.linkset_link, OBJECT.linkset_unlink, OBJECT.linkset_make_root])
        if tool.poll() and (tool == OBJECT.linkset_link or bpy.context.object.parent):
            tool()
    reload(tmp_path)
    after = save(use_selection=False)
    placing = ("GroupPosition", "OffsetPosition", "RotationOffset", "LinkNum", "ParentID", "LocalId")
    changed = set().union(*lossless.changes(tmp_path / "build.oar", after).values())
    assert {field for field in changed if not (field.startswith(placing) or field.endswith("Mask"))} == set()
    assert CONTENTS.keys() <= members_of(after).keys()
    assert any(b"<SavedScriptState" in data for data in members_of(after).values())
    assert_comes_back(before, tmp_path, slack=2e-3)


@pytest.mark.parametrize("tool", ["unlink", "make_root", "link"])
def test_a_wheel_spins_on_about_the_same_axis(tool):
    wheel, axle, cart = prims("Wheel", "Axle", "Cart")
    linked(wheel, axle)
    wheel.linkset.spin.velocity, wheel.linkset.spin.enabled = (1, 2, 0.5), True
    bpy.context.scene.frame_set(40)
    before = np.array(wheel.matrix_world)
    select(*[wheel, cart][: 1 + (tool == "link")])
    getattr(OBJECT, f"linkset_{tool}")()
    bpy.context.scene.frame_set(40)
    assert np.allclose(wheel.matrix_world, before, atol=1e-4)


def test_a_duplicate_has_a_light_of_its_own():
    lamp, post = prims("Lamp", "Post")
    lamp.linkset.light.enabled = True
    linked(lamp, post)
    OBJECT.linkset_duplicate()
    OBJECT.duplicate()
    bpy.context.view_layer.update()
    lights = [obj.parent.name for obj in bpy.context.scene.objects if obj.type == "LIGHT"]
    assert sorted(lights) == ["Lamp", "Lamp.001", "Lamp.002"]


def test_the_count_and_land_impact_are_those_of_the_export():
    rail, post = prims("Rail", "Post")
    rail.modifiers.new("Array", "ARRAY").count = 8
    empty = linked(rail, post)
    empty.prim_attachment.invisible_root = True
    count, impact = count_and_impact(bpy.context, empty)
    assert count == impact.total == exported().prim_count == 10
    rail.linkset.physics_shape = "CONVEX"  # which brings in the half a prim of meshes
    assert count_and_impact(bpy.context, empty)[1].total == 5


def test_an_ordinary_mesh_is_linked_counted_and_unlinked(save):
    (base,) = prims("Base")
    bpy.ops.mesh.primitive_cone_add(location=(0, 0, 3), vertices=5)
    cone = bpy.context.object
    empty = linked(base, cone)
    assert [each.findtext("Name") for each in stored_groups(save())[0]] == ["Cone", "Base"]
    assert count_and_impact(bpy.context, empty)[0] == 2
    OBJECT.linkset_unlink()
    assert (cone.parent, cone.location[:]) == (None, pytest.approx((0, 0, 3)))
