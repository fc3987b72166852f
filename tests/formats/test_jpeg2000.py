"""Files that are cut short, judged by what OpenJPEG makes of the whole ones."""

import contextlib
import io
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from sculpt_addon.errors import FileError, PrimwrightError
from sculpt_addon.formats.images import as_png
from sculpt_addon.formats.jpeg2000 import completed
from sculpt_addon.formats.linkset import textures
from sculpt_addon.formats.sculpt_map import decode_map
from tests.viewer_sculpts import DATA, MAPS, load, viewer_bytes

CUT, WHOLE = ((DATA / f"cases/{name}-cone.j2c").read_bytes() for name in ("cut-short", "whole"))
PICTURE = Image.open(MAPS / "doughnut-128x128.png").convert("RGB").crop((0, 0, 118, 90))


def encoded(picture=PICTURE, **options):
    file = io.BytesIO()
    picture.save(file, "JPEG2000", **{"no_jp2": True, "quality_layers": [40, 10, 0]} | options)
    return file.getvalue()


def pixels(data, layers=0):
    image = Image.open(io.BytesIO(data))
    if layers:
        image.layers, image.reduce = layers, 1  # Pillow heeds the first only with the second
        image.load()
    return np.asarray(image).astype(int)


def test_a_cut_short_map_gives_its_shape_a_little_coarser():
    decoded = decode_map(CUT)
    seen, meant = (viewer_bytes(each, "SPHERE") for each in (decoded.sculpt.pixels, load(io.BytesIO(WHOLE))))
    assert np.abs(seen - meant).max() <= 3
    assert "cut short" in decoded.notes[0] and not decode_map(WHOLE).notes


def test_a_cut_short_texture_is_whole_for_every_reader():
    seen = [pixels(textures.for_blender(CUT)), pixels(as_png(CUT)), textures.preview(CUT, 256)[::-1, :, :3]]
    assert all(np.abs(each - pixels(WHOLE)).mean() < 1 for each in seen)


@pytest.mark.parametrize("order", ["LRCP", "RLCP", "RPCL", "PCRL", "CPRL"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"no_jp2": False, "plt": True},
        {"codeblock_size": (8, 16), "precinct_size": (32, 64), "num_resolutions": 4},
        {"tile_size": (50, 64), "codeblock_size": (16, 16), "precinct_size": (32, 32), "num_resolutions": 3},
    ],
    ids=["plain", "boxed", "precincts", "tiles"],
)
def test_more_of_a_file_gives_more_of_its_picture_and_at_last_all(order, options):
    data = encoded(progression=order, **options)
    assert completed(data) == data
    ends = [*range(len(data) // 5, len(data) - 99, len(data) // 5), len(data) - 2]
    errors = [np.square(pixels(completed(data[:end])) - np.asarray(PICTURE)).mean() for end in ends]
    assert errors == sorted(errors, reverse=True) and errors[0] > errors[-1] == 0


def test_a_cut_anywhere_keeps_the_layers_before_it_exactly():
    data = encoded(codeblock_size=(16, 16))
    first = pixels(data, layers=1)
    for end in range(len(encoded(codeblock_size=(16, 16), quality_layers=[40])) + 9, len(data), 41):
        np.testing.assert_array_equal(pixels(completed(data[:end]), layers=1), first)


def test_the_whole_blocks_of_a_broken_packet_are_kept():
    grey = np.random.default_rng(1).integers(0, 256, (64, 64), np.uint8)
    data = encoded(Image.fromarray(grey), num_resolutions=1, codeblock_size=(16, 16), quality_layers=[0])
    seen = pixels(completed(data[: len(data) * 6 // 10]))
    assert (seen[:32] == grey[:32]).all() and (seen[48:] == 128).all()


@pytest.mark.parametrize("end", [3, 60, 130, 139, 150])
def test_a_file_with_nothing_to_decode_is_refused(end):
    for read in decode_map, lambda data: textures.preview(textures.for_blender(data), 64):
        with pytest.raises(FileError, match=r"cut short or damaged|not a picture"):
            read(CUT[:end])


@pytest.mark.parametrize("tile", [1, 2**32 - 1])
def test_a_header_that_declares_millions_of_parts_is_left_to_the_decoder(tile):
    data = CUT[:8] + struct.pack(">6I", 2**32 - 1, 2**32 - 1, 0, 0, tile, tile) + CUT[32:]
    assert completed(data) == data


@settings(max_examples=300)
@given(st.integers(24, 200), st.binary(min_size=1, max_size=2))
def test_damage_as_well_gives_a_map_or_our_error(place, damage):
    with contextlib.suppress(PrimwrightError):
        assert decode_map(CUT[:place] + damage + CUT[place + len(damage) : 2000]).sculpt.pixels.shape[2] == 3
