import bpy
import numpy as np
import pytest

from sculpt_addon.blender.core import meshes
from tests.blender.terrain.grounds import real_place
from tests.terrains import fractal, heights_of

GROUND = fractal(97, 145)


def split(**options):
    assert bpy.ops.object.terrain_split(**{"split": (3, 2), "max_error": 8} | options) == {"FINISHED"}
    bpy.context.view_layer.update()
    return bpy.context.collection.objects


def in_world(obj):
    matrix = np.array(obj.matrix_world, np.float32)
    return meshes.read_positions(obj.data) @ matrix[:3, :3].T + matrix[:3, 3]


def normals_at(obj, x):
    """By their places, those of the vertices on the line."""
    corners, normals = in_world(obj)[meshes.read_faces(obj.data)[0]], obj.data.corner_normals
    return {tuple(at): normals[k].vector[:] for k, at in enumerate(corners.tolist()) if abs(at[0] - x) < 1e-3}


def test_levels_keep_their_bounds_and_are_named_for_engines():
    source = real_place(GROUND)
    objects = split()
    for level, bound in enumerate((8, 20, 50)):
        tiles = [objects[f"Isle_x{x}_y{y}_LOD{level}"] for x in range(3) for y in range(2)]
        found = [
            heights_of(
                in_world(obj) / (30, 30, 1), meshes.read_faces(obj.data)[0].reshape(-1, 3), GROUND.shape
            )
            for obj in tiles
        ]
        assert bound / 2 < np.abs(np.nan_to_num(found, nan=-1e9).max(axis=0) - GROUND).max() <= bound
        assert {obj.visible_get() for obj in tiles} == {level == 0}
        assert all(obj.parent.name == obj.name[:-5] and obj.data.name == obj.name for obj in tiles)
    assert not source.visible_get()


@pytest.mark.parametrize("levels", [(0, 0), (0, 2), (2, 1)])
def test_neighbours_have_the_same_points_and_normals_at_any_levels(levels):
    real_place(GROUND, scale=0.37)
    objects = split(max_error=3)
    west, east = (
        normals_at(objects[f"Isle_x{x}_y0_LOD{level}"], 96 * 30 * 0.37)
        for x, level in zip((1, 2), levels, strict=True)
    )
    assert len(west) > 8
    assert west.keys() == east.keys()
    assert np.abs(np.subtract([*west.values()], [east[at] for at in west])).max() < 0.02


@pytest.mark.parametrize("color_mode", ["TEXTURE", "VERTEX"])
def test_tiles_look_as_the_terrain_did_also_when_it_is_mirrored(load, color_mode):
    y, x = np.mgrid[:33, :65]
    source = load(np.dstack([x * 3, y * 7, (x * y) % 50]).astype(np.uint8), size=64, color_mode=color_mode)
    source.scale.x, source.location.x = -1, 100
    tile = split(max_error=0.1, levels=1)["land_x1_y1"]
    points = in_world(tile)
    own = np.column_stack([100 - points[:, 0], points[:, 1]])
    assert tile.data.materials[:] == source.data.materials[:]
    assert min(polygon.normal.z for polygon in tile.data.polygons) > 0
    surface = meshes.read_surface(tile.data)
    assert surface.uvs == pytest.approx(own[surface.corners] / (64, 32), abs=1e-5)
    if color_mode == "VERTEX":
        assert meshes.read_attribute(tile.data, "Color")[:, :2] * 255 == pytest.approx(own * (3, 7), abs=0.6)


def test_a_budget_is_for_all_the_tiles_and_a_second_split_keeps_the_endings():
    source = real_place(GROUND)
    assert (
        1990
        <= sum(len(obj.data.polygons) for obj in split(max_error=0, max_triangles=2000, levels=1))
        <= 2000
    )
    source.hide_set(False)
    bpy.ops.object.select_all(action="DESELECT")
    source.select_set(True)
    assert "Isle-2_x0_y0_LOD1" in split()


def test_an_ordinary_mesh_keeps_its_outline():
    bpy.ops.mesh.primitive_cone_add(radius1=10, depth=4, location=(5, 5, 2))
    points = np.concatenate([in_world(obj) for obj in split(max_error=0.05, levels=1)])
    radii = np.hypot(*(points[:, :2] - 5).T)
    assert 9.9 < radii.max() < 10.001
    assert points[:, 2] == pytest.approx(4 - 0.4 * radii, abs=0.03)


def test_too_many_tiles_are_refused_and_nothing_changes():
    source = real_place(GROUND[:5, :5])
    with pytest.raises(RuntimeError, match="Ask for fewer"):
        split(split=(9, 1))
    assert bpy.context.visible_objects == [source] == bpy.data.objects[:]


def test_with_nothing_given_the_error_follows_the_height_range(capfd):
    real_place(GROUND[:40, :40] * 3)
    assert bpy.ops.object.terrain_split() == {"FINISHED"}
    error = float(capfd.readouterr().out.split("16 tiles: LOD0")[1].split()[3])
    assert 0.8 < error / (np.ptp(GROUND[:40, :40] * 3) / 500) <= 1.001
