import gzip
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from sculpt_addon.errors import FileError
from tests.elevation_files import SOUTH, UTM, WEST, read_ground, read_grounds, same, write_raster, write_zip
from tests.terrains import fractal

GROUND = fractal(32, 48).round() + 250
VOID = np.zeros(GROUND.shape, bool)
VOID[3:9, 20:31] = True
HOLED = np.where(VOID, np.nan, GROUND)
KINDS = {"a.tif": "GTiff", "a.asc": "AAIGrid", "a.bil": "EHdr", "a.flt": "EHdr", "a.img": "HFA"}
TILED = {"tiled": True, "blockxsize": 16, "blockysize": 16}


def marked(marker, kind="f4"):
    return np.where(VOID, np.array(marker, kind), GROUND.astype(kind))


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("packing", ["none", "zip", "gz"])
def test_each_kind_of_file_gives_its_heights_voids_and_place(tmp_path, name, packing):
    path = write_raster(tmp_path / name, marked(-77), driver=KINDS[name], nodata=-77)
    if packing == "zip":
        path = write_zip(tmp_path / "download.zip", list(tmp_path.iterdir()))
    elif packing == "gz":
        (tmp_path / f"{name}.gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
        path = tmp_path / f"{name}.gz"
    elevation = read_ground(path)
    assert same(elevation.values, HOLED)
    assert elevation.place == ((WEST + 5, SOUTH + 5), (10, 0), (0, 10), UTM)
    assert (elevation.cell, elevation.in_metres) == ((10, 10), True)


@pytest.mark.parametrize("name", KINDS)
def test_any_letters_may_be_in_a_path_and_side_files_may_be_chosen_too(tmp_path, name):
    write_raster(tmp_path / name, GROUND, driver=KINDS[name])
    (folder := tmp_path / "Höhen 山 & co! 100% #1").mkdir()
    for path in [path for path in tmp_path.iterdir() if path.is_file()]:
        path.rename(folder / f"Зона [1]!{path.name.upper()}".replace(".AUX.XML", ".aux.xml"))
    assert read_ground(*folder.iterdir()).place.crs == UTM
    assert same(read_ground(write_zip(folder / "é!.zip", list(folder.iterdir()))).values, GROUND)


@pytest.mark.parametrize("kind", ["u2", "i2", "i4", "u4", "f4", "f8"])
@pytest.mark.parametrize(
    "options",
    [
        {"interleave": "band", **TILED},
        {"compress": "lerc"},
        {"compress": "lerc_zstd", **TILED},
        {"compress": "zstd", "predictor": 2},
        {"bigtiff": "yes", "endianness": "big", "compress": "lzw"},
    ],
)
def test_every_packing_of_a_geotiff(tmp_path, kind, options):
    assert same(read_ground(write_raster(tmp_path / "a.tif", GROUND.astype(kind), **options)).values, GROUND)


@pytest.mark.parametrize("interleave", ["band", "pixel"])
def test_the_first_of_several_bands_of_numbers_is_the_height(tmp_path, interleave):
    path = write_raster(tmp_path / "a.tif", [GROUND, GROUND / 9, -GROUND], interleave=interleave)
    assert same(read_ground(path).values, GROUND)


def test_a_sparse_file_has_no_data_where_it_has_no_block(tmp_path):
    heights = GROUND.copy()
    heights[:16, 16:32] = -5
    path = write_raster(tmp_path / "a.tif", heights, nodata=-5, sparse_ok=True, **TILED)
    assert path.stat().st_size < heights.nbytes
    assert same(read_ground(path).values, np.where(heights < 0, np.nan, heights))


@pytest.mark.parametrize(
    ("kind", "marker"), [("u4", 2**32 - 1), ("i4", -(2**31)), ("i4", 2**24 + 1), ("f8", -1.7e308), ("u2", 0)]
)
def test_any_no_data_value(tmp_path, kind, marker):
    assert same(
        read_ground(write_raster(tmp_path / "a.tif", marked(marker, kind), nodata=marker)).values, HOLED
    )


def test_masks_and_alpha_make_voids(tmp_path):
    inner = write_raster(tmp_path / "a.tif", marked(0), finish=lambda file: file.write_mask(~VOID[::-1]))
    beside = write_raster(tmp_path / "b.tif", marked(0))
    write_raster(tmp_path / "b.tif.msk", ~VOID * np.uint8(255), step=None)
    alphas = [
        write_raster(tmp_path / f"{kind}.tif", np.array([marked(0), ~VOID * 255], kind), alpha="yes")
        for kind in ("u2", "i2", "f4")
    ]
    for path in (inner, beside, *alphas):
        assert same(read_ground(path).values, HOLED), path.name


@pytest.mark.parametrize("name", ["a.tif", "a.asc"])
@pytest.mark.parametrize(
    ("crs", "ground", "height"),
    [
        ("EPSG:2227+6360", 1200 / 3937, 1200 / 3937),
        ("EPSG:2222+8228", 0.3048, 0.3048),
        ("EPSG:26910+6360", 1, 1200 / 3937),
    ],
)
def test_feet_named_by_a_code(tmp_path, name, crs, ground, height):
    elevation = read_ground(write_raster(tmp_path / name, GROUND, crs=crs, driver=KINDS[name]))
    assert same(elevation.values, GROUND * height, 1e-4)
    assert elevation.cell == pytest.approx((10 * ground,) * 2, rel=1e-9)
    assert elevation.place.crs == crs.partition("+")[0]


@pytest.mark.parametrize(
    ("crs", "step", "cell"),
    [
        ("EPSG:4979", 0.001, (111.319, 110.574)),
        ("EPSG:9518", 0.001, (111.319, 110.574)),
        ("EPSG:4807", 0.001, (100.19, 99.51)),
        ("EPSG:8857", 10, (10, 10)),
        ("+proj=longlat +R=1737400", 0.001, (30.323, 30.323)),
        (None, 1 / 60, (1855.3, 1842.9)),
        (None, 0.05, (0.05, 0.05)),
    ],
)
def test_ground_sizes_in_less_usual_systems(tmp_path, crs, step, cell):
    path = write_raster(tmp_path / "a.tif", GROUND, 0, 0, step, crs)
    assert read_ground(path).cell == pytest.approx(cell, rel=2e-4)


def test_heights_of_no_stated_unit_over_ground_in_feet_are_questioned(tmp_path):
    path = write_raster(tmp_path / "a.tif", GROUND, crs="EPSG:2227")
    (guessed,), (told,) = read_grounds(path), read_grounds(path, height_unit="FEET")
    assert same(guessed.elevation.values, GROUND) and "Height Unit" in guessed.warnings[0]
    assert same(told.elevation.values, GROUND * 0.3048, 1e-4) and not told.warnings


def test_heights_follow_ground_in_feet_in_other_formats(tmp_path):
    tiles = [
        write_raster(tmp_path / f"{k}.asc", GROUND, WEST + 480 * k, crs=crs, driver="AAIGrid")
        for k, crs in enumerate(["EPSG:2227", None])
    ]
    (guessed,), (told,) = read_grounds(*tiles), read_grounds(*tiles, height_unit="METERS")
    assert same(guessed.elevation.values, np.tile(GROUND, 2) * 1200 / 3937, 1e-4)
    assert len(guessed.warnings) == 1 and "taken as feet" in guessed.warnings[0]
    assert same(told.elevation.values, np.tile(GROUND, 2)) and not told.warnings


def test_a_world_file_and_notes_place_a_plain_tiff(tmp_path):
    Image.fromarray(marked(7, "u2")[::-1]).save(path := tmp_path / "a.tif")
    assert not read_ground(path).in_metres
    (tmp_path / "a.tfw").write_text("2\n0\n0\n-2\n1001\n2063\n")
    notes = '<PAMRasterBand band="1"><NoDataValue>7</NoDataValue><UnitType>cm</UnitType></PAMRasterBand>'
    (tmp_path / "a.tif.aux.xml").write_text(f"<PAMDataset>{notes}</PAMDataset>")
    elevation = read_ground(path)
    assert same(elevation.values, HOLED / 100, 1e-5)
    assert elevation.place == ((1001, 2001), (2, 0), (0, 2), "")


def test_an_older_prj_file(tmp_path):
    path = write_raster(tmp_path / "a.flt", GROUND, driver="EHdr", crs=None)
    (tmp_path / "a.prj").write_text(
        "Projection UTM\nZone 10\nDatum NAD83\nZunits FEET\nUnits METERS\nParameters\n"
    )
    elevation = read_ground(path)
    assert same(elevation.values, GROUND * 0.3048, 1e-4)
    assert elevation.place.crs == "EPSG:26910"


def test_a_terrain_rgb_geotiff(tmp_path):
    number = ((GROUND + 10_000) * 10).astype(np.int32)
    path = write_raster(tmp_path / "a.tif", np.array([number >> shift & 255 for shift in (16, 8, 0)], "u1"))
    assert same(read_ground(path).values, GROUND)


def test_the_heights_of_a_download_are_told_from_what_is_packed_with_them(tmp_path):
    files = [
        write_raster(tmp_path / f"N45E007_{name}.tif", GROUND + k) for k, name in enumerate(["DSM", "MSK"])
    ]
    Image.new("L", (9, 9)).save(preview := tmp_path / "overview.jpg")
    assert same(read_ground(write_zip(tmp_path / "a.zip", [*files, preview])).values, GROUND)


@pytest.mark.parametrize("pack", [gzip.compress, bytes])
def test_a_gzipped_srtm_tile_even_if_the_browser_unpacked_it(tmp_path, pack):
    (path := tmp_path / "S12W077.hgt.gz").write_bytes(pack(GROUND[::-1, :32].astype(">i2").tobytes()))
    elevation = read_ground(path)
    assert same(elevation.values, GROUND[:, :32])
    assert elevation.place.at(31, 31) == pytest.approx((-76, -11))


ROWS = "\n".join(" ".join(f"{z:g}" for z in row) for row in marked(-1.5)[::-1])
ASC = f"ncols 48\nnrows 32\nxllcenter 100\nyllcenter 200\ncellsize 2.5\nNODATA_value -1.5\n{ROWS}\n"


@pytest.mark.parametrize(
    "text",
    [
        ASC,
        ASC.replace("\n", "\r\n").upper(),
        "\ufeff" + ASC,
        ASC.replace(".", ",").replace(" ", "\t"),
        ASC.replace(ROWS, ROWS.replace(" ", "\n")).rstrip(),
        ASC.replace("-1.5", "nan"),
        "  " + ASC.replace("\n", "\n \t"),
        ASC.replace("\ncellsize", "\n  \ncellsize"),
    ],
    ids=range(8),
)
def test_ascii_grids_as_programs_write_them(tmp_path, text):
    (path := tmp_path / "a.asc").write_bytes(text.encode())
    elevation = read_ground(path)
    assert same(elevation.values, HOLED)
    assert elevation.place == ((100, 200), (2.5, 0), (0, 2.5), "")


@pytest.mark.parametrize(
    "rows",
    [
        ROWS[:-40],
        ROWS + " 5 6",
        ROWS.replace(" ", ";"),
        ROWS[:900] + "oops" + ROWS[900:],
        ROWS.replace(" ", ",234.5 ", 1),
    ],
    ids=range(5),
)
def test_an_ascii_grid_is_never_misread(tmp_path, rows):
    (path := tmp_path / "a.asc").write_text(ASC.replace(ROWS, rows))
    with pytest.raises(FileError):
        read_ground(path)


@given(
    seed=st.integers(0, 99),
    separator=st.sampled_from([" ", "\t", ",", ", ", ";", "   "]),
    heading=st.sampled_from(["", "x y z", "\ufeffY X Z", "Survey of 2024\n\nnorthing easting height"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    comma=st.booleans(),
)
def test_points_in_any_order_and_spelling(tmp_path_factory, seed, separator, heading, ending, comma):
    row, column = np.nonzero(~VOID)
    table = np.stack([WEST + column / 2, SOUTH + row / 4, GROUND[row, column] + 0.5], axis=1)
    table = np.random.default_rng(seed).permutation(table)[:, [1, 0, 2] if len(heading) > 5 else [0, 1, 2]]
    lines = [heading.replace(" ", separator), *(separator.join(f"{n:.2f}" for n in point) for point in table)]
    text = ending.join(lines).replace(".", "," if comma and "," not in separator else ".")
    (path := tmp_path_factory.mktemp("points") / "a.xyz").write_bytes(text.encode())
    elevation = read_ground(path)
    assert same(elevation.values, HOLED + 0.5)
    assert elevation.place == ((WEST, SOUTH), (0.5, 0), (0, 0.25), "")


@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("Y,X,Z\nm,m,m", "{y},{x},{z}"),
        ("lat,lon,dem", "{y},{x},{z}"),
        (",x,y,z", "{n},{x},{y},{z}"),
        ('"","y","x","band_1"', '"{n}",{y},{x},{z}'),
        ("Northing m;Easting m;Height m;Class", "{y};{x};{z};2"),
        ("FID,POINT_Y,POINT_X,grid_code", "{n},{y},{x},{z}"),
        ("x and y in metres", "{x},{y},{z}"),
        ("# made from x and y", "{x},{y},{z},9\n,,,"),
    ],
)
def test_tables_of_points_with_other_headings_and_an_empty_height(tmp_path, heading, row):
    heights = ["1.5", "2.5", "3.5", "4.5", "", "6.5"]
    lines = [row.format(n=n, x=100 + n % 3, y=500 + 2 * (n // 3), z=z) for n, z in enumerate(heights)]
    (path := tmp_path / "a.xyz").write_text("\n".join([heading, *lines]))
    elevation = read_ground(path)
    assert same(elevation.values, np.array([(1.5, 2.5, 3.5), (4.5, np.nan, 6.5)]))
    assert elevation.place == ((100, 500), (1, 0), (0, 2), "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 0 1\n1 0 2\n0 1 oops\n1 1 4", "line 3"),
        ("x y z\nn/a 0.0 1.5\n1.0 0.0 2.5\n0.0 1.0 3.5", "line 2"),
        ("0 0 1\n1 0 2\n0 1 3\n1 1", "line 4"),
        ("0 0 1\n1 0 2\n0 1 3\n0 1 4", "two heights"),
        ("0 0 1\n1.37 0.2 2\n0.55 1 3\n3 0.71 4", "scattered"),
        ("0 0 1\n1 1 2\n60000 60000 3", "scattered"),
        ("3\nwater\n", "no line"),
        ("0 0 1.5\n1 0 1,200.5\n0 1 3.5\n1 1 4.5", "line 2"),
        ('0,0,1\n1,0,"1,200.5"\n0,1,3\n1,1,4', "line 2"),
        ("x,y,z\n#DIV/0!,0.0,1.5\n1.0,0.0,2.5\n0.0,1.0,3.5", "line 2"),
        ("0,0,1\n#N/A,0,2\n0,1,3\n1,1,4", "line 2 has '#N/A"),
        ("0,0,1,7\n1,,2,7\n0,1,3,7\n1,1,4,7", "missing"),
    ],
)
def test_points_that_make_no_grid_are_refused(tmp_path, text, message):
    (path := tmp_path / "a.xyz").write_text(text)
    with pytest.raises(FileError, match=message):
        read_ground(path)


@pytest.mark.parametrize(
    ("name", "kind", "more"),
    [
        ("a.flt", "<f4", "byteorder LSBFIRST"),
        ("a.flt", ">f4", "byteorder MSBFIRST"),
        ("a.bil", "<i2", "nbits 16\nbyteorder I"),
    ],
)
def test_binary_grids_with_esris_own_headers(tmp_path, name, kind, more):
    (tmp_path / name).write_bytes(np.where(VOID, -2000, GROUND - 500)[::-1].astype(kind).tobytes())
    (tmp_path / "a.hdr").write_text(ASC.replace(ROWS, more).replace("-1.5", "-2000"))
    elevation = read_ground(tmp_path / name)
    assert same(elevation.values, HOLED - 500)
    assert elevation.place == ((100, 200), (2.5, 0), (0, 2.5), "")
    with pytest.raises(FileError, match="only describes"):
        read_ground(tmp_path / "a.hdr")


def test_a_grid_with_no_header_file_names_it(tmp_path):
    (path := tmp_path / "land.flt").write_bytes(GROUND.tobytes())
    with pytest.raises(FileError, match=r"land\.hdr"):
        read_ground(path)


def test_sizes_are_refused_by_the_header(tmp_path):
    (tmp_path / "a.asc").write_text(ASC.replace("48", "60000", 1).replace("32", "60000", 1))
    data = write_raster(tmp_path / "a.tif", GROUND, compress="deflate", **TILED).read_bytes()
    for tag in (322, 323):
        data = data.replace(struct.pack("<HHII", tag, 3, 1, 16), struct.pack("<HHII", tag, 3, 1, 16384))
    (tmp_path / "a.tif").write_bytes(data)
    for name, message in (
        ("a.asc", "60,000 x 60,000 samples, and the limit"),
        ("a.tif", "blocks of 1,024 MB"),
    ):
        with pytest.raises(FileError, match=message):
            read_ground(tmp_path / name)


# rasterio cannot log a message of GDAL's that quotes damaged text.
@pytest.mark.filterwarnings("ignore:Exception ignored in.*log_error")
@pytest.mark.parametrize("name", [*KINDS, "a.zip"])
def test_damage_is_refused_or_read_and_never_raises_anything_else(tmp_path, name, capfd):
    path = write_raster(tmp_path / name.replace("zip", "tif"), GROUND, driver=KINDS.get(name, "GTiff"))
    path = write_zip(tmp_path / name, [path]) if name == "a.zip" else path
    whole, random = path.read_bytes(), np.random.default_rng(0)
    path.write_bytes(whole[: len(whole) // 3])
    with pytest.raises(FileError):
        read_ground(path)
    for _ in range(15):
        data = np.frombuffer(whole, np.uint8).copy()
        data[random.integers(-300, 400, 4)] = random.integers(256, size=4)
        path.write_bytes(data.tobytes())
        try:
            assert not np.isinf(read_ground(path).values).any()
        except FileError as error:
            assert str(error)
    assert "Traceback" not in capfd.readouterr().err


def test_a_real_file_as_rasterio_crops_it(samples, tmp_path):
    heights = read_ground(samples / "terrain/tiff/srtm-utm-N00E010.tif").values[500:564, 500:564]
    path = write_raster(
        tmp_path / "a.tif", heights.astype("i2"), interleave="band", compress="deflate", **TILED
    )
    assert same(read_ground(path).values, heights)
