"""Pieces are made from their pattern, and keep what is their own."""

import bpy
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.part.objects import read_part
from tests.blender.loop.test_loop import add, orphans, pieces
from tests.blender.prims import activate, set_face


def looks(objects):
    bpy.context.view_layer.update()
    surfaces = [meshes.read_surface(obj.data) for obj in objects]
    return [
        (
            read_part(obj)._replace(name=""),
            surface.positions.tolist(),
            surface.uvs.tolist(),
            obj.modifiers.keys(),
        )
        for obj, surface in zip(objects, surfaces, strict=True)
    ]


def duplicate(loop, *more):
    activate(loop)
    for obj in (*loop.children, *more):
        obj.select_set(True)
    bpy.ops.object.duplicate()
    return bpy.context.object


@pytest.mark.parametrize("fit", [False, True])
def test_a_modifier_on_the_source_leaves_pieces_their_own_things(panel, fit):
    loop = add(count=5, radii=(0.2, 0.3), flare=0.3, fit=fit)
    before = pieces(loop)
    charm = bpy.data.objects.new("Charm", None)
    bpy.context.collection.objects.link(charm)
    charm.parent, before[1].linkset.description = before[1], "Pocket"
    before[1].keyframe_insert("hide_render")
    before[1].modifiers.new("Own", "TRIANGULATE")
    bevel = panel.modifiers.new("Bevel", "BEVEL")
    bevel.width = 0.25
    panel.modifiers.new("Array", "ARRAY").relative_offset_displace = 0, 0, 2
    assert pieces(loop) == before
    assert {(it.modifiers[0].width, it.modifiers[1].relative_offset_displace[2]) for it in before} == {
        (0.25, 2)
    }
    panel.modifiers.remove(bevel)
    assert [it.modifiers.keys() for it in pieces(loop)[:2]] == [["Array"], ["Array", "Own"]]
    assert (charm.parent, before[1].linkset.description) == (before[1], "Pocket") and before[1].animation_data
    loop.prim_loop.count = 7
    assert [bool(it.animation_data or it.linkset.description) for it in pieces(loop)].count(True) == 1


def test_geometry_nodes_and_object_materials_follow_the_source(panel):
    loop = add(count=3)
    tree = bpy.data.node_groups.new("Lift", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    key = tree.interface.new_socket("Level", socket_type="NodeSocketInt").identifier
    start, divide, end = map(
        tree.nodes.new, ("NodeGroupInput", "GeometryNodeSubdivideMesh", "NodeGroupOutput")
    )
    for link in (start.outputs[0], divide.inputs[0]), (start.outputs[1], divide.inputs[1]):
        tree.links.new(*link)
    tree.links.new(divide.outputs[0], end.inputs[0])
    modifier = panel.modifiers.new("Nodes", "NODES")
    modifier.node_group = tree
    if hasattr(modifier, "properties"):
        getattr(modifier.properties.inputs, key).value = 2
    else:
        modifier[key] = 2
    panel.material_slots[1].link = "OBJECT"
    panel.material_slots[1].material = bpy.data.materials.new("Plaque")
    for piece in pieces(loop):
        shown = piece.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        assert (len(shown.polygons), piece.material_slots[1].name) == (54 * 16, "Plaque")


@pytest.mark.parametrize("kind", ["plain", "fitted", "ready", "with its source"])
@pytest.mark.parametrize("edit_the_copy", [True, False])
def test_a_duplicate_and_its_original_are_edited_apart(panel, kind, edit_the_copy):
    loop = add("prim_skirt_add", count=5) if kind == "ready" else add(count=5, flare=0.2, fit=kind != "plain")
    copy = duplicate(loop, *[panel] * (kind == "with its source"))
    edited, other = (copy, [*pieces(loop), panel]) if edit_the_copy else (loop, pieces(copy))
    before = looks(other)
    activate(piece := pieces(edited)[1])
    piece.data.prim.hollow = 0.5
    set_face(2, color=(1, 0, 0))
    piece.linkset.flexi.enabled = True
    piece.scale.z = 0.9
    assert {
        (it.data.prim.hollow, it.linkset.flexi.enabled, round(it.scale.z, 5)) for it in pieces(edited)
    } == {(0.5, True, 0.9)}
    for each in loop, copy:
        each.prim_loop.flare = each.prim_loop.flare
    assert looks(other) == before


@pytest.mark.parametrize("edited", ["source", "piece"])
def test_flexible_set_by_a_script_reaches_every_panel_at_once(panel, edited):
    loop = add(count=24, fit=True)
    flexi = (panel if edited == "source" else loop.children[3]).linkset.flexi
    flexi.softness = 1
    flexi.enabled = True
    flexi.force = 0, 0, -1
    family = [panel, *loop.children]
    assert {
        (it.linkset.flexi.enabled, it.linkset.flexi.softness, it.linkset.flexi.force.z) for it in family
    } == {(True, 1, -1)}
    loop.prim_loop.flare = 0.4
    assert {read_part(it).volume.path_curve for it in family} == {128}
    flexi.enabled = False
    assert {(read_part(it).flexi, read_part(it).volume.path_curve) for it in family} == {(None, 16)}


def test_two_loops_of_one_source_both_follow_it(panel):
    first = add(count=3, fit=True)
    activate(panel)
    second = add(count=4)
    pieces(first)[0].scale.z = 0.7
    first.children[0].data.prim.hollow = 0.5
    first.children[0].linkset.flexi.enabled = True
    assert {
        (round(it.scale.z, 5), it.data.prim.hollow, it.linkset.flexi.enabled) for it in pieces(second)
    } == {(0.7, 0.5, True)}


def test_a_change_of_kinds_keeps_the_pieces_and_gives_each_its_kinds_modifiers(panel):
    panel.modifiers.new("Bevel", "BEVEL")
    loop = add(count=4)
    before = pieces(loop)
    bpy.ops.object.prim_loop_piece_add()
    bpy.ops.mesh.sculpt_add()
    loop.prim_loop.patterns[1].source = sculpt = bpy.context.object
    assert [(it.data, len(it.modifiers)) for it in pieces(loop)] == [(panel.data, 1), (sculpt.data, 0)] * 2
    bpy.data.objects.remove(panel)
    activate(loop)
    bpy.ops.object.prim_loop_piece_remove(index=1)
    assert pieces(loop) == before and [it.modifiers.keys() for it in before] == [["Bevel"]] * 4


STEPS = {
    "count": st.integers(5, 9),
    "flare": st.sampled_from([0, 0.2, 0.7]),
    "poof": st.sampled_from([0, 0.5]),
    "fit": st.booleans(),
    "picture": st.booleans(),
    "hollow": st.sampled_from([0, 0.5]),
    "color": st.sampled_from([(1, 0, 0), (0, 0, 1)]),
}


@settings(max_examples=15, phases=[Phase.generate])
@given(st.lists(st.one_of(*(st.tuples(st.just(name), values) for name, values in STEPS.items())), max_size=8))
def test_any_history_gives_the_loop_that_its_settings_give_afresh(steps):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    image = bpy.data.images.new("Print", 8, 8)

    def play(steps):
        loop = add("prim_skirt_add", count=6, fit=False)
        for name, value in steps:
            piece = pieces(loop)[-1]
            if name in ("hollow", "color"):
                setattr(piece.data.prim if name == "hollow" else piece.data.prim_faces, name, value)
            else:
                setattr(loop.prim_loop, name, (image if value else None) if name == "picture" else value)
        assert not loop.prim_loop.problem and not orphans()
        return pieces(loop)

    last = dict(steps)
    afresh = play(sorted(last.items(), key=lambda step: step[0] not in ("hollow", "color")))
    for piece, twin in zip(play(steps), afresh, strict=True):
        ours, theirs = meshes.read_surface(piece.data), meshes.read_surface(twin.data)
        np.testing.assert_allclose(piece.matrix_world, twin.matrix_world, atol=1e-6)
        np.testing.assert_allclose(ours.positions, theirs.positions, atol=1e-6)
        np.testing.assert_allclose(ours.uvs, theirs.uvs, atol=1e-4)
        assert [slot.name for slot in piece.material_slots] == [slot.name for slot in twin.material_slots]


def test_a_picture_that_is_taken_off_is_let_go(picture):
    loop = add("prim_skirt_add", count=5, picture=picture)
    image = loop.prim_loop.picture
    for flare in 0.4, 0.5:
        loop.prim_loop.flare = flare
    loop.prim_loop.picture = None
    assert image.users == 0
