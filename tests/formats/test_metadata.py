import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from sculpt_addon.formats.images import as_png
from sculpt_addon.formats.metadata import stripped
from tests.photographs import PIXELS, SECRET, photograph

CLEAR = np.dstack([PIXELS, PIXELS[..., 0]])


@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        (".jpg", {}),
        (".jpg", {"progressive": True}),
        (".jpg", {"restart_marker_blocks": 1}),
        (".jpg", {"icc_profile": SECRET}),
        (".png", {"pixels": CLEAR}),
        (".png", {"transparency": tuple(PIXELS[0, 0].tolist())}),
        (".webp", {}),
        (".webp", {"pixels": CLEAR, "icc_profile": SECRET}),
    ],
)
def test_only_the_pixels_are_left(suffix, options):
    data = photograph(suffix, **options)
    before, after = (Image.open(io.BytesIO(each)) for each in (data, stripped(data)))
    assert SECRET in data and SECRET not in stripped(data) and not after.getexif()
    assert (after.format, after.convert("RGBA").tobytes()) == (
        before.format,
        before.convert("RGBA").tobytes(),
    )


@pytest.mark.parametrize(("mode", "options"), [("RGB", {}), ("RGB", {"keep_rgb": True}), ("CMYK", {})])
def test_a_jpeg_without_metadata_is_untouched(mode, options):
    Image.fromarray(PIXELS).convert(mode).save(file := io.BytesIO(), "JPEG", **options)
    assert stripped(file.getvalue()) == file.getvalue()


@given(st.sampled_from([".jpg", ".png", ".webp"]), st.integers(12, 900))
def test_a_file_that_is_cut_short_tells_nothing_either(suffix, end):
    assert SECRET not in stripped(photograph(suffix)[:end])


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_tiff_is_converted_as_it_is_stored(orientation):
    Image.fromarray(PIXELS).save(file := io.BytesIO(), "TIFF", tiffinfo={0x0112: orientation})
    np.testing.assert_array_equal(Image.open(io.BytesIO(as_png(file.getvalue()))), PIXELS)
