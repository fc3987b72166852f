import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from sculpt_addon.errors import FileError
from sculpt_addon.formats.terrain.crop import Crop, read_point
from sculpt_addon.formats.terrain.elevation import Reading
from sculpt_addon.formats.terrain.gdal import gdal
from sculpt_addon.formats.terrain.grounds import Grounds
from sculpt_addon.geometry.terrain.mosaic import shared_out
from sculpt_addon.geometry.terrain.window import Window
from tests.elevation_files import SOUTH, UTM, WEST, read_ground, read_grounds, same, write_raster, write_zip
from tests.formats.terrain.test_readers import tile as coded
from tests.terrains import fractal

GROUND = fractal(130)[:65, :97].round()
CELLS = [(x, y) for x in range(3) for y in range(2)]


def cut(x, y, shared=0):
    return GROUND[32 * y : 32 * y + 32 + shared, 32 * x : 32 * x + 32 + shared]


def geotiffs(folder, shared=0, cells=CELLS):
    return [
        write_raster(folder / f"{k}.tif", cut(x, y, shared), WEST + 320 * x, SOUTH + 320 * y)
        for k, (x, y) in enumerate(reversed(cells))
    ]


def slope(x, y):
    return (0.05 * (x - WEST) + 0.11 * (y - SOUTH)).astype(np.float32)


def places(elevation):
    rows, columns = np.indices(elevation.values.shape)
    return elevation.place.at(columns, rows)


@pytest.mark.parametrize("shared", [0, 1, 6])
@pytest.mark.parametrize("is_zipped", [False, True])
def test_tiles_join_by_their_coordinates(tmp_path, shared, is_zipped):
    paths = geotiffs(tmp_path, shared)
    elevation = read_ground(*([write_zip(tmp_path / "all.zip", paths)] if is_zipped else paths))
    assert same(elevation.values, GROUND[: 64 + shared, : 96 + shared])
    assert (elevation.place.origin, len(elevation.pieces)) == ((WEST + 5, SOUTH + 5), 6)


@pytest.mark.parametrize("names", [["W001", "E000", "E001"], ["E179", "W180", "W179"]])
def test_srtm_tiles_join_across_the_equator_and_the_meridians(tmp_path, names):
    for x, y in CELLS:
        (tmp_path / f"{['S01', 'N00'][y]}{names[x]}.hgt").write_bytes(
            cut(x, y, 1)[::-1].astype(">i2").tobytes()
        )
    elevation = read_ground(*tmp_path.iterdir())
    assert same(elevation.values, GROUND)
    assert np.multiply(elevation.cell, 32) == pytest.approx((111_319, 110_574), rel=1e-4)


@pytest.mark.parametrize("shared", [0, 1])
def test_web_tiles_join_and_a_level_one_is_read_as_the_rest(tmp_path, shared):
    expected = GROUND[: 64 + shared, : 96 + shared].copy()
    expected[: 32 + shared, : 32 + shared] = -2000
    for x, y in CELLS:
        (folder := tmp_path / f"10/{906 + x}").mkdir(parents=True, exist_ok=True)
        heights = expected[32 * y : 32 * y + 32 + shared, 32 * x : 32 * x + 32 + shared]
        Image.fromarray(coded(heights[::-1], "Terrarium")).save(folder / f"{405 - y}.png")
    elevation = read_ground(*tmp_path.glob("10/*/*.png"))
    assert same(elevation.values, expected)
    fuji = read_ground(*tmp_path.glob("10/*/*.png"), crop=Crop(((138.7274, 35.3606),), True, (2000, 2000)))
    assert np.hypot(*np.subtract(fuji.place.at(0.5, 0.5), (15_443_063, 4_212_992))) < 1000


@pytest.mark.parametrize("shared", [0, 1])
@pytest.mark.parametrize("northward", [1, -1])
@pytest.mark.parametrize("name", ["land_x{x}_y{y}.r32", "Land_Y{y:02}_X{x:02}.f32"])
def test_numbered_tiles_join_whichever_way_they_count(tmp_path, shared, northward, name):
    for x, y in CELLS:
        (tmp_path / name.format(x=x, y=1 + northward * y)).write_bytes(cut(x, y, shared).tobytes())
    (ground,) = read_grounds(*tmp_path.iterdir())
    assert same(ground.elevation.values, GROUND[: 64 + shared, : 96 + shared])
    assert (ground.name.lower(), ground.elevation.place, ground.elevation.cell) == ("land", None, (1, 1))


@given(
    st.integers(0, 99),
    st.sampled_from([0, 1]),
    st.sampled_from([0, 1]),
    st.sampled_from([0, 0.5]),
    st.booleans(),
)
def test_an_island_is_not_turned_inside_out(tmp_path_factory, seed, shared, northward, ripple, is_told):
    y, x = np.indices((64 + shared,) * 2) / (63 + shared) * 2 - 1
    island = fractal(130, seed=seed)[: len(y), : len(y)] * (1 - np.hypot(x, y)).clip(0)
    island = (island + 20.3 + ripple * np.random.default_rng(seed).random(y.shape)).astype(np.float32)
    folder = tmp_path_factory.mktemp("island")
    for x, y in np.ndindex(2, 2):
        part = island[32 * y : 32 * y + 32 + shared, 32 * x : 32 * x + 32 + shared]
        (folder / f"a_x{x}_y{y if northward else 1 - y}.r32").write_bytes(part.tobytes())
    order = ["NORTH", "SOUTH"][northward] if is_told else "AUTO"  # told the wrong way
    assert same(read_ground(*folder.iterdir(), tile_order=order).values, island) != is_told


@pytest.mark.parametrize("rows", [1, 2])
def test_numbered_pictures_may_end_in_narrow_ones_and_keep_their_colours(tmp_path, rows):
    colors = np.dstack([GROUND / 4, 250 - GROUND / 9, GROUND / 5])[: 32 * rows, :74].astype(np.uint8)
    for x, y in np.ndindex(3, rows):
        part = colors[32 * y : 32 * y + 32, 32 * x : 32 * x + 32]
        Image.fromarray(part[::-1]).save(tmp_path / f"a_x{x}_y{y}.png")
    elevation = read_ground(*tmp_path.iterdir())
    assert np.array_equal(elevation.colors(), colors)
    assert elevation.cell is None


def test_a_real_set_of_numbered_tiles(samples):
    values = read_ground(*samples.glob("terrain/opensim/coastal_*")).values
    assert values.shape == (512, 512)
    for steps in (np.abs(np.diff(values, axis=0)).mean(axis=1), np.abs(np.diff(values, axis=1)).mean(axis=0)):
        assert steps[255] == pytest.approx(steps[[254, 256]].mean(), rel=0.2)


@pytest.mark.parametrize("step", [20, 25, 10.001])
def test_a_coarser_tile_is_resampled_and_leaves_no_gap(tmp_path, step):
    def write(name, west, step):
        rows, columns = (np.indices((round(400 / step),) * 2) + 0.5) * step
        return write_raster(tmp_path / name, slope(west + columns, SOUTH + rows), west, step=step)

    elevation = read_ground(write("a.tif", WEST, step), write("b.tif", WEST + 400, 10))
    assert elevation.cell == pytest.approx((10, 10), rel=1e-3)
    errors = np.abs(elevation.values - slope(*places(elevation)))
    assert errors.max() < 0.08 * step  # past its outer samples a tile is level
    assert errors[2:-2, 2:36].max() < 0.01


def test_a_tile_in_another_coordinate_system_is_reprojected(tmp_path):
    rows, columns = (np.indices((40, 40)) + 0.5) * 10
    first = write_raster(tmp_path / "a.tif", slope(WEST + columns, SOUTH + rows))
    west, south, step = 10.2765, 45.1455, 0.0002
    rows, columns = (np.indices((40, 40)).reshape(2, -1) + 0.5) * step
    with gdal() as rasterio:
        x, y = np.array(rasterio.warp.transform("EPSG:4326", UTM, west + columns, south + rows))
    second = write_raster(tmp_path / "b.tif", slope(x, y).reshape(40, 40), west, south, step, "EPSG:4326")
    elevation = read_ground(second, first)
    assert elevation.place.crs == UTM
    errors = np.abs(elevation.values - slope(*places(elevation)))
    assert np.count_nonzero(~np.isnan(errors)) > 6000
    assert np.nanmedian(errors) < 0.1 and np.nanmax(errors) < 2


def test_a_missing_or_damaged_tile_stops_no_other(tmp_path):
    paths = geotiffs(tmp_path)
    paths[0].write_bytes(paths[0].read_bytes()[:2000])
    grounds = Grounds(paths[:-1], Reading(), None, True, lambda share: None)
    (ground,) = grounds
    expected = GROUND[:64, :96].copy()
    expected[:32, :32] = expected[32:, 64:] = np.nan
    assert same(ground.elevation.values, expected)
    assert [failure.partition(":")[0] for failure in grounds.failures] == ["0.tif"]


def test_distant_tiles_and_two_surveys_of_one_place_stay_apart(tmp_path):
    paths = geotiffs(tmp_path, cells=CELLS[:2])
    paths += [
        write_raster(tmp_path / "far.tif", cut(0, 0), WEST + 90_000),
        write_raster(tmp_path / "trees.tif", cut(0, 0) + 9),
    ]
    found = [
        (ground.name, ground.elevation.values.shape, ground.is_outlier) for ground in read_grounds(*paths)
    ]
    assert found == [("Terrain", (64, 32), False), ("far", (32, 32), True), ("trees", (32, 32), False)]


@given(st.lists(st.tuples(*[st.integers(0, 12)] * 2, *[st.integers(1, 8)] * 2), min_size=1, max_size=6))
def test_pieces_have_every_cell_of_the_tiles_once(boxes):
    tiles = [Window(x, y, x + width, y + depth) for x, y, width, depth in boxes]
    counts = np.zeros((22, 22), int)
    for number, (west, south, east, north) in shared_out(tiles):
        counts[south:north, west:east] += 1
        assert (
            np.subtract(
                (west, south, tiles[number].east, tiles[number].north),
                (*tiles[number][:2], east - 1, north - 1),
            )
            >= 0
        ).all()
    assert counts.max() == 1
    assert all(counts[south:north, west:east].all() for west, south, east, north in tiles)


@pytest.fixture(scope="module")
def tiled(tmp_path_factory):
    return geotiffs(tmp_path_factory.mktemp("tiles"))


@given(st.integers(0, 90), st.integers(0, 60), st.integers(2, 96), st.integers(2, 64))
def test_a_crop_across_tiles_has_the_samples_inside_it(tiled, x, y, width, depth):
    corners = (WEST + 10 * x, SOUTH + 10 * (y + depth)), (WEST + 10 * (x + width), SOUTH + 10 * y)
    (ground,) = read_grounds(*tiled, crop=Crop(corners, False))
    assert same(ground.elevation.values, GROUND[:64, :96][y : y + depth, x : x + width])
    assert ground.elevation.place.origin == (WEST + 10 * x + 5, SOUTH + 10 * y + 5)
    assert bool(ground.warnings) == (x + width > 97 or y + depth > 65)


def test_a_crop_by_latitude_and_longitude_heeds_the_datum(tmp_path):
    """The Ordnance Survey's worked example, at Caister. The two datums differ by 130 m there."""
    path = write_raster(tmp_path / "a.tif", GROUND, 651_000, 313_000, crs="EPSG:27700")
    crop = Crop((read_point("52°39'28.72\"N 1°42'57.79\"E", True, ""),), True, (200, 100))
    elevation = read_ground(path, crop=crop)
    assert elevation.values.shape == (10, 20)
    assert elevation.place.at(9.5, 4.5) == pytest.approx((651_410, 313_177), abs=8)


def test_a_crop_reads_only_its_window_of_a_file_past_the_limit(tmp_path):
    with gdal() as rasterio:
        place = {"crs": UTM, "transform": rasterio.Affine(1, 0, WEST, 0, -1, SOUTH + 70_000)}
        layout = {
            "tiled": True,
            "sparse_ok": True,
            "blockxsize": 1024,
            "blockysize": 1024,
            "compress": "deflate",
        }
        with rasterio.open(
            tmp_path / "a.tif", "w", "GTiff", 70_000, 70_000, 1, dtype="float32", **place, **layout
        ) as file:
            file.write(GROUND[::-1], 1, window=((1000, 1065), (66_000, 66_097)))
    with pytest.raises(FileError, match="Set Crop"):
        read_ground(tmp_path / "a.tif")
    crop = Crop(((WEST + 66_048.5, SOUTH + 68_967.5),), False, (96, 64))
    assert same(read_ground(tmp_path / "a.tif", crop=crop).values, GROUND)


def test_a_file_with_no_place_is_cropped_in_samples_after_it_is_swapped(tmp_path):
    (path := tmp_path / "a.r32").write_bytes(cut(0, 0).tobytes())
    crop = Crop(((4, 2), (20, 9)), False)
    assert same(read_ground(path, crop=crop, flip_rows=True).values, cut(0, 0)[::-1][2:10, 4:21])
    with pytest.raises(FileError, match="where on the globe"):
        read_ground(path, crop=Crop(((4, 2), (20, 9)), True))


def test_a_crop_outside_says_what_is_covered(tiled):
    with pytest.raises(FileError, match=r"outside it. It covers 45.14\d*, 10.27\d* to 45.15\d*, 10.28"):
        read_ground(*tiled, crop=Crop(((45.15, 10.28),), True, (100, 100)))


@pytest.mark.parametrize(
    "text",
    [
        "-33.5, -70.25",
        "(-33.5 -70.25)",
        "33.5 S 70.25 W",
        "33°30'S, 70°15'0\"W",
        "W70.25 S33.5",
        "-33,5; -70,25",
        "\u221233.5,\u221270.25",
    ],
)
def test_points_as_people_paste_them(text):
    assert read_point(text, True, "Center") == pytest.approx((-70.25, -33.5))


@pytest.mark.parametrize("text", ["", "12", "1, 2, 3", "95, 10", "1 N 2 S", "Santiago", "1e3, 2", "1.2.3"])
def test_other_points_are_refused(text):
    with pytest.raises(FileError, match="Center is"):
        read_point(text, True, "Center")
