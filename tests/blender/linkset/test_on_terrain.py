"""What stands on a terrain in the scene stands on it in the archive."""

import bpy
import numpy as np
import pytest
from mathutils import Matrix
from PIL import Image

from tests.blender.prims import activate, add
from tests.height_files import archive_ground
from tests.lossless import prims


def slope(folder, size):
    """With ground that differs in every direction."""
    north, east = np.mgrid[1:0:33j, 0:1:33j]
    Image.fromarray((65535 * (2 * east + north) / 3).astype(np.uint16)).save(folder / "slope.png")
    bpy.ops.import_mesh.height_field(filepath=str(folder / "slope.png"), size=size, z_scale=30)
    return bpy.context.object


def put_on(terrain, *shares):
    bpy.context.view_layer.update()
    corners = np.array([terrain.matrix_world @ each.co for each in terrain.data.vertices])[:, :2]
    x, y = corners.min(axis=0) + np.rint(np.ptp(corners, axis=0) * shares)
    _, point, *_ = bpy.context.scene.ray_cast(bpy.context.view_layer.depsgraph, (x, y, 999), (0, 0, -1))
    add().location = point


@pytest.mark.parametrize(("size", "side"), [(10, 256), (200, 256), (255, 256), (262, 256), (300, 512)])
@pytest.mark.parametrize("change", ["", "turned", "mirrored", "origin", "oblong"])
def test_a_prim_keeps_its_footing(tmp_path, save, size, side, change):
    terrain = slope(tmp_path, size)
    terrain.location = -40, 7, 3
    if change == "origin":
        activate(terrain)
        bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY")
    turns = {"turned": Matrix.Rotation(np.pi / 2, 4, "Z"), "mirrored": Matrix.Diagonal((-1, 1, 1, 1))}
    terrain.matrix_basis @= turns.get(change, Matrix.Diagonal((1, 0.6 if change == "oblong" else 1, 1, 1)))
    put_on(terrain, 0.7, 0.3)
    heights, _ = archive_ground(path := save(use_selection=False))
    x, y, z = (float(prims(path)[0][f"GroupPosition/{axis}"]) for axis in "XYZ")
    assert heights.shape == (side, side)
    assert heights[round(y), round(x)] == pytest.approx(z, abs=0.05)


def test_alone_it_fills_the_region_and_the_starting_cube_stays_behind(tmp_path, save, notes):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    slope(tmp_path, 10)
    heights, _ = archive_ground(path := save(use_selection=False))
    assert (heights[0, 127], heights[-1, -1]) == pytest.approx((20 * 127 / 255, 30), abs=0.01)
    assert not prims(path)
    assert "stretched" in notes[0]


def test_ground_larger_than_any_region_is_refused_under_a_prim(tmp_path, save):
    put_on(slope(tmp_path, 5000), 0.5, 0.5)
    with pytest.raises(RuntimeError, match="at most 4,096 m wide"):
        save(use_selection=False)
