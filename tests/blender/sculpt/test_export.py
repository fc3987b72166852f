import json
import re

import bmesh
import bpy
import numpy as np
import pytest
from mathutils import Matrix
from mathutils.bvhtree import BVHTree
from PIL import Image

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.sculpt.baking import bake_object
from tests.blender.sculpt.test_import import BLOB, imported
from tests.viewer_sculpts import MAPS, STITCHINGS, farthest, load, save, viewer_bytes, viewer_points, volume


@pytest.fixture
def export(tmp_path):
    def call(name="out.png", **options):
        assert bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / name), **options) == {"FINISHED"}
        return tmp_path / name

    return call


def stored(path):
    return json.loads(Image.open(path).info["primwright"])


def world_positions(obj):
    with meshes.evaluated_mesh(bpy.context, obj) as mesh:
        return meshes.read_positions(mesh) @ np.array(obj.matrix_world)[:3, :3].T + obj.location


def distance_to(obj, points):
    with meshes.evaluated_mesh(bpy.context, obj) as mesh:
        surface = meshes.read_surface(mesh)
    triangles = surface.corners[surface.triangle_corners()]
    tree = BVHTree.FromPolygons(world_positions(obj).tolist(), triangles.tolist())
    return max(tree.find_nearest(point)[3] for point in points.reshape(-1, 3))


def move(obj, change):
    meshes.write_attribute(
        obj.data, "position", "FLOAT_VECTOR", "POINT", change(meshes.read_positions(obj.data))
    )
    obj.data.update()


def edit(obj, change):
    editable = bmesh.new()
    editable.from_mesh(obj.data)
    change(editable)
    editable.to_mesh(obj.data)
    obj.data.update()


def assert_round_trip(path, export, stitching, lods=("HIGH",), **options):
    imported(path, stitching=stitching, **options)
    written = load(export())
    assert written[..., 0].size <= 128 * 128
    for lod in lods:
        np.testing.assert_array_equal(
            viewer_bytes(written, stitching, lod), viewer_bytes(load(path), stitching, lod)
        )


@pytest.mark.parametrize("stitching", STITCHINGS)
def test_real_maps_come_back_byte_for_byte(samples, export, stitching):
    paths = sorted(samples.glob("sculpt-maps/*/*"))
    assert len(paths) == 31
    for path in paths:
        assert_round_trip(path, export, stitching)


@pytest.mark.parametrize(
    "options", [{}, {"mirror": True}, {"invert": True}, {"lod": "LOW"}, {"build": "POINTS"}]
)
@pytest.mark.parametrize("name", ["sheet-256x256.png", "doughnut-64x128.png", "blob-16x64.png"])
def test_an_unedited_map_keeps_every_level(export, name, options):
    assert_round_trip(MAPS / name, export, "SPHERE", ("HIGH", "MEDIUM", "LOW", "LOWEST"), **options)


@pytest.mark.parametrize("stitching", STITCHINGS)
@pytest.mark.parametrize(
    "options", [{}, {"mirror": True}, {"invert": True}, {"mirror": True, "build": "POINTS"}]
)
@pytest.mark.parametrize(
    "name", ["blob-64x64.png", "doughnut-64x128.png", "vase-8x512.png", "doughnut-8x8.png"]
)
def test_moving_one_vertex_changes_its_bytes_alone(export, name, stitching, options):
    obj = imported(MAPS / name, stitching=stitching, **options)
    obj.data.vertices[6].co.z += 3 / 255
    change = viewer_bytes(load(export()), stitching) - viewer_bytes(load(MAPS / name), stitching)
    assert {tuple(step) for step in change[change.any(axis=2)]} == {(0, 0, 3)}
    assert change.any(axis=2).sum() <= 2


def test_rounding_is_unbiased_and_reported(export, capfd):
    obj = imported(BLOB, stitching="PLANE")
    move(
        obj,
        lambda positions: positions * 0.9 + np.random.default_rng(2).uniform(-0.01, 0.01, positions.shape),
    )
    errors = viewer_points(export(), "PLANE").reshape(-1, 3) - meshes.read_positions(obj.data)
    assert np.abs(errors).max() <= 0.5001 / 255
    assert np.abs(errors.mean(axis=0)).max() < 0.03 / 255
    report = capfd.readouterr().out
    assert "size 1 x 1 x 1 m, stitching Plane. Tick lossless" in report
    largest = float(re.search(r"error ([\d.]+) mm", report)[1]) / 1000
    assert largest == pytest.approx(np.linalg.norm(errors, axis=1).max(), rel=0.01)


@pytest.mark.parametrize("box", ["GROW", "FIT", "PROPORTIONS", "CENTER"])
@pytest.mark.parametrize("mirror", [False, True])
def test_every_box_restores_the_shape_in_place(export, box, mirror):
    obj = imported(BLOB, stitching="CYLINDER", mirror=mirror)
    obj.scale = (2, 0.5, 3)
    move(obj, lambda positions: positions * (1, 0.5, 1) + (0.7, 0, 0))
    path = export(box=box)
    size, center, values = stored(path)["size"], stored(path)["center"], viewer_bytes(load(path), "CYLINDER")
    again = imported(path)
    assert (again.data.sculpt.stitching, again.data.sculpt.mirror) == ("CYLINDER", mirror)
    assert (np.abs(world_positions(again) - world_positions(obj)) <= np.array(size) / 509).all()
    assert {
        "GROW": size[1:] == [0.5, 3] and center[0] - size[0] / 2 == pytest.approx(-1),
        "FIT": (np.ptp(values, axis=(0, 1)) == 255).all(),
        "PROPORTIONS": np.ptp(size) < 1e-9,
        "CENTER": center == [0, 0, 0],
    }[box]


def test_a_map_comes_back_where_its_object_was(export):
    bpy.context.scene.cursor.location = (5, 0, 0)
    obj = imported(BLOB)
    obj.location, obj.rotation_euler, obj.scale = (1, 2, 3), (0.3, 0.5, 0.7), (1, -2, 1)
    move(obj, lambda positions: positions + 0.5)
    assert farthest(world_positions(imported(export())), world_positions(obj)) < 0.01


@pytest.mark.parametrize("how", ["object", "applied", "parent"])
@pytest.mark.parametrize("scale", [(-1, 1, 1), (1, -2, 1), (-1, -1, 1), (-1, -1, -1)])
def test_negative_scale_keeps_the_outside_out(export, scale, how):
    obj = imported(BLOB, stitching="SPHERE")
    if how == "applied":
        obj.data.transform(Matrix.Diagonal((*scale, 1)))
    elif how == "parent":
        obj.parent = bpy.data.objects.new("Parent", None)
        bpy.context.collection.objects.link(obj.parent)
        obj.parent.scale = scale
    else:
        obj.scale = scale
    points = viewer_points(export(), "SPHERE")
    original = volume(viewer_bytes(load(BLOB), "SPHERE") / 255)
    assert volume(points) == pytest.approx(original * abs(np.prod(scale)), rel=0.02)
    assert how == "parent" or farthest(points, world_positions(obj)) < 0.004


def test_flipped_normals_are_honoured(export):
    edit(imported(BLOB), lambda mesh: bmesh.ops.reverse_faces(mesh, faces=mesh.faces))
    assert volume(viewer_points(export(), "SPHERE")) * volume(viewer_bytes(load(BLOB), "SPHERE")) < 0


@pytest.mark.parametrize("kind", ["SUBSURF", "TRIANGULATE", "SIMPLE_DEFORM", "SMOOTH", "EDGE_SPLIT"])
@pytest.mark.parametrize("name", ["blob-64x64.png", "doughnut-64x128.png"])
def test_modifiers_are_applied(export, kind, name):
    obj = imported(MAPS / name)
    obj.modifiers.new("Change", kind)
    points = viewer_points(export(), obj.data.sculpt.stitching)
    assert farthest(points, world_positions(obj)) < 0.0025


def test_edit_mode_changes_are_exported(export):
    obj = imported(BLOB)
    before = world_positions(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    editable = bmesh.from_edit_mesh(obj.data)
    bmesh.ops.translate(editable, verts=editable.verts, vec=(0, 0, 1))
    bmesh.update_edit_mesh(obj.data)
    assert farthest(viewer_points(export(), "SPHERE"), np.add(before, (0, 0, 1))) < 0.005
    assert obj.mode == "EDIT"


@pytest.mark.parametrize("stitching", STITCHINGS)
@pytest.mark.parametrize(("name", "invert"), [("blob-64x64.png", False), ("doughnut-64x128.png", True)])
def test_lower_levels_lie_on_the_surface(export, name, invert, stitching):
    obj = imported(MAPS / name, stitching=stitching, invert=invert)
    obj.data.vertices[6].co.z += 2 / 255
    path = export()
    for lod in ("MEDIUM", "LOW", "LOWEST"):
        assert distance_to(obj, viewer_points(path, stitching, lod)) < 0.87 / 255


@pytest.mark.parametrize("name", ["out.png", "out.tga"])
@pytest.mark.parametrize("alpha", ["OPAQUE", "CLEAR", "SILHOUETTE", "LOGO"])
def test_alpha_never_touches_the_colours(tmp_path, export, name, alpha):
    mark = np.zeros((128, 128), np.uint8)
    mark[64:, :64] = 255
    imported(BLOB)
    path = export(name, alpha=alpha, logo=str(save(mark, tmp_path / "logo.bmp")))
    np.testing.assert_array_equal(load(path), load(BLOB))
    assert not {"gamma", "icc_profile", "srgb", "chromaticity"} & set(Image.open(path).info)
    channel = np.asarray(Image.open(path).convert("RGBA"))[..., 3]
    expected = {"OPAQUE": [255, 255, 255], "CLEAR": [0, 0, 0], "SILHOUETTE": [0, 255, 0], "LOGO": [255, 0, 0]}
    assert [channel[0, 0], channel[36, 36], channel[63, 0]] == expected[alpha]


def extrude(mesh):
    face = bmesh.ops.extrude_discrete_faces(mesh, faces=mesh.faces[100:101])["faces"][0]
    bmesh.ops.translate(mesh, verts=face.verts, vec=(0.1, 0.1, 0.1))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (
            lambda obj: edit(obj, lambda m: bmesh.ops.delete(m, geom=m.faces[500:501], context="FACES")),
            "hole",
        ),
        (lambda obj: edit(obj, lambda m: bmesh.ops.delete(m, geom=m.faces[:1], context="FACES")), "hole"),
        (lambda obj: edit(obj, lambda m: bmesh.ops.delete(m, geom=m.verts[:1], context="VERTS")), "missing"),
        (lambda obj: edit(obj, lambda m: bmesh.ops.create_cube(m, size=1)), "joining"),
        (lambda obj: edit(obj, extrude), "extruding"),
        (lambda obj: obj.modifiers.new("Twice", "MIRROR"), "on top of"),
        (lambda obj: setattr(obj.modifiers.new("Anew", "REMESH"), "mode", "BLOCKS"), "remeshing"),
    ],
)
def test_a_broken_grid_is_explained_and_the_old_file_kept(tmp_path, export, damage, cause):
    (tmp_path / "out.png").write_text("precious")
    damage(imported(BLOB))
    with pytest.raises(RuntimeError, match=f"blob-64x64: it is not a sculpt grid: .*{cause}"):
        export()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@pytest.mark.parametrize(
    ("name", "cause"), [("no/such/folder.png", "cannot be written"), ("a.jpg", "PNG or TGA")]
)
def test_a_bad_target_gets_one_line(tmp_path, export, name, cause):
    imported(BLOB)
    with pytest.raises(RuntimeError, match=cause):
        export(name)
    assert not list(tmp_path.iterdir())


def test_many_objects_leave_the_maps_that_they_came_from_alone(tmp_path, export):
    original = save(load(BLOB), tmp_path / "rock2.png").read_bytes()
    imported(tmp_path / "rock2.png")
    imported(BLOB).name = "rock"
    bpy.ops.object.select_all(action="SELECT")
    export("rock.png")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["rock-rock2.png", "rock.png", "rock2.png"]
    assert (tmp_path / "rock2.png").read_bytes() == original


def test_many_objects_get_safe_distinct_names(tmp_path, export):
    for name in ("../a", "Rock", "rock"):
        imported(BLOB).name = name
    bpy.ops.object.select_all(action="SELECT")
    export()
    assert sorted(path.name.lower() for path in tmp_path.iterdir()) == [
        "out-_a.png",
        "out-rock-2.png",
        "out-rock.png",
    ]


@pytest.mark.parametrize(
    ("add", "stitching"),
    [
        (lambda: bpy.ops.mesh.primitive_uv_sphere_add(), "SPHERE"),
        (lambda: bpy.ops.mesh.primitive_uv_sphere_add(segments=13, ring_count=7), "SPHERE"),
        (lambda: (bpy.ops.mesh.primitive_uv_sphere_add(), bpy.ops.object.subdivision_set(level=2)), "SPHERE"),
        (lambda: bpy.ops.mesh.primitive_torus_add(), "TORUS"),
        (lambda: bpy.ops.mesh.primitive_cylinder_add(end_fill_type="NOTHING"), "CYLINDER"),
        (lambda: bpy.ops.mesh.primitive_grid_add(), "PLANE"),
        (lambda: bpy.ops.surface.primitive_nurbs_surface_sphere_add(), "SPHERE"),
        (lambda: bpy.ops.surface.primitive_nurbs_surface_torus_add(), "TORUS"),
        (lambda: bpy.ops.surface.primitive_nurbs_surface_cylinder_add(), "CYLINDER"),
        (lambda: bpy.ops.surface.primitive_nurbs_surface_surface_add(), "PLANE"),
        (lambda: imported(BLOB, build="NURBS", mirror=True), "SPHERE"),
        (lambda: imported(MAPS / "doughnut-16x256.png", build="NURBS"), "TORUS"),
    ],
)
def test_unwrapped_meshes_and_nurbs_bake_directly(export, add, stitching):
    add()
    obj, path = bpy.context.active_object, export()
    points = viewer_points(path, stitching)
    assert stored(path)["stitching"] == stitching
    assert distance_to(obj, points) < np.linalg.norm(stored(path)["size"]) / 255
    np.testing.assert_allclose(
        np.ptp(points, axis=(0, 1)), np.ptp(world_positions(obj), axis=0), rtol=0.1, atol=0.01
    )
    assert stitching == "PLANE" or volume(points) > 0


def test_an_oblong_grid_gets_an_oblong_map_that_faces_up(export):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=8, y_subdivisions=128)
    mesh = bpy.context.active_object.data
    meshes.write_uvs(mesh, meshes.read_surface(mesh).uvs * (-3, 2) + 5)
    path = export()
    points = viewer_points(path, "PLANE")
    assert Image.open(path).size == (16, 256)
    assert farthest(meshes.read_positions(mesh), points) < 0.004
    assert np.cross(points[0, 1] - points[0, 0], points[1, 0] - points[0, 0])[2] > 0


@pytest.mark.parametrize("kind", ["cube", "monkey", "cone", "cylinder", "ico_sphere"])
def test_other_unwraps_are_not_mistaken_for_grids(export, kind):
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")()
    with pytest.raises(RuntimeError, match="not a sculpt grid"):
        export()


def test_a_corner_that_the_lowest_level_repeats_follows_its_vertex(tmp_path, export):
    pixels = load(BLOB).copy()
    pixels[21, 21] = pixels[24, 24]
    obj = imported(save(pixels, tmp_path / "a.png"), stitching="PLANE")
    obj.data.vertices[12 * 33 + 12].co.z += 5 / 255
    assert list(load(export())[21, 21]) == list(pixels[24, 24] + (0, 0, 5))


def test_one_missing_face_of_an_unwrapped_grid_is_not_papered_over(export):
    bpy.ops.mesh.primitive_grid_add()
    edit(bpy.context.object, lambda mesh: bmesh.ops.delete(mesh, geom=mesh.faces[45:46], context="FACES"))
    with pytest.raises(RuntimeError, match="hole"):
        export()


@pytest.mark.parametrize("side", [1, -1])
def test_a_shear_from_a_stretched_parent_is_baked_in(export, side):
    obj = imported(BLOB, stitching="SPHERE")
    obj.parent = bpy.data.objects.new("Parent", None)
    bpy.context.collection.objects.link(obj.parent)
    obj.parent.scale, obj.rotation_euler = (side, 2, 3), (0.5, 0.5, 0)
    assert farthest(world_positions(imported(export())), world_positions(obj)) < 0.01
    bpy.context.view_layer.objects.active = obj
    bpy.context.selected_objects[0].select_set(False)
    obj.select_set(True)
    bpy.ops.object.sculpt_snap()
    assert farthest(world_positions(imported(export())), world_positions(obj)) < 1e-4


@pytest.mark.parametrize(("size", "place"), [(0.05, 0), (1, 30)])
def test_applying_the_transform_costs_no_precision(export, size, place):
    obj = imported(BLOB)
    obj.scale, obj.location = (size,) * 3, (place,) * 3
    bpy.ops.object.transform_apply()
    assert farthest(world_positions(imported(export())), world_positions(obj)) < size / 255


@pytest.mark.parametrize("kind", ["SUBSURF", "MULTIRES"])
def test_a_subdivided_primstar_sphere_keeps_its_poles(export, kind):
    """Its seam is welded from end to end, and each pole is a ring of vertices at one place."""
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=8, y_subdivisions=8)
    obj = bpy.context.active_object
    obj.data.uv_layers[0].name = "sculptie"
    around, up = ((meshes.read_positions(obj.data)[:, :2] + 1) * (np.pi, np.pi / 2)).T
    move(
        obj,
        lambda _: np.column_stack([np.sin(up) * np.cos(around), np.sin(up) * np.sin(around), -np.cos(up)]),
    )

    def weld_seam(mesh):
        vertices = list(mesh.verts)
        bmesh.ops.weld_verts(mesh, targetmap=dict(zip(vertices[8::9], vertices[::9], strict=True)))

    edit(obj, weld_seam)
    obj.modifiers.new("Smooth", kind)
    if kind == "MULTIRES":
        bpy.ops.object.multires_subdivide(modifier="Smooth")
    assert stored(export())["stitching"] == "SPHERE"


@pytest.mark.parametrize("is_chosen_first", [True, False])
def test_only_an_edit_at_a_lower_level_is_said_to_lack_detail(is_chosen_first):
    bpy.ops.mesh.sculpt_add()
    obj = bpy.context.object
    if is_chosen_first:
        obj.data.sculpt.lod = "MEDIUM"
    obj.data.vertices[20].co *= 0.9
    obj.data.sculpt.lod = "MEDIUM"
    assert any("lower level" in note for note in bake_object(bpy.context, obj).notes) == is_chosen_first
