import io

import bpy
import numpy as np
import pytest
from PIL import Image

from sculpt_addon.blender.core import meshes
from tests.terrains import fractal

REGION = fractal(256) / 17 + 3
SMALL = REGION[:33, :33].copy()


@pytest.fixture
def save(tmp_path):
    def save(name="out.r32", **options):
        assert bpy.ops.export_mesh.height_field(filepath=str(tmp_path / name), **options) == {"FINISHED"}
        return (tmp_path / name).read_bytes()

    return save


def floats(data, columns):
    return np.frombuffer(data, "<f4").reshape(-1, columns)


@pytest.mark.parametrize(
    "options",
    [{}, {"quads": True}, {"size": 10}, {"size": 77.7, "z_scale": 0.37}, {"solid": True, "size": 3}],
)
@pytest.mark.parametrize("heights", [REGION, REGION / 70, SMALL - 50], ids=["metres", "0 to 1", "sunk"])
def test_an_unedited_r32_comes_back_byte_for_byte(load, save, heights, options):
    bpy.context.scene.cursor.location = (0.1, 0.2, 0.3)
    load(heights.tobytes(), "land.r32", **options)
    assert save() == heights.tobytes()


def test_real_regions_come_back(load, save, samples):
    paths = [path for path in (samples / "terrain/opensim").iterdir() if path.suffix != ".png"]
    assert paths
    for path in paths:
        load(path)
        written, original = save(f"out{path.suffix}"), path.read_bytes()
        if path.suffix == ".raw":
            cells = [
                np.frombuffer(data, np.uint8).reshape(-1, 13).astype(int) for data in (written, original)
            ]
            written, original = (np.column_stack([c[:, 0] * c[:, 1], c[:, 2:11]]).tobytes() for c in cells)
        assert written == original


def test_a_sculpted_raw_keeps_its_parcels(load, save, tmp_path):
    cells = np.random.default_rng(0).integers(0, 256, (256, 256, 13), np.uint8)
    cells[..., 0], cells[..., 1:3] = REGION, (128, 20)
    load(cells.tobytes(), "land.raw").data.vertices[0].co.z = 99
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "land.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "land.blend"))
    written = np.frombuffer(save("out.raw"), np.uint8).reshape(256, 256, 13)
    assert np.array_equal(written[..., 2:11], cells[..., 2:11])
    assert int(written[-1, 0, 0]) * int(written[-1, 0, 1]) == 99 * 128
    larger = np.frombuffer(save("large.raw", region_size=512), np.uint8).reshape(512, 512, 13)
    assert not larger[..., 3:7].any()


def test_raw_reports_its_error_and_keeps_the_water(load, save, capfd):
    load(REGION.tobytes(), "land.r32").data.height_field.water_height = 33
    data = save("out.raw")
    cells = np.frombuffer(data, np.uint8).reshape(256, 256, 13)[::-1].astype(float)
    error = np.abs(cells[..., 0] * cells[..., 1] / 128 - REGION).max()
    assert float(capfd.readouterr().out.split("largest error ")[1].split()[0]) == pytest.approx(
        error, rel=1e-3
    )
    assert load(data, "again.raw").data.height_field.water_height == 33


def test_heights_that_raw_cannot_hold_are_refused_unless_clamped(load, save, tmp_path):
    load((SMALL - SMALL.mean()).tobytes(), "land.r32")
    (tmp_path / "out.raw").write_bytes(b"kept")
    with pytest.raises(RuntimeError, match="Turn on Clamp"):
        save("out.raw")
    assert (tmp_path / "out.raw").read_bytes() == b"kept"
    assert len(save("out.raw", clamp=True)) == 13 * SMALL.size


def test_a_region_s_picture_follows_opensimulator_s_rule(load, save):
    load(REGION.tobytes(), "land.r32")
    samples = np.asarray(Image.open(io.BytesIO(save("out.png"))))[::-1]
    assert np.abs(samples / 65535 * 128 - REGION).max() < 0.001


def test_a_picture_brings_back_its_metres(load, save):
    first = meshes.read_positions(load((SMALL * 30 - 900).tobytes(), "land.r32").data)
    assert meshes.read_positions(load(save("out.png"), "again.png").data) == pytest.approx(first, abs=0.02)


def test_a_sixteen_bit_picture_keeps_its_greys(load, save):
    greys = (fractal(30, 50) * 40 + 99).astype(np.uint16)
    load(greys)
    assert np.array_equal(np.asarray(Image.open(io.BytesIO(save("out.png"))))[::-1], greys)


def test_a_simplified_terrain_returns_to_its_grid(load, save):
    load(REGION.tobytes(), "land.r32", max_error=1)
    assert 0.9 < np.abs(floats(save(), 256) - REGION).max() <= 1


def test_scale_modifiers_and_edit_mode_count(load, save):
    obj = load(SMALL.tobytes(), "land.r32")
    obj.scale = (3, 3, 2)
    lift = obj.modifiers.new("Lift", "DISPLACE")
    lift.direction, lift.mid_level = "Z", 0
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 0, 10))
    assert floats(save(), 33) == pytest.approx(2 * (SMALL + 1) + 10, abs=1e-4)
    assert obj.mode == "EDIT"


def test_applied_scale_and_turns_move_the_grid_with_the_mesh(load, save):
    obj = load(REGION[:33, :65].tobytes(), "land.r32", columns=65)
    obj.scale, obj.rotation_euler = (0.5, 0.5, 1), (0, 0, np.pi / 2)
    turned = np.rot90(REGION[:33, :65], -1)
    assert floats(save(), 33) == pytest.approx(turned, abs=1e-3)
    bpy.ops.object.transform_apply()
    assert floats(save(), 33) == pytest.approx(turned, abs=1e-3)


def test_multires_is_measured_at_its_sculpting_level_and_left_as_it_was(load, save):
    obj = load(SMALL.tobytes(), "land.r32", quads=True)
    multires = obj.modifiers.new("Multires", "MULTIRES")
    bpy.ops.object.multires_subdivide(modifier="Multires")
    smooth = save()
    multires.levels = 0
    bpy.ops.object.mode_set(mode="SCULPT")
    assert floats(save(), 33) == pytest.approx(floats(smooth, 33), abs=1e-4)
    assert smooth != SMALL.tobytes()
    assert (obj.mode, multires.levels) == ("SCULPT", 0)


def test_any_mesh_becomes_a_region_measured_from_the_world(save):
    bpy.ops.mesh.primitive_plane_add(size=2, location=(5, 5, 21), rotation=(0, np.arctan(-0.5), 0))
    assert floats(save(), 256)[100] == pytest.approx(21 + np.linspace(-1, 1, 256) / 5**0.5, abs=1e-4)
    assert len(save(columns=512)) == 4 * 512 * 512


def test_the_format_follows_the_name(load, save):
    load(SMALL.tobytes(), "land.r32")
    with pytest.raises(RuntimeError, match="End its name in"):
        save("out.obj")


def test_an_object_with_no_ground_is_refused(save):
    bpy.ops.mesh.primitive_plane_add(rotation=(np.pi / 2, 0, 0))
    with pytest.raises(RuntimeError, match="Plane: it covers no ground"):
        save()


def test_a_r32_of_fractions_goes_to_second_life_as_it_is_shown(load, save):
    shown = meshes.read_positions(load((SMALL / 70).tobytes(), "land.r32").data)[:, 2]
    assert meshes.read_positions(load(save("out.raw"), "again.raw").data)[:, 2] == pytest.approx(
        shown, abs=0.01
    )


def test_a_shrunken_region_s_picture_has_its_true_size(load, save):
    load(SMALL.tobytes(), "land.r32", size=2)
    assert tuple(load(save("out.png"), "again.png").dimensions) == pytest.approx(
        (32, 32, np.ptp(SMALL)), abs=0.01
    )


def test_a_full_grid_bakes_to_a_sculpt_map(load, tmp_path):
    before = tuple(load(SMALL.tobytes(), "land.r32").dimensions)
    assert bpy.ops.export_mesh.sculpt_map(filepath=str(tmp_path / "map.png")) == {"FINISHED"}
    blue = np.asarray(Image.open(tmp_path / "map.png"))[::-1][::2, ::2, 2]
    assert blue / 255 * before[2] + SMALL.min() == pytest.approx(SMALL[:32, :32], abs=0.1)


def test_setting_the_origin_leaves_the_heights_alone(load, save):
    load(SMALL.tobytes(), "land.r32")
    bpy.ops.object.origin_set(type="ORIGIN_GEOMETRY")
    assert floats(save(), 33) == pytest.approx(SMALL, abs=1e-4)
