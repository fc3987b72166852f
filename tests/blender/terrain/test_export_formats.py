import re

import bpy
import numpy as np
import pytest
from PIL import Image

from tests.blender.terrain.grounds import ISLAND, export, real_place
from tests.elevation_files import SOUTH, WEST, write_raster
from tests.height_files import exr_channels, square
from tests.terrains import fractal

GREYS = (fractal(65) * 50 + 999).astype("<u2")
REGION = fractal(256) / 17 + 3


@pytest.mark.parametrize(
    ("samples", "options"),
    [
        (GREYS, {}),
        (GREYS, {"size": 1000, "z_scale": 600, "flip_rows": True}),
        (GREYS.astype(">u2"), {"quads": True}),
        ((GREYS >> 8).astype("u1"), {}),
        ((GREYS / 65535).astype("<f4"), {}),
    ],
    ids=["Unity", "flipped", "big-endian", "8-bit", "float"],
)
def test_a_raw_goes_back_as_it_came(load, tmp_path, samples, options):
    load(samples.tobytes(), "land.raw", **options)
    assert export(tmp_path / "a.raw").read_bytes() == samples.tobytes()


def test_a_real_unity_raw_goes_back_and_can_become_a_region(load, tmp_path, samples):
    load(path := samples / "terrain/unity/terrain.raw")
    assert export(tmp_path / "a.raw").read_bytes() == path.read_bytes()
    assert export(tmp_path / "a.raw", target="UNITY").read_bytes() == path.read_bytes()
    assert len(export(tmp_path / "a.raw", target="REGION").read_bytes()) == 13 * 256 * 256


def test_ground_raised_beyond_white_gets_a_new_range_and_says_so(load, tmp_path, capfd):
    load(GREYS.tobytes(), "land.r16", z_scale=100).scale.z = 2
    assert np.ptp(square(export(tmp_path / "a.r16"), "<u2")) == 65535
    assert "no longer fits" in capfd.readouterr().out


def test_a_picture_s_report_gives_the_error_that_opensimulator_has(load, tmp_path, capfd):
    load(REGION.tobytes(), "land.r32")
    high_bytes = np.asarray(Image.open(export(tmp_path / "a.png")))[::-1] // 256
    told = float(re.search(r"largest error (\S+) m", capfd.readouterr().out)[1])
    assert told == pytest.approx(np.abs(high_bytes / 255 * 128 - REGION).max(), rel=1e-3)
    assert told > 0.4


def test_an_exr_holds_the_exact_heights_and_leaves_no_image(load, tmp_path):
    real_place(ISLAND - 400.123)
    images = len(bpy.data.images)
    channels = exr_channels(export(tmp_path / "a.exr").read_bytes())
    for name in "RGB":
        assert np.array_equal(channels[name][::-1], ISLAND - 400.123)
    assert len(bpy.data.images) == images
    load(GREYS)
    assert exr_channels(export(tmp_path / "a.exr").read_bytes())["R"][::-1] == pytest.approx(GREYS / 65535)


def geotiff(path):
    """The heights, the size of a pixel, the north-west corner and the EPSG code."""
    with Image.open(path) as picture:
        keys = np.reshape(picture.tag_v2.get(34735, ()), (-1, 4))
        code = next((value for key, _, _, value in keys if key == 3072), None)
        return np.asarray(picture)[::-1], picture.tag_v2[33550][:2], picture.tag_v2[33922][3:5], code


@pytest.mark.parametrize("scale", [1, 0.001])
def test_a_geotiff_has_its_place_and_true_heights_wherever_it_is_shown(tmp_path, scale):
    obj = real_place(scale=scale)
    obj.location, obj.scale = (7, 8, 9), (0.5, 0.5, 0.5)
    heights, *place = geotiff(export(tmp_path / "a.tif"))
    assert heights == pytest.approx(ISLAND, abs=1e-3)
    assert place == [pytest.approx((30, 30)), pytest.approx((500_000, 4_006_030), abs=1e-3), 32633]


def test_resampled_tiles_of_a_geotiff_keep_their_places(tmp_path):
    real_place()
    export(tmp_path / "a.tif", split=(2, 2), columns=76, rows=51)
    heights, pixel, corner, _ = geotiff(tmp_path / "a_x1_y1.tif")
    assert heights == pytest.approx(ISLAND[:101:2, 150::2], abs=1e-3)
    assert (*pixel, *corner) == pytest.approx((60, 60, 500_015 + 4500 - 30, 4_000_015 + 3000 + 30), abs=1e-3)


def test_a_mirrored_terrain_is_given_no_false_place(tmp_path, capfd):
    real_place().scale.x = -1
    heights, pixel, _, code = geotiff(export(tmp_path / "a.tif"))
    assert heights == pytest.approx(ISLAND[:, ::-1], abs=1e-3)
    assert (pixel, code) == (pytest.approx((30, 30)), None)
    assert "place on the globe is left out" in capfd.readouterr().out


def island_at(x, y):
    return np.maximum(893 * (1 - np.hypot(x - 5100, y - 3300) / 2500), 0) - 50


def test_unity_s_tiles_share_their_edges_and_one_range(tmp_path):
    real_place(ISLAND - 50)
    export(tmp_path / "a.raw", target="UNITY", split=(3, 2))
    text = (tmp_path / "a_Unity.txt").read_text()
    width, tall, length, low = map(
        float, re.search(r"X (\S+) Y (\S+) Z (\S+), Position Y (\S+)", text).groups()
    )
    tiles = {(x, y): square(tmp_path / f"a_x{x}_y{y}.raw", "<u2") for x in range(3) for y in range(2)}
    for (x, y), tile in tiles.items():
        north, east = np.mgrid[:129, :129] / 128
        expected = island_at((x + east) * width, (y + north) * length)
        assert low + tile / 65535 * tall == pytest.approx(expected, abs=4)
    assert np.array_equal(tiles[1, 0][:, -1], tiles[2, 0][:, 0])
    assert np.array_equal(tiles[1, 0][-1], tiles[1, 1][0])


@pytest.mark.parametrize("suffix", [".r16", ".png"])
def test_unreal_s_tiles_start_in_the_north_and_its_settings_give_the_heights(tmp_path, suffix):
    real_place(ISLAND - 50)
    export(tmp_path / f"a{suffix}", target="UNREAL", split=(1, 2))
    text = (tmp_path / "a_Unreal.txt").read_text()
    east, south, up, middle = map(
        float, re.search(r"X (\S+) Y (\S+) Z (\S+), Location Z (\S+)", text).groups()
    )
    for number in (0, 1):
        path = tmp_path / f"a_x0_y{number}{suffix}"
        tile = square(path, "<u2") if suffix == ".r16" else np.asarray(Image.open(path))
        row, column = np.mgrid[:505, :505]
        expected = island_at(column * east / 100, 6000 - (row + 504 * number) * south / 100)
        assert ((tile - 32768.0) / 128 * up + middle) / 100 == pytest.approx(expected, abs=4)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [("a.r32", {"target": "UNITY"}, "takes no .r32"), ("a.r16", {"target": "UNITY", "columns": 512}, "513")],
)
def test_what_an_engine_does_not_take_is_refused(tmp_path, name, options, cause):
    real_place()
    with pytest.raises(RuntimeError, match=cause):
        export(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_selected_terrains_are_one_ground_and_hidden_ones_are_left_out(load, tmp_path):
    wide = fractal(256, 768) / 17 + 3
    parts = [load(wide[:, x : x + 256].tobytes(), f"{x}.r32") for x in (0, 256, 512)]
    for number, part in enumerate(parts):
        part.location = (100 + 256 * number, 50, 0)
        part.select_set(number > 0)
    assert export(tmp_path / "a.r32").read_bytes() == wide[:, 256:].tobytes()
    bpy.ops.mesh.primitive_cube_add(size=900)
    assert export(tmp_path / "a.r32", use_selection=False).read_bytes() == wide.tobytes()
    parts[2].hide_set(True)
    assert export(tmp_path / "a.r32", use_selection=False).read_bytes() == wide[:, :512].tobytes()


def test_a_mesh_that_is_selected_with_a_terrain_is_no_part_of_the_ground(load, tmp_path, capfd):
    terrain = load(REGION.tobytes(), "land.r32")
    bpy.ops.mesh.primitive_cube_add(size=21, location=(100, 50, 80))
    terrain.select_set(True)
    assert export(tmp_path / "a.r32").read_bytes() == REGION.tobytes()
    assert "Cube had no part" in capfd.readouterr().out


@pytest.mark.parametrize("active", [0, 3])
def test_imported_pieces_go_back_as_one_geotiff_in_their_place(tmp_path, active):
    whole = fractal(60, 80)
    files = [
        {
            "name": write_raster(
                tmp_path / f"{x}-{y}.tif", whole[y : y + 30, x : x + 40], WEST + 7.3 * x, SOUTH + 7.3 * y, 7.3
            ).name
        }
        for x in (0, 40)
        for y in (0, 30)
    ]
    bpy.context.scene.cursor.location = (11.1, 22.2, 3.3)
    bpy.ops.import_mesh.height_field(directory=str(tmp_path), files=files, tiles="PIECES")
    bpy.context.view_layer.objects.active = bpy.context.selected_objects[active]
    heights, pixel, corner, _ = geotiff(export(tmp_path / "whole.tif"))
    assert heights == pytest.approx(whole, abs=1e-4)
    assert (*pixel, *corner) == pytest.approx((7.3, 7.3, WEST, SOUTH + 7.3 * 60), abs=1e-3)


def test_a_geotiff_marks_the_holes_that_are_shown(load, tmp_path):
    holed = REGION[:40, :50].copy()
    holed[10:15, 20:30] = np.nan
    load(write_raster(tmp_path / "holed.tif", holed), no_data="HOLE")
    assert np.array_equal(geotiff(export(tmp_path / "a.tif"))[0], holed, equal_nan=True)
    with Image.open(tmp_path / "a.tif") as picture:
        assert picture.tag_v2[42113] == "nan"
    load(tmp_path / "holed.tif")
    assert np.isfinite(geotiff(export(tmp_path / "a.tif"))[0]).all()
