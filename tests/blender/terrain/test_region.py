import bpy
import numpy as np
import pytest

from sculpt_addon.blender.core import meshes
from sculpt_addon.blender.model.kinds import is_terrain
from sculpt_addon.blender.model.terrain.region import terrain_object
from tests.height_files import archive_ground


def ground(columns, rows):
    y, x = np.mgrid[:rows, :columns]
    return (21 + 6 * np.sin(x / 31) * np.cos(y / 17) + x / 50).astype("<f4")


def exported(folder):
    bpy.ops.export_scene.linkset(filepath=str(folder / "out.oar"), use_selection=False)
    return archive_ground(folder / "out.oar")[0].astype("<f4")


def in_scene(heights, **options):
    obj = terrain_object("Land", heights.tobytes(), **options)
    bpy.context.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    return obj


@pytest.mark.parametrize("size", [(256, 256), (512, 256), (256, 1024)])
@pytest.mark.parametrize("told", [True, False])
def test_a_region_comes_in_metres_and_goes_back_byte_for_byte(tmp_path, size, told):
    heights = ground(*size)
    heights[3, 4] = -0.0
    obj = in_scene(heights, size=size if told else None)
    obj.location = (256, 512, 7)
    assert is_terrain(obj)
    assert tuple(obj.data.vertices[-1].co) == (size[0] - 1, size[1] - 1, heights[-1, -1])
    written = exported(tmp_path)
    assert (written.shape, written.tobytes()) == (heights.shape, heights.tobytes())


def test_a_stroke_that_drags_the_edge_changes_only_the_ground_under_it(tmp_path):
    heights = ground(256, 256)
    obj = in_scene(heights)
    positions = meshes.read_positions(obj.data)
    pull = np.maximum(1 - np.hypot(positions[:, 0] - 5, positions[:, 1] - 100) / 30, 0) ** 2
    meshes.write_attribute(
        obj.data, "position", "FLOAT_VECTOR", "POINT", positions + np.outer(pull, (-9, 2, 12))
    )
    obj.data.update()
    written = exported(tmp_path)
    assert written[:, 40:].tobytes() == heights[:, 40:].tobytes()
    for x, y in [(1, 100), (6, 95), (15, 110)]:
        assert written[y, x] == pytest.approx(obj.ray_cast((x, y, 99), (0, 0, -1))[1].z, abs=1e-3)
        assert written[y, x] > heights[y, x] + 1


@pytest.mark.parametrize("active", ["prim", "water"])
def test_a_region_gives_its_terrain_whichever_part_of_it_is_active(tmp_path, active):
    heights = ground(256, 256)
    terrain = in_scene(heights)
    if active == "prim":
        bpy.ops.mesh.prim_add()
        terrain.select_set(True)
    else:
        bpy.ops.mesh.primitive_plane_add()
        bpy.context.object.parent, bpy.context.object.linkset.is_water = terrain, True
    bpy.ops.export_mesh.height_field(filepath=str(tmp_path / "land.r32"))
    assert (tmp_path / "land.r32").read_bytes() == heights.tobytes()
