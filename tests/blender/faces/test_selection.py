"""The Prim and Faces panels' views of the selection, and the tools that work across prims."""

import bpy
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mathutils import Euler, Matrix

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.faces.slots import own_materials
from sculpt_addon.blender.model.faces.store import faces_of
from sculpt_addon.blender.model.selected import pick_faces
from tests.blender.appearance.stage import box, picture, reopen, section
from tests.blender.appearance.test_drawing import GREEN, RED, near, seeded

WHITE, BLUE = (1, 1, 1), (0, 0, 1)


def prim(**shape):
    bpy.ops.mesh.prim_add(**shape)
    return bpy.context.object


def select(*objects):
    """The first is active."""
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]
    return bpy.context.scene.selected_prims, bpy.context.scene.selected_faces


def blue(obj):
    return [number for number, face in enumerate(faces_of(obj.data)) if face.color == BLUE]


def test_a_slider_changes_every_selected_prim_that_has_it_and_only_the_part_that_moved():
    first, second, torus, other = prim(taper=(0, 0.5)), prim(shape="PRISM"), prim(shape="TORUS"), prim()
    second.scale = -1, 2, 3
    shapes, _ = select(first, second, torus)
    shapes.hollow, shapes.taper[0], shapes.slice, shapes.size[0], shapes.lod = 0.5, 0.25, (0.5, 1), 4, "LOW"
    assert [obj.data.prim.hollow for obj in (first, second, torus, other)] == [0.5, 0.5, 0.5, 0]
    assert [obj.data.prim.taper[:] for obj in (first, second)] == [(0.25, 0.5), (0.25, 0)]
    assert (torus.data.prim.path_cut[:], torus.data.prim.lod, second.scale[:]) == ((0, 1), "LOW", (-4, 2, 3))
    assert len(second.data.materials) == 6 and meshes.read_positions(second.data)[:, 2].min() == 0
    bpy.ops.object.prim_match(group="selected_prims", name="taper")
    assert second.data.prim.taper[:] == (0.25, 0.5)


def test_what_cannot_be_changed_is_left_and_the_rest_change(tmp_path):
    prim().name = "Theirs"
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.wm.link(directory=str(tmp_path / "library.blend/Object"), filename="Theirs")
    parent, child, edited = prim(size=(2, 2, 2)), prim(), prim()
    child.parent, edited.data.vertices[0].co.x = parent, 5
    shapes, faces = select(child, parent, edited, linked := bpy.data.objects["Theirs"])
    shapes.hollow, shapes.size, faces.color = 0.5, (3, 3, 3), BLUE
    assert [len(blue(obj)) for obj in (child, parent, edited, linked)] == [7, 7, 6, 0]
    assert edited.data.vertices[0].co.x == 5 and edited.data.prim_live.stopped
    assert (child.prim_size[:], linked.prim_size[:]) == ((3, 3, 3), (0.5, 0.5, 0.5))


def test_the_chosen_face_holds_for_them_all(tmp_path):
    plain, hollow, ball = prim(), prim(hollow=0.5), prim(shape="SPHERE")
    hollow.data.prim_faces.face = "2"
    _, faces = select(plain, hollow, ball)
    faces.face = "5"
    reopen(tmp_path)
    (plain, hollow, ball), faces = bpy.data.objects, bpy.context.scene.selected_faces
    faces.color = BLUE
    assert [blue(obj) for obj in (plain, hollow, ball)] == [[5], [6], []]  # the bottom of each
    faces.face, faces.color = "ALL_SIDES", BLUE
    assert [len(blue(obj)) for obj in (plain, hollow, ball)] == [6, 7, 1]


def test_a_drag_makes_no_materials_and_leaves_other_prims_alone():
    first, second, other = prim(), prim(), prim()
    _, faces = select(first, second)
    faces.color = 1, 0, 0
    count = len(bpy.data.materials)
    faces.color = BLUE
    assert len(bpy.data.materials) == count and first.data.materials[:] == second.data.materials[:]
    assert [obj.data.materials[0].diffuse_color[:3] for obj in (first, other)] == [BLUE, WHITE]
    assert not any(own_materials(obj.data) for obj in (first, second, other))


def test_clicked_faces_hold_until_another_prim_is_selected():
    first, second, third = prim(), prim(), prim()
    _, faces = select(first, second)
    pick_faces(bpy.context, {first: [1, 5], second: [2]})
    first.data.prim.hollow, faces.color = 0.5, BLUE
    assert (faces.face, blue(first), blue(second)) == ("PICKED", [1, 6], [2])
    third.select_set(True)
    assert faces.face == "ALL_SIDES"


def test_operators_act_on_the_active_prim_unless_asked():
    first, second, ball = prim(), prim(), prim(shape="SPHERE")
    _, faces = select(first, second, ball)
    faces.face = "3"
    bpy.ops.object.prim_face_set(face=1, color=BLUE)
    bpy.ops.object.prim_face_set(face=2, color=BLUE, use_selection=True)
    bpy.ops.object.prim_face_set(color=BLUE, use_selection=True)
    assert [blue(obj) for obj in (first, second, ball)] == [[1, 2, 3], [2, 3], []]
    with pytest.raises(RuntimeError, match="has face 8"):
        bpy.ops.object.prim_face_set(face=8, color=BLUE, use_selection=True)


def test_selected_pieces_change_their_loop_once():
    bpy.ops.object.prim_skirt_add(count=6)
    loop = bpy.context.object
    shapes, faces = select(*loop.children[:3])
    shapes.hollow, faces.color = 0.25, BLUE
    assert {(piece.data.prim.hollow, len(blue(piece))) for piece in loop.children} == {(0.25, 7)}


def test_settings_are_copied_from_a_face_or_side_by_side(tmp_path):
    red = picture(tmp_path, "red", [[RED]])
    source = box(face=5, texture=red, normal_texture=red, normal_repeats=(3, 3), mapping="PLANAR", color=BLUE)
    mine = source.data.materials[0] = bpy.data.materials.new("Mine")
    bpy.ops.object.prim_face_copy()
    first, second = prim(shape="CYLINDER"), prim(hollow=0.5)
    select(first, second)
    bpy.ops.object.prim_face_paste(use_selection=True)
    assert faces_of(first.data)[2] == faces_of(second.data)[6] == faces_of(source.data)[5]
    assert own_materials(first.data) == own_materials(second.data) == {0: mine}
    bpy.ops.object.prim_face_copy(face=2)
    bpy.ops.object.prim_face_paste(face=0)
    assert (blue(first), own_materials(first.data), own_materials(second.data)) == ([0, 2], {}, {0: mine})


def test_a_texture_is_replaced_everywhere(tmp_path):
    red, green = picture(tmp_path, "red", [[RED]]), picture(tmp_path, "green", [[GREEN]])
    hidden, lamp, other = (
        box(face=1, texture=red, repeats=(2, 2)),
        box(pbr_base_texture=red),
        box(texture=green),
    )
    section(lamp, "projector", texture="red.png")
    hidden.hide_set(True)
    bpy.ops.object.prim_texture_replace(old="red.png", new="green.png")
    assert [(face.texture, face.repeats) for face in faces_of(hidden.data)[:2]] == [
        ("", (1, 1)),
        ("green.png", (2, 2)),
    ]
    assert faces_of(lamp.data)[0].pbr.base.texture == lamp.linkset.projector.texture == "green.png"
    bpy.ops.object.prim_texture_replace(old="green.png", filepath=red, use_selection=True)
    assert [faces_of(obj.data)[1].texture for obj in (hidden, other)] == ["green.png", "red.png"]
    with pytest.raises(RuntimeError, match='no image called "blue"'):
        bpy.ops.object.prim_texture_replace(old="red.png", new="blue")


def uv_at(obj, number, point):
    """Where the face's own UVs, carried on over its plane, have a point in the world."""
    surface = meshes.read_surface(obj.data)
    own, matrix = surface.corner_numbers() == number, np.array(obj.matrix_world)
    places = np.c_[surface.positions[surface.corners][own], np.ones(own.sum())] @ matrix.T
    return np.append(point, 1) @ np.linalg.lstsq(places, surface.uvs[own], rcond=1e-5)[0]


sizes = st.tuples(*[st.floats(0.3, 4)] * 3)


@seeded
@given(sizes, sizes, st.floats(-3, 3), st.floats(-3, 3), st.tuples(*[st.floats(-3, 3)] * 3))
def test_aligned_faces_run_on_over_a_floor_and_round_its_edge(size, other_size, turn, rotation, tilt):
    """The second prim is turned in the first one's plane, so that its own axes are no help."""
    first, second = prim(size=size), prim(size=other_size)
    frame = Euler(tilt).to_matrix().to_4x4()
    beside = Matrix.Translation((3, 1, (size[2] - other_size[2]) / 2)) @ Matrix.Rotation(turn, 4, "Z")
    for obj, matrix in (first, frame), (second, frame @ beside):
        obj.matrix_world = matrix @ Matrix.Diagonal((*obj.scale, 1))
    select(first, second)
    bpy.ops.object.prim_face_set(face=0, mapping="PLANAR", repeats=(0.4, 0.4), rotation=rotation)
    leading = faces_of(first.data)[0]
    pick_faces(bpy.context, {first: [0, 1], second: [0]})
    bpy.ops.object.prim_faces_align()
    assert faces_of(first.data)[0] == leading and faces_of(second.data)[0].mapping == "PLANAR"
    x, y, z = np.array(size) / 2
    pairs = [(second, 0, (a, b, z), (a, b, z)) for a, b in ((3, 1), (4, 1), (3, -2))]
    pairs += [(first, 1, (a, -y, z - down), (a, -y - down, z)) for a, down in ((x, 0), (-x, 0), (0, 0.7))]
    for obj, number, there, unfolded in pairs:
        there, unfolded = (np.array(frame)[:3, :3] @ point for point in (there, unfolded))
        gap = uv_at(obj, number, there) - uv_at(first, 0, unfolded)
        assert gap == near(np.rint(gap), 5e-3)
    bpy.data.batch_remove([first, second])


def test_aligning_leaves_curved_faces_and_needs_two_flat_ones():
    select(post := prim(shape="CYLINDER"))
    bpy.ops.object.prim_faces_align()
    assert [face.mapping for face in faces_of(post.data)] == ["PLANAR", "DEFAULT", "PLANAR"]
    select(prim(shape="SPHERE"))
    with pytest.raises(RuntimeError, match="two flat faces"):
        bpy.ops.object.prim_faces_align()
