import bpy
import numpy as np
import pytest

from sculpt_addon.blender.core import meshes
from tests.made_sculpts import LODS
from tests.viewer_sculpts import MAPS, farthest, load, viewer_bytes, viewer_points


def positions(obj):
    return np.array([vertex.co for vertex in obj.data.vertices])


def edited_sphere():
    bpy.ops.mesh.sculpt_add(shape="SPHERE")
    obj = bpy.context.active_object
    for vertex in obj.data.vertices:
        vertex.co.x += 0.3 * np.sin(4 * vertex.co.z) + 0.1
    obj.scale = 1, 2, 3
    bpy.context.view_layer.update()
    return obj


def bumpy_grid():
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=32, y_subdivisions=32)
    for vertex in bpy.context.active_object.data.vertices:
        vertex.co.z = np.sin(3 * vertex.co.x) * vertex.co.y
    return bpy.context.active_object


def test_the_preview_is_what_the_export_gives_at_each_level(tmp_path):
    obj = edited_sphere()
    before = positions(obj)
    bpy.ops.object.sculpt_preview()
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "map.png"))
    levels = sorted(set(bpy.data.objects) - {obj}, key=lambda level: level.location.x)
    assert np.array_equal(positions(obj), before)
    assert np.diff([level.location.x for level in levels]).min() > levels[0].scale.x
    for level, lod in zip(levels, LODS, strict=True):
        expected = viewer_points(tmp_path / "map.png", "SPHERE", lod)
        shown = positions(level) * level.scale
        shown, expected = shown - shown.min(axis=0), expected - expected.min(axis=(0, 1))
        assert max(farthest(shown, expected), farthest(expected, shown)) < 1e-5


def test_a_new_preview_replaces_the_last_and_removing_it_leaves_nothing():
    edited_sphere()
    kinds = bpy.data.objects, bpy.data.meshes, bpy.data.images, bpy.data.collections, bpy.data.materials
    before = [len(kind) for kind in kinds]
    bpy.ops.object.sculpt_preview()
    bpy.ops.object.sculpt_preview(map_size="32x32")
    assert len(bpy.data.objects) == 5
    bpy.ops.object.sculpt_preview_remove()
    assert [len(kind) for kind in kinds] == before


def test_a_preview_that_was_edited_is_kept():
    edited_sphere()
    bpy.ops.object.sculpt_preview()
    bpy.data.objects["Low"].data.vertices[3].co.x += 0.2
    bpy.ops.object.sculpt_preview_remove()
    assert set(bpy.context.scene.objects.keys()) == {"Sculpt Sphere", "Low"}
    assert not bpy.data.objects["Low"].modifiers


def test_the_preview_has_the_viewers_triangles_and_weights_normals_by_area(tmp_path):
    bpy.ops.import_mesh.sculpt_map(filepath=str(path := MAPS / "blob-64x64.png"), stitching="PLANE")
    bpy.ops.object.sculpt_preview()
    points = viewer_bytes(load(path), "PLANE").reshape(-1, 3) / 255 - 0.5
    grid = np.arange(33 * 33).reshape(33, 33)
    a, b, k, d = (each.ravel() for each in (grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]))
    triangles = np.concatenate([np.c_[a, k, d], np.c_[a, b, k]])
    first, second, third = points[triangles.T]
    sums = np.zeros(points.shape)
    np.add.at(sums, triangles, np.cross(second - first, third - first)[:, None])

    with meshes.evaluated_mesh(bpy.context, bpy.data.objects["High"]) as mesh:
        corners, normals = meshes.read_faces(mesh)[0], meshes.read_array(mesh.corner_normals, "vector", 3)
        shown = corners[meshes.read_triangles(mesh)]
    assert set(map(frozenset, shown.tolist())) == set(map(frozenset, triangles.tolist()))
    cosines = (normals * sums[corners]).sum(axis=1) / np.linalg.norm(sums[corners], axis=1)
    assert np.quantile(cosines, 0.02) > 0.999

    bpy.ops.object.select_all(action="DESELECT")
    bpy.data.objects["Low"].select_set(True)
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "low.png"))
    assert np.array_equal(load(tmp_path / "low.png"), load(path))


@pytest.mark.parametrize(("make", "stitching"), [(edited_sphere, "SPHERE"), (bumpy_grid, "PLANE")])
@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
def test_after_snapping_the_export_moves_nothing(tmp_path, make, stitching, mode):
    obj = make()
    before = positions(obj)
    bpy.ops.object.mode_set(mode=mode)
    bpy.ops.object.sculpt_snap()
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "map.png"))
    assert farthest(positions(obj) * obj.scale, viewer_points(tmp_path / "map.png", stitching)) < 1e-4
    assert 0 < np.abs(positions(obj) - before).max() < 1.001 / 255


def test_snapping_an_unedited_sculpt_leaves_it_live():
    bpy.ops.mesh.sculpt_add(shape="TORUS")
    bpy.ops.object.sculpt_snap()
    bpy.context.active_object.data.sculpt.lod = "LOW"
    assert len(bpy.context.active_object.data.polygons) == 64


@pytest.mark.parametrize("operator", ["sculpt_snap", "sculpt_preview"])
def test_a_mesh_that_is_no_grid_is_refused(operator):
    bpy.ops.mesh.primitive_monkey_add()
    with pytest.raises(RuntimeError, match="Suzanne: "):
        getattr(bpy.ops.object, operator)()
    assert len(bpy.data.objects) == 1
