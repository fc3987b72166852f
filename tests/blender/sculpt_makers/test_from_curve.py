import math

import bmesh
import bpy
import numpy as np
import pytest
from mathutils import Euler

from tests.made_sculpts import LODS, POLYGONS, polar, shoelace
from tests.viewer_sculpts import farthest, viewer_points, volume

CUP = [(0, 0), (1, 0), (1, 2), (0.8, 2), (0.8, 0.3), (0, 0.3)]
CUP_VOLUME = math.pi * (2 - 0.64 * 1.7) * 0.9936  # for 32 sides
PLANES = {"XY": [(1, 0, 0), (0, 1, 0)], "XZ": [(1, 0, 0), (0, 0, 1)], "YZ": [(0, 1, 0), (0, 0, 1)]}


def add_curve(*lines, kind="POLY", closed=False, plane="XY"):
    curve = bpy.data.curves.new("Curve", "CURVE")
    curve.dimensions = "3D"
    for line in lines:
        points = np.array(line, float) @ (PLANES[plane] if isinstance(plane, str) else plane)
        spline = curve.splines.new(kind)
        if kind == "BEZIER":
            spline.bezier_points.add(len(points) - 1)
            for point, place in zip(spline.bezier_points, points, strict=True):
                point.co = place
            for point in spline.bezier_points:
                point.handle_left_type = point.handle_right_type = "VECTOR"
        else:
            spline.points.add(len(points) - 1)
            spline.points.foreach_set("co", np.c_[points, np.ones(len(points))].ravel())
            spline.order_u, spline.use_endpoint_u = 2, True
        spline.use_cyclic_u = closed
    obj = bpy.data.objects.new("Curve", curve)
    bpy.context.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    return obj


def make(**options):
    assert bpy.ops.object.sculpt_from_curve(**options) == {"FINISHED"}
    bpy.context.view_layer.update()
    return bpy.context.active_object


def world_points(obj):
    return np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])


def world_volume(obj):
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    mesh.transform(obj.matrix_world)
    return mesh.calc_volume(signed=True)


@pytest.mark.parametrize("shape", ["SPHERE", "HEMISPHERE", "CYLINDER", "PLANE", "TORUS", "CUBE"])
@pytest.mark.parametrize("map_size", ["64x64", "16x256", "128x64"])
def test_base_shapes_are_live_sculpts_at_the_cursor(shape, map_size):
    bpy.context.scene.cursor.location = 1, 2, 3
    bpy.ops.mesh.sculpt_add(shape=shape, map_size=map_size, size=2)
    obj = bpy.context.active_object
    assert obj.select_get() and obj.location[:] == (1, 2, 3) and not obj.data.validate()
    assert max(obj.scale) == pytest.approx(2, rel=0.01)
    assert "{}x{}".format(*obj.data.sculpt.map.size) == map_size
    faces = len(obj.data.polygons)
    obj.data.sculpt.lod = "LOW"
    assert len(obj.data.polygons) < faces


@pytest.mark.parametrize("is_stretched", [False, True])
def test_the_exported_cube_is_exact_at_every_level_also_after_editing(tmp_path, is_stretched):
    bpy.ops.mesh.sculpt_add(shape="CUBE")
    for vertex in bpy.context.active_object.data.vertices if is_stretched else ():
        vertex.co.x *= 3
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "cube.png"))
    for lod in LODS:
        assert volume(viewer_points(tmp_path / "cube.png", "SPHERE", lod)) == pytest.approx(
            1 + 2 * is_stretched
        )


@pytest.mark.parametrize("kind", ["POLY", "BEZIER", "NURBS"])
@pytest.mark.parametrize("plane", PLANES)
@pytest.mark.parametrize("way", [1, -1])
def test_any_kind_of_curve_in_any_plane(kind, plane, way):
    add_curve(CUP[::way], kind=kind, plane=plane)
    cup = make(method="LATHE")
    assert cup.data.sculpt.stitching == "SPHERE"
    assert world_volume(cup) == pytest.approx(CUP_VOLUME, rel=0.02)
    assert farthest(np.array(CUP) @ PLANES[plane], world_points(cup)) < 0.01

    add_curve(POLYGONS["U"][::way], kind=kind, plane=plane, closed=True)
    prism = make(method="EXTRUDE", depth=2)
    assert world_volume(prism) == pytest.approx(14, rel=0.01)
    assert farthest(POLYGONS["U"] @ PLANES[plane], world_points(prism)) < 0.015


@pytest.mark.parametrize("scale", [(1, 1, 1), (2, 1, 3), (-2, 1, 1), (1, 0, -1)])
def test_the_sculpt_lies_where_the_transformed_curve_does(scale):
    for method, line in (("LATHE", CUP), ("EXTRUDE", POLYGONS["L"])):
        curve = add_curve(line, plane="XZ", closed=method == "EXTRUDE")
        curve.location, curve.rotation_euler, curve.scale = (5, -3, 2), (0.4, 0.9, 2), scale
        sculpt = make(method=method)
        x, _, z = np.abs(scale)
        assert world_volume(sculpt) == pytest.approx(
            CUP_VOLUME * x * x * z if method == "LATHE" else 4 * x * z, rel=0.02
        )
        corners = [curve.matrix_world @ point.co.xyz for point in curve.data.splines[0].points]
        assert farthest(corners, world_points(sculpt)) < 0.03


@pytest.mark.parametrize("name", ["L", "U", "E", "comb"])
def test_flat_sides_and_caps_are_shaded_flat(name):
    add_curve(POLYGONS[name], closed=True)
    mesh = make(method="EXTRUDE").data
    for face in mesh.polygons:
        if face.area > 1e-9:
            assert (
                min(face.normal.dot(mesh.corner_normals[index].vector) for index in face.loop_indices) > 0.999
            )


def test_an_outline_tilted_in_edit_mode():
    plane = np.array(Euler((0.5, 0.7, 0.2)).to_matrix())[:2]
    add_curve(POLYGONS["E"], plane=plane, closed=True)
    assert world_volume(make(method="EXTRUDE")) == pytest.approx(shoelace(POLYGONS["E"]), rel=0.015)


@pytest.mark.parametrize("add", ["primitive_bezier_circle_add", "primitive_nurbs_circle_add"])
def test_a_circle_beside_the_cursor_makes_a_torus_and_its_bevel_is_ignored(add):
    getattr(bpy.ops.curve, add)(location=(3, 0, 0), rotation=(math.pi / 2, 0, 0))
    bpy.context.view_layer.update()
    radius = bpy.context.active_object.to_mesh().vertices[0].co.length
    bpy.context.active_object.data.bevel_depth = 0.2
    torus = make(method="LATHE")
    x, y, z = world_points(torus).T
    assert torus.data.sculpt.stitching == "TORUS" and world_volume(torus) > 0
    assert np.abs(np.hypot(np.hypot(x, y) - 3, z) - radius).max() < 0.03


def test_a_profile_whose_ends_are_on_x_turns_about_x():
    add_curve([(0, 0), (1, 1), (3, 0)])
    assert world_volume(make()) == pytest.approx(math.pi, rel=0.02)


def test_a_trembling_line_gives_a_smooth_shape():
    add_curve(polar(np.random.default_rng(0).normal(1, 0.002, 600), np.linspace(-np.pi / 2, np.pi / 2, 600)))
    ball = make()
    assert ball.data.sculpt.map.size[:] == (64, 64)
    assert world_volume(ball) == pytest.approx(4 / 3 * math.pi, rel=0.02)


def test_a_mirrored_half_outline_in_edit_mode():
    curve = add_curve([(0, 0), (1, 0), (2, 2), (0, 1)])
    curve.modifiers.new("Mirror", "MIRROR")
    bpy.ops.object.mode_set(mode="EDIT")
    assert world_volume(make(method="EXTRUDE")) == pytest.approx(4, rel=0.01)


def test_text_gives_a_sculpt_for_each_letter_with_its_holes():
    bpy.ops.object.text_add()
    text = bpy.context.active_object
    text.data.body = "SOB8&g"
    bpy.context.view_layer.update()
    area = sum(face.area for face in text.to_mesh().polygons)
    make(method="EXTRUDE")
    assert len(bpy.context.selected_objects) == 6
    assert sum(map(world_volume, bpy.context.selected_objects)) == pytest.approx(area, rel=0.03)


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        ([CUP], {"method": "EXTRUDE"}, "not closed"),
        ([[(-1, -1), (1, -1), (1, 1), (-1, 1)]], {"method": "LATHE"}, "crosses the axis"),
        ([[(0, 0), (0, 1)]], {"method": "LATHE", "axis": "Y"}, "lies along it"),
        ([[(1, 1)]], {"method": "LATHE"}, "no (line|surface)"),
        ([], {"method": "EXTRUDE"}, "no (line|surface)"),
        ([[(0, 0), (2, 1), (2, 0), (0, 2), (0, 0)]], {"method": "EXTRUDE"}, "crosses itself"),
        ([[(0, 0), (1, 0), (0, 0)]], {"method": "EXTRUDE"}, "encloses nothing"),
        ([[(1, n), (2, n)] for n in range(65)], {"method": "LATHE"}, "more than 64"),
    ],
)
def test_bad_curves_get_a_reason_and_leave_nothing(lines, options, message):
    add_curve(*lines)
    with pytest.raises(RuntimeError, match=f"Curve: .*{message}"):
        bpy.ops.object.sculpt_from_curve(**options)
    assert [len(blocks) for blocks in (bpy.data.objects, bpy.data.curves, bpy.data.meshes)] == [1, 1, 0]
