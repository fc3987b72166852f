import io
import struct
import zipfile
from pathlib import PurePath

import numpy as np
import pytest
from PIL import Image

from sculpt_addon.errors import FileError, LimitError, PrimwrightError
from sculpt_addon.formats.terrain.elevation import Reading
from sculpt_addon.formats.terrain.readers import read_elevation
from sculpt_addon.formats.terrain.writers.region import encode_raw
from tests.terrains import fractal

GROUND = fractal(64)  # south row first


def read(name, data, **options):
    return read_elevation(data, Reading(PurePath(name), **options))


def picture(pixels, kind="PNG", **options):
    file = io.BytesIO()
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(np.ascontiguousarray(pixels[::-1]))
    image.save(file, kind, **options)
    return file.getvalue()


def zipped(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def terragen(samples, size):
    rows, columns = samples.shape
    header = struct.pack("<4sH2x4sH2x4sH2x", b"SIZE", size, b"XPTS", columns, b"YPTS", rows)
    header += struct.pack("<4s3f4s2h", b"SCAL", 10, 10, 10, b"ALTW", 512, 3)
    return b"TERRAGENTERRAIN " + header + samples.astype("<i2").tobytes() + b"EOF "


def tile(heights, encoding):
    number = np.rint((heights + 10000.0) * 10 if encoding == "Terrain-RGB" else (heights + 32768.0) * 256)
    return (number.astype(int)[..., None] >> [16, 8, 0]).astype(np.uint8)


def geotiff(values, scale, top=0.0, keys=(), tags=()):
    directory = (1, 1, 0, len(keys), *(n for key, value in dict(keys).items() for n in (key, 0, 1, value)))
    placing = {33550: (*scale, 0.0), 33922: (0.0, 0.0, 0.0, 5.0, top, 0.0), 34735: directory}
    return picture(values, "TIFF", tiffinfo=placing | dict(tags))


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("name", ["a.raw", "A.R16"])
def test_the_byte_order_of_sixteen_bit_files_is_found(order, name):
    samples = (GROUND * 60).astype(f"{order}u2")
    assert np.array_equal(np.rint(read(name, samples.tobytes()).values * 65535), samples)


def test_raw_files_of_bytes_and_of_floats_are_told_apart():
    assert np.array_equal(read("a.raw", GROUND.tobytes()).values, GROUND)
    samples = (GROUND / 4).astype(np.uint8)
    assert np.array_equal(np.rint(read("a.raw", samples.tobytes()).values * 255), samples)


@pytest.mark.parametrize("shape", [(256, 512), (512, 256), (256, 1024), (512, 512), (768, 512)])
def test_oblong_regions_are_found(shape):
    heights = fractal(*shape) / 10
    assert np.array_equal(read("a.r32", heights.tobytes()).values, heights)
    assert np.allclose(read("a.raw", encode_raw(heights, 20)[0]).values, heights, atol=0.1)


@pytest.mark.parametrize("shape", [(512, 512), (256, 512), (1024, 1024)])
def test_plain_ground_is_not_taken_for_another_shape(shape):
    y, x = np.indices(shape, np.float32)
    noise = np.random.default_rng(0).random(shape, np.float32)
    for heights in (
        y / 9,
        21 + 0 * y,
        y / 9 + np.sin(x * np.float32(np.pi / 32)),
        20 + noise + np.abs(y - 250) // 200,
    ):
        assert read("a.r32", heights.tobytes()).values.shape == shape


def test_big_endian_floats_are_found_and_other_bytes_refused():
    for heights in (GROUND, GROUND.round()):
        assert np.array_equal(read("a.r32", heights.astype(">f4").tobytes()).values, heights)
    with pytest.raises(FileError, match="not 32-bit heights"):
        read("a.r32", np.random.default_rng(0).bytes(4 * 64 * 64))


def test_other_oblongs_need_their_columns():
    data = GROUND[:50].tobytes()
    with pytest.raises(FileError, match="set Columns"):
        read("a.r32", data)
    assert np.array_equal(read("a.r32", data, columns=64).values, GROUND[:50])


def test_raw_has_the_least_error_that_two_bytes_allow():
    heights = np.append(np.random.default_rng(0).random(198) ** 3 * 508, (0, 508)).astype(np.float32)
    data, error = encode_raw(heights.reshape(10, 20), 33)
    cells = np.frombuffer(data, np.uint8).reshape(10, 20, 13)[::-1].reshape(-1, 13).astype(int)
    every = np.outer(np.arange(256), np.arange(256)).ravel() / 128
    least = [np.abs(every - height).min() for height in heights]
    assert np.abs(cells[:, 0] * cells[:, 1] / 128 - heights) == pytest.approx(least)
    assert error == pytest.approx(max(least), abs=1e-6)
    assert (cells[:, 2] == 33).all()


def test_terragen_trusts_its_point_counts_over_its_size():
    samples = (GROUND[:40] * 20 - 9000).astype(int)
    elevation = read("a.ter", terragen(samples, size=40))
    assert elevation.values == pytest.approx((3 + samples / 128) * 10, abs=1e-3)
    assert elevation.cell == (10, 10)


def test_a_zipped_srtm_tile_has_its_voids_and_the_width_of_its_latitude():
    samples = GROUND[:61, :61].astype(">i2")
    samples[5, 9] = -32768
    data = zipped({"x/s61w070.HGT": samples[::-1].tobytes(), "__MACOSX/x/._s61w070.HGT": b"junk"})
    elevation = read("download.zip", data)
    assert np.array_equal(elevation.values, np.where(samples < 0, np.nan, samples), equal_nan=True)
    assert np.multiply(elevation.cell, 60) == pytest.approx((54_960, 111_420), rel=1e-3)


@pytest.mark.parametrize("encoding", ["Terrain-RGB", "Terrarium"])
@pytest.mark.parametrize(("base", "relief"), [(3, 4), (40, 100), (-30, 60), (300, 3000), (-9000, 15000)])
def test_tiles_are_recognised(encoding, base, relief):
    heights = base + GROUND.astype(float) * relief / 1000
    pixels = tile(heights, encoding)
    pixels[0, :3], heights[0, :3] = 0, np.nan
    elevation = read("a.png", picture(pixels))
    assert encoding in elevation.description
    assert np.allclose(elevation.values, heights, atol=0.051, equal_nan=True)


def test_a_tile_takes_its_size_from_its_numbers():
    data = picture(tile(GROUND, "Terrarium"))
    assert read("tiles/10/906/404.png", data).cell[0] * 64 == pytest.approx(31_950, rel=2e-3)
    assert read("scan 10-05-24.png", data).cell is None


@pytest.mark.parametrize("tint", [(1, 0.8, 0.3), (0, 1, 0.5), (0.2, 0.2, 1)])
@pytest.mark.parametrize("floor", [0, 100])
def test_tinted_pictures_are_not_taken_for_tiles(tint, floor):
    pixels = (floor + GROUND[..., None] * 0.06 * tint).astype(np.uint8)
    assert read("a.png", picture(pixels)).values == pytest.approx(
        pixels @ (0.299, 0.587, 0.114) / 255, abs=1e-6
    )


def test_palettes():
    levels = (GROUND / 4).astype(np.uint8)
    shuffle = np.random.default_rng(0).permutation(256).astype(np.uint8)

    def paletted(indices, palette):
        image = Image.fromarray(np.ascontiguousarray(indices[::-1]))
        image.putpalette(palette.astype(np.uint8).tobytes())
        return picture(image)

    grey = paletted(shuffle[levels], np.repeat(np.argsort(shuffle), 3))
    rainbow = paletted(levels, 128 + 127 * np.sin(np.arange(256)[:, None] / 20 + (0, 2, 4)))
    assert read("a.png", grey).values * 255 == pytest.approx(levels, abs=1e-4)
    assert read("a.png", grey, encoding="PALETTE_INDEX").values * 255 == pytest.approx(
        shuffle[levels], abs=1e-4
    )
    assert read("a.png", rainbow).values * 255 == pytest.approx(levels, abs=1e-4)
    with pytest.raises(FileError, match="no palette"):
        read("a.png", picture(levels), encoding="PALETTE_INDEX")


def test_transparency_makes_voids_only_when_asked():
    pixels = np.dstack([(GROUND / 4).astype(np.uint8), np.where(GROUND > 700, 0, 255).astype(np.uint8)])
    assert read("a.png", picture(pixels)).values * 255 == pytest.approx(pixels[..., 0], abs=1e-4)
    assert np.array_equal(np.isnan(read("a.png", picture(pixels), clear_is_void=True).values), GROUND > 700)


@pytest.mark.parametrize(
    ("scale", "top", "keys", "cell"),
    [
        ((30.0, 20.0), 5e6, {1024: 1}, (30, 20)),
        ((10.0, 10.0), 5e5, {1024: 1, 3076: 9002}, (3.048, 3.048)),
        ((0.001, 0.001), 45.032, {1024: 2}, (78.847, 111.132)),
        ((10.0, 10.0), 8_400_058.0, {1024: 1, 3072: 3857}, (5, 5)),
    ],
)
def test_geotiff_ground_sizes(scale, top, keys, cell):
    assert read("a.tif", geotiff(GROUND, scale, top, keys)).cell == pytest.approx(cell, rel=1e-4)


def test_a_geotiff_of_whole_numbers_in_scaled_feet_with_south_at_the_top():
    stored = (GROUND * 10).astype(np.uint16)
    stored[2, 3] = 12345
    metadata = '<GDALMetadata><Item name="SCALE" sample="0" role="scale">0.1</Item></GDALMetadata>'
    data = geotiff(
        stored[::-1], (1.0, -1.0), keys={1024: 1, 4099: 9002}, tags={42112: metadata, 42113: "12345"}
    )
    expected = np.where(stored == 12345, np.nan, stored * 0.03048)
    assert np.allclose(read("a.tif", data).values, expected, equal_nan=True)


def test_feet_beside_the_code_of_a_datum_in_metres():
    data = geotiff(GROUND, (1.0, 1.0), keys={1024: 1, 3072: 26910, 4096: 5703, 4099: 9002})
    assert read("a.tif", data).values == pytest.approx(GROUND * 0.3048)


def test_names_in_a_windows_code_page():
    keys = (1, 1, 0, 3, 1024, 0, 1, 1, 1026, 34737, 8, 0, 3072, 0, 1, 32767)
    data = geotiff(GROUND, (1.0, 1.0), tags={34735: keys, 34737: "R@union|"}).replace(b"R@u", b"R\xe9u")
    assert np.array_equal(read("a.tif", data).values, GROUND)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_tiff_of_numbers_is_turned_as_one_of_greys_is(orientation):
    greys = (GROUND[:40] / 4).astype(np.uint8)
    as_greys, as_numbers = (
        read("a.tif", picture(each, "TIFF", tiffinfo={274: orientation}))
        for each in (greys, greys.astype("f4"))
    )
    assert np.array_equal(np.rint(as_greys.values * 255), as_numbers.values)


@pytest.mark.parametrize("keys", [(1, 1, 0, 0), (1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, 32632)])
def test_a_geotiff_that_does_not_say_where_it_is_has_north_at_the_top_and_metres(keys):
    elevation = read("a.tif", picture(GROUND.astype(np.uint16), "TIFF", tiffinfo={34735: keys}))
    assert np.array_equal(elevation.values, GROUND.astype(np.uint16))
    assert (elevation.in_metres, elevation.cell) == (True, None)


FILES = {
    "a.r32": GROUND.tobytes(),
    "a.raw": encode_raw(GROUND / 9, 20)[0],
    "a.ter": terragen(GROUND, 63),
    "N00E011.hgt": GROUND.astype(">i2").tobytes(),
    "N00E011.hgt.zip": zipped({"N00E011.hgt": GROUND.astype(">i2").tobytes()}),
    "a.png": picture((GROUND * 60).astype(np.uint16)),
    "a.tif": geotiff(GROUND, (0.001, 0.001), 45.0, {1024: 2}, {42113: "-9999"}),
}


@pytest.mark.parametrize("name", FILES)
def test_a_cut_file_is_refused(name):
    with pytest.raises(FileError):
        read(name, FILES[name][: len(FILES[name]) * 2 // 3 + 1])


@pytest.mark.parametrize("name", FILES)
def test_damage_gives_heights_or_one_of_our_errors(name):
    random = np.random.default_rng(3)
    for _ in range(150):
        data = np.frombuffer(FILES[name], np.uint8).copy()
        data[random.integers(-100, 300, 3)] = random.integers(256, size=3)
        try:
            assert not np.isinf(read(name, data.tobytes()).values).any()
        except PrimwrightError as error:
            assert str(error)


def test_an_archive_that_unpacks_to_too_much_is_refused_unread():
    data = bytearray(zipped({"N00E011.hgt": bytes(100)}))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 3 << 30)
    with pytest.raises(LimitError):
        read("a.zip", bytes(data))


def test_a_file_with_no_heights_is_refused():
    with pytest.raises(FileError, match="no sample"):
        read("a.r32", np.full(16, np.nan, "<f4").tobytes())
