import math

import bpy
import numpy as np
import pytest
from mathutils import Vector

from tests.blender.prims import activate, reload


def add(operator="prim_loop_add", **settings):
    assert getattr(bpy.ops.object, operator)(**settings) == {"FINISHED"}
    bpy.context.view_layer.update()
    return bpy.context.object


def pieces(loop):
    bpy.context.view_layer.update()
    return sorted(loop.children, key=lambda piece: piece.name)


def origins(loop):
    return np.array([piece.location for piece in pieces(loop)], float)


def state():
    bpy.context.view_layer.update()
    blocks = [block.name for kind in (bpy.data.meshes, bpy.data.materials, bpy.data.images) for block in kind]
    return blocks, {obj.name: np.array(obj.matrix_world).tolist() for obj in bpy.data.objects}


def orphans():
    unused = [mesh for mesh in bpy.data.meshes if not mesh.users]
    return unused + [obj for obj in bpy.data.objects if not obj.users_collection]


@pytest.mark.parametrize(
    ("count", "radii"), [(3, (10, 1)), (7, (1, 10)), (255, (0.02, 0.002)), (254, (1.1, 11))]
)
def test_equal_gaps_on_the_ellipse_facing_outwards(panel, count, radii):
    bpy.context.scene.cursor.location = (1, 2, 3)
    loop = add(count=count, radii=radii)
    assert (loop.type, loop.location[:], loop.scale[:]) == ("EMPTY", (1, 2, 3), (1, 1, 1))
    points = origins(loop)
    gaps = np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1)
    assert len(points) == count and np.abs(gaps / gaps.mean() - 1).max() < 1e-5
    assert points[0] == pytest.approx([radii[0], 0, 0]) and not points[:, 2].any()
    assert np.allclose(np.hypot(*(points[:, :2] / radii).T), 1)
    assert np.allclose(points[1:], points[:0:-1] * (1, -1, 1), atol=1e-7)
    for piece, (x, y, _) in zip(pieces(loop), points, strict=True):
        outwards = Vector((x / radii[0] ** 2, y / radii[1] ** 2, 0)).normalized()
        assert (piece.matrix_world.col[0].xyz.normalized() - outwards).length < 1e-4
        assert piece.data == panel.data and piece.scale == panel.scale


@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_piece_that_was_moved_by_hand_stays_so_until_it_is_put_back(panel, tmp_path, is_reopened):
    names = [add(count=8, radii=(0.2, 0.3), flare=0.2).name]
    activate(panel)
    names.append(add(count=8, radii=(0.2, 0.3), flare=0.2).name)
    piece = pieces(bpy.data.objects[names[0]])[3]
    piece.location.z += 0.05
    piece.rotation_euler.rotate_axis("X", 0.4)
    if is_reopened:
        reload(tmp_path)
    loop, untouched = (bpy.data.objects[name] for name in names)
    for flare in 0.9, 0.1, 0.5:
        for each in loop, untouched:
            each.prim_loop.flare, each.prim_loop.radii = flare, (0.4, 0.25)
    assert np.allclose(
        origins(loop) - origins(untouched), np.outer(np.arange(8) == 3, (0, 0, 0.05)), atol=1e-6
    )
    piece, twin = pieces(loop)[3], pieces(untouched)[3]
    turn = twin.rotation_euler.to_matrix().transposed() @ piece.rotation_euler.to_matrix()
    assert turn.to_euler()[:] == pytest.approx((0.4, 0, 0), abs=1e-5)
    activate(loop)
    bpy.ops.object.prim_loop_put_back()
    assert np.allclose(piece.matrix_basis, twin.matrix_basis, atol=1e-6)


def test_flare_swings_about_the_top_edge(panel):
    loop = add(count=8, radii=(0.2, 0.3))
    edges = [[piece.matrix_world @ Vector((0, y, 0.5)) for y in (-0.5, 0.5)] for piece in pieces(loop)]
    loop.prim_loop.flare, loop.prim_loop.back_flare = 0.3, 0.9
    after = [[piece.matrix_world @ Vector((0, y, 0.5)) for y in (-0.5, 0.5)] for piece in pieces(loop)]
    assert np.allclose(edges, after, atol=1e-6)
    hems = [piece.matrix_world @ Vector((0, 0, -0.5)) for piece in pieces(loop)]
    assert (hems[0].x, hems[4].x) == pytest.approx((0.2 + 0.5 * math.sin(0.3), -0.2 - 0.5 * math.sin(0.9)))


def test_bend_is_a_saddle(panel):
    x, _, z = origins(add(count=20, radii=(2, 1), bend=0.4)).T
    assert z == pytest.approx(-0.4 * (x / 2) ** 2, abs=1e-6)


def test_an_arc_is_centred_on_the_front(panel):
    assert origins(add(count=3, arc=math.pi)) == pytest.approx(
        np.array([(0, -1, 0), (1, 0, 0), (0, 1, 0)]), abs=1e-6
    )


def test_poof_makes_a_bell(panel):
    loop = add(count=6, flare=0.1, poof=0.8, tiers=4)
    column = pieces(loop)[:4]
    tilts = [piece.matrix_world.col[2].xyz.angle((0, 0, 1)) for piece in column]
    assert len(loop.children) == 24 and (np.diff(tilts) < -0.2).all()
    assert sum(piece.scale.z for piece in column) == pytest.approx(0.5)
    for upper, lower in zip(column, column[1:], strict=False):  # noqa: RUF007
        assert (
            upper.matrix_world @ Vector((0.5, 0, -0.5)) - lower.matrix_world @ Vector((0.5, 0, 0.5))
        ).length < 1e-6


def test_kinds_take_turns_with_an_alternate_turn_and_a_pendant(panel):
    bpy.ops.mesh.primitive_monkey_add()
    monkey = bpy.context.object
    bpy.ops.mesh.sculpt_add()
    sculpt = bpy.context.object
    panel.select_set(True)
    loop = add(gap=0.25, use_selected=True, pendant=monkey.name, alternate_turn=(0, math.pi / 2, 0))
    *chain, pendant = pieces(loop)
    assert [piece.data for piece in chain] == [sculpt.data, panel.data] * 13 and loop.prim_loop.count == 26
    assert [piece.matrix_world.col[2].xyz.normalized().z for piece in chain] == pytest.approx(
        [1, 0] * 13, abs=1e-6
    )
    assert pendant.data == monkey.data and pendant.location[:2] == (1, 0)
    assert max((pendant.matrix_world @ vertex.co).z for vertex in monkey.data.vertices) == pytest.approx(
        0, abs=1e-6
    )

    bpy.ops.object.prim_loop_piece_remove(index=0)
    bpy.ops.object.prim_loop_piece_remove(index=-1)
    assert {piece.data for piece in loop.children} == {panel.data} and not orphans()
    bpy.ops.object.prim_loop_piece_add()
    loop.prim_loop.patterns[1].source = monkey
    assert [piece.data for piece in pieces(loop)] == [panel.data, monkey.data] * 13


def outer_corners(piece):
    """Top then bottom, behind then ahead."""
    points = np.array(
        [piece.matrix_world @ vertex.co for vertex in piece.data.vertices if vertex.co.x > 0.49]
    )
    along = points @ np.array(piece.matrix_world.col[1].xyz) * np.sign(piece.matrix_world.col[2].z)
    up = points @ np.array(piece.matrix_world.col[2].xyz) * np.sign(piece.matrix_world.col[2].z)
    rows = np.isclose(up, up.max(), atol=1e-5), np.isclose(up, up.min(), atol=1e-5)
    return np.array([[points[row][along[row].argmin()], points[row][along[row].argmax()]] for row in rows])


@pytest.mark.parametrize("turn", [(0, 0, 0), (math.pi, 0, 0)])
@pytest.mark.parametrize("flare", [-0.2, 0, 0.4, 1.2])
def test_fitted_panels_meet_at_waist_and_hem(panel, flare, turn):
    loop = add(count=16, radii=(0.2, 0.2), flare=flare, turn=turn)
    bpy.ops.object.prim_loop_fit()
    corners = np.array([outer_corners(piece) for piece in pieces(loop)])
    apart = np.linalg.norm(corners[:, :, 1] - np.roll(corners[:, :, 0], -1, axis=0), axis=2)
    width = pieces(loop)[0].scale.y
    assert apart.max() < 0.01 * width  # one step of taper
    assert len({piece.data.prim.taper[:] for piece in loop.children}) == 1 and panel.data.prim.taper[:] == (
        0,
        0,
    )
    loop.prim_loop.overlap = 0.25
    assert pieces(loop)[0].scale.y == pytest.approx(1.25 * width)


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"count": 7, "radii": (0.1, 0.2)},
        {"back_flare": 0.8},
        {"bend": 0.03},
        {"poof": 0.7},
        {"count": 100},
    ],
)
def test_no_daylight_shows_through_a_fitted_skirt(settings):
    add("prim_skirt_add", **{"overlap": 0.001} | settings)
    scene, depsgraph = bpy.context.scene, bpy.context.evaluated_depsgraph_get()
    for height in (0.18, 0.05, -0.05):
        for angle in np.linspace(0, math.tau, 1500):
            assert scene.ray_cast(depsgraph, (0, 0, height), (math.cos(angle), math.sin(angle), 0))[0]


@pytest.mark.parametrize("edited", ["source", "copy"])
@pytest.mark.parametrize("tailored", [False, True])
def test_editing_the_piece_updates_the_loop(panel, picture, edited, tailored):
    loop = add(count=6, radii=(0.2, 0.3), flare=0.3, fit=tailored, picture=picture * tailored)
    target = panel if edited == "source" else pieces(loop)[2]
    target.data.prim.hollow = 0.5
    assert [piece.data.prim.hollow for piece in loop.children] == [0.5] * 6
    bpy.context.view_layer.objects.active = target
    target.select_set(True)
    bpy.ops.object.prim_face_set(face=2, color=(1, 0, 0))
    target.linkset.flexi.enabled = True
    target.scale.z = 0.8
    for piece in [*pieces(loop), panel]:
        assert piece.scale.z == pytest.approx(0.8) and piece.linkset.flexi.enabled
        assert piece.data.materials[2].diffuse_color[:3] == (1, 0, 0)
    assert pieces(loop)[0].location.x == pytest.approx(0.2 + 0.4 * math.sin(0.3))
    assert panel.data.prim.taper[:] == (0, 0) and "print" not in panel.data.materials[2].name
    assert not orphans() and not loop.prim_loop.problem


@pytest.mark.parametrize("tailored", [False, True])
def test_changing_the_count_keeps_materials_and_leaves_no_orphans(panel, tailored):
    silk = panel.data.materials[2] = bpy.data.materials.new("Silk")
    loop = add(count=9, radii=(0.2, 0.3), flare=0.3, fit=tailored)
    bpy.data.objects.remove(panel)
    before = state()
    for count in (30, 4, 9):
        loop.prim_loop.count = count
        assert [piece.data.materials[2] for piece in pieces(loop)] == [silk] * count and not orphans()
    assert state()[1] == before[1] and len(state()[0]) == len(before[0])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"radii": (0, 1)}, "radius is zero"),
        ({"gap": 5}, "wider than the loop"),
        ({"count": 10**6}, "limit is 1,000"),
        ({"flare": -1.5}, "cross before"),
        ({"count": 2}, "only 2"),
        ({"turn": (1.5, 0, 0)}, "Z axis"),
    ],
)
def test_impossible_settings_leave_things_as_they_were(settings, words):
    loop = add("prim_skirt_add")
    before = state()
    with pytest.raises(RuntimeError, match=words):
        bpy.ops.object.prim_skirt_add(**settings)
    for name, value in settings.items():
        setattr(loop.prim_loop, name, value)
    assert words in loop.prim_loop.problem and state() == before


def test_a_refused_fit_is_not_kept():
    loop = add("prim_necklace_add")
    with pytest.raises(RuntimeError, match="needs a box"):
        bpy.ops.object.prim_loop_fit()
    assert not loop.prim_loop.fit and min(min(piece.scale) for piece in loop.children) >= 0.00999


def test_hand_edits_to_a_fitted_panel_are_not_lost():
    loop = add("prim_skirt_add")
    mesh = pieces(loop)[5].data
    mesh.vertices[0].co.z = 2
    loop.prim_loop.count = 4
    assert "edited by hand" in loop.prim_loop.problem and len(loop.children) == 24
    assert mesh.vertices[0].co.z == 2


def test_a_duplicate_goes_its_own_way(picture):
    loop = add("prim_skirt_add", count=8, picture=picture)

    def shapes():
        return [(piece.data.prim.taper[:], piece.data.uv_layers[0].uv[0].vector[:]) for piece in pieces(loop)]

    before = shapes()
    bpy.ops.object.duplicate(linked=True)
    other = bpy.context.object
    other.prim_loop.flare, other.prim_loop.count = 1, 5
    assert other != loop and len(other.children) == 5 and shapes() == before


def test_a_saved_loop_is_still_live(tmp_path, picture):
    add("prim_skirt_add", count=8, picture=picture)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "skirt.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "skirt.blend"))
    loop = bpy.data.objects["Skirt"]
    loop.prim_loop.count = 10
    assert len(loop.children) == 10 and not loop.prim_loop.problem and not orphans()


def test_released_pieces_are_edited_one_by_one():
    loop = add("prim_skirt_add", radii=(0.2, 0.2), count=5)
    bpy.ops.object.prim_loop_release()
    first = pieces(loop)[0]
    first.data.prim.hollow = 0.5
    assert [piece.data.prim.hollow for piece in pieces(loop)] == [0.5, 0, 0, 0, 0] and not orphans()


def test_a_mesh_piece_is_followed_through_edit_mode_and_modifiers():
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    loop = add(count=4, radii=(5, 5), flare=0.5)
    bpy.context.view_layer.objects.active = cube
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.transform.resize(value=(1, 1, 3))
    bpy.context.view_layer.update()
    bpy.ops.object.mode_set(mode="OBJECT")
    assert pieces(loop)[0].location.x == pytest.approx(5 + 3 * math.sin(0.5))
    bevel = cube.modifiers.new("Bevel", "BEVEL")
    for segments in (2, 3):
        bevel.segments = segments
        assert [piece.modifiers["Bevel"].segments for piece in pieces(loop)] == [segments] * 4


@pytest.mark.parametrize("mirror", [1, -1])
def test_pieces_look_as_the_source_does_under_its_parent(panel, mirror):
    parent = panel.parent = bpy.data.objects.new("Parent", None)
    bpy.context.collection.objects.link(parent)
    parent.rotation_euler, parent.scale, panel.rotation_euler = (0.2, 1, 0), (2 * mirror, 2, 2), (0.5, 0, 0)
    loop = add(count=4)
    seen = np.array(panel.matrix_world.to_3x3())
    assert np.allclose(pieces(loop)[0].matrix_world.to_3x3(), seen, atol=1e-6)
    parent.rotation_euler = 0, 0, 0
    assert np.allclose(pieces(loop)[0].matrix_world.to_3x3(), seen, atol=1e-6)
    pieces(loop)[1].scale.z *= 2
    bpy.context.view_layer.update()
    assert panel.scale[:] == pytest.approx((0.01, 0.1, 1))


def test_a_sculpt_built_as_points_cannot_be_wrapped(picture):
    bpy.ops.mesh.sculpt_add()
    bpy.context.object.data.sculpt.build = "POINTS"
    before = state()
    with pytest.raises(RuntimeError, match="no faces to show a picture on"):
        add(count=4, picture=picture)
    assert state() == before


def test_joining_keeps_the_vertex_groups_of_every_kind_of_piece():
    for groups in ({}, {"a": 1, "b": 2}, {"c": 3, "a": 4}):
        bpy.ops.mesh.primitive_cube_add()
        for name, count in groups.items():
            bpy.context.object.vertex_groups.new(name=name).add(range(count), 1, "REPLACE")
    bpy.ops.object.select_all(action="SELECT")
    add(count=6, use_selected=True)
    joined = add("prim_loop_join")
    names = [joined.vertex_groups[it.group].name for vertex in joined.data.vertices for it in vertex.groups]
    assert [names.count(name) for name in "abc"] == [10, 4, 6]


def test_later_handlers_find_no_freed_pieces(panel):
    loop = add(count=4)
    bpy.context.view_layer.update()
    seen = []

    def look(_scene, depsgraph):
        seen[:] = [obj.original.session_uid for obj in depsgraph.objects]

    bpy.app.handlers.depsgraph_update_post.append(look)
    try:
        panel.modifiers.new("Bevel", "BEVEL")
        bpy.context.view_layer.update()
    finally:
        bpy.app.handlers.depsgraph_update_post.remove(look)
    assert set(seen) == {obj.session_uid for obj in (panel, loop, *loop.children)}


def test_deleted_pieces_and_sources_do_no_harm(panel):
    loop = add(count=5, fit=True, flare=0.2)
    with bpy.context.temp_override(selected_objects=[panel, pieces(loop)[1]]):
        bpy.ops.object.delete()
    loop.prim_loop.count = 6
    assert len(pieces(loop)) == 6 and all(piece.visible_get() for piece in loop.children)
