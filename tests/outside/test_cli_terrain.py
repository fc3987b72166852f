import json
import struct

import numpy as np
import pytest
from PIL import Image

from tests.elevation_files import SOUTH, WEST, write_raster
from tests.height_files import archive_ground, square
from tests.outside.command_line import listing
from tests.terrains import fractal

GROUND = fractal(120, 180) / 5 + 400  # 1,790 x 1,190 m


@pytest.fixture
def download(tmp_path):
    """Two tiles in the folder `in`."""
    (tmp_path / "in").mkdir()
    for name, x in (("west", 0), ("east", 90)):
        write_raster(tmp_path / f"in/{name}.tif", GROUND[:, x : x + 90], west=WEST + 10 * x)


def gltf_nodes(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])["nodes"]


def test_one_command_crops_tiles_and_makes_a_region(run, tmp_path, download):
    crop = ["--crop", "center", "--crop-coordinates", "file", "--crop-width", 1000]
    crop += ["--crop-center", f"{WEST + 905}, {SOUTH + 605}"]
    done = run("terrain", "in/west.tif", "in/east.tif", *crop, "-o", "land.r32", "--json")
    heights, part = square(tmp_path / "land.r32"), GROUND[10:111, 40:141]
    assert heights.shape == (256, 256)
    assert heights[::51, ::51] == pytest.approx(21 + (part[::20, ::20] - part.min()) * 0.255, abs=0.2)
    assert json.loads(done.stdout)["figures"]["written"]["scale"] == pytest.approx(0.255)


def test_a_folder_becomes_one_file_again_only_when_a_tile_changes(run, tmp_path, download):
    arguments = "terrain", "in", "-o", "in/whole.tif", "--skip-unchanged"
    assert "and 1 more ->" in run(*arguments).stdout
    assert np.array_equal(np.asarray(Image.open(tmp_path / "in/whole.tif"))[::-1], GROUND)
    assert "(unchanged)" in run(*arguments).stdout
    write_raster(tmp_path / "in/west.tif", GROUND[:, :90] + 1)
    run(*arguments)
    assert np.asarray(Image.open(tmp_path / "in/whole.tif"))[-1, 0] == GROUND[0, 0] + 1


def test_regions_for_an_archive_and_tiles_for_an_engine(run, tmp_path, download):
    said = run("terrain", "in", "-o", "land.oar", "--split", 3, 2, "--peak-height", 80, "--solid").stdout
    heights, waters = archive_ground(tmp_path / "land.oar")
    assert (heights.shape, heights.max(), waters) == ((512, 768), pytest.approx(80), {20})
    assert "no use for --solid" in said
    run("terrain", "in", "-o", "out/a.r16", "--target", "unity", "--split", 2, 1, "--out-columns", 65)
    assert listing(tmp_path / "out") == ["a_Unity.txt", "a_x0_y0.r16", "a_x1_y0.r16"]
    assert square(tmp_path / "out/a_x1_y0.r16", "<u2").shape == (65, 65)


def test_a_model_of_tiles_holds_their_levels_and_nothing_else(run, tmp_path, download):
    run("terrain", "in", "-o", "land.glb", "--split", 2, 1, "--levels", 2, "--max-error", 1)
    names = {node["name"] for node in gltf_nodes(tmp_path / "land.glb")}
    assert names == {f"Terrain_x{x}_y0{ending}" for x in (0, 1) for ending in ("", "_LOD0", "_LOD1")}


def test_regions_are_converted_side_by_side_and_byte_for_byte(run, tmp_path):
    regions = {"a.r32": fractal(256) / 17, "b.r32": fractal(256) / 1001}
    for name, heights in regions.items():
        heights.tofile(tmp_path / name)
    run("terrain", *regions, "-o", "out", "--format", "r32", "--jobs", 2)
    for name, heights in regions.items():
        assert (tmp_path / "out" / name).read_bytes() == heights.tobytes()
    assert "2 grounds" in run("terrain", *regions, "-o", "both.r32", code=1).stderr


def test_a_damaged_tile_or_an_input_in_the_way_stops_it(run, tmp_path, download):
    before = (tmp_path / "in/west.tif").read_bytes()
    assert "overwrite the input" in run("terrain", "in", "-o", "in/west.tif", code=1).stderr
    assert (tmp_path / "in/west.tif").read_bytes() == before
    (tmp_path / "in/west.tif").write_bytes(before[:900])
    assert "west.tif" in run("terrain", "in", "-o", "land.r32", code=1).stderr
    assert not (tmp_path / "land.r32").exists()


def test_a_geotiff_gets_no_ground_where_a_tile_is_missing(run, tmp_path, download):
    write_raster(tmp_path / "in/far.tif", GROUND[:, :90], west=WEST + 2700)
    run("terrain", "in", "-o", "whole.tif")
    expected = np.hstack([GROUND, np.full((120, 90), np.nan), GROUND[:, :90]])
    assert np.array_equal(np.asarray(Image.open(tmp_path / "whole.tif"))[::-1], expected, equal_nan=True)
