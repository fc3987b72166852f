import contextlib
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sculpt_addon.errors import PrimwrightError
from sculpt_addon.formats.images import encode_image
from sculpt_addon.formats.sculpt_map import decode_map
from tests.viewer_sculpts import MAPS, load

PIXELS = load(MAPS / "blob-64x64.png")
VERSION_1 = """{"version": 1, "stitching": "TORUS", "mirror": true, "invert": false,
    "size": [2, 3, 4], "center": [0, -1, 0], "rotation": [0, 0, 1.5]}"""


def test_metadata_of_version_1_is_read():
    sculpt = decode_map(encode_image(PIXELS, text={"primwright": VERSION_1})).sculpt
    assert sculpt.rotation == (0, 0, 1.5)
    assert (sculpt.stitching, sculpt.mirror, sculpt.size, sculpt.center) == (
        "TORUS",
        True,
        (2, 3, 4),
        (0, -1, 0),
    )


@pytest.mark.parametrize(
    "text",
    ["", "[]", "[" * 9999, "7"]
    + [
        json.dumps(json.loads(VERSION_1) | change)
        for change in ({"size": [0, 1, 1]}, {"center": [np.nan] * 3}, {"stitching": []})
    ],
    ids=range(7),
)
def test_damaged_metadata_is_ignored_and_reported(text):
    decoded = decode_map(encode_image(PIXELS, text={"primwright": text}))
    assert (decoded.sculpt.stitching, decoded.sculpt.size, decoded.guessed) == ("SPHERE", (1, 1, 1), True)
    assert "damaged" in decoded.notes[0]


@pytest.mark.parametrize("kind", ["PNG", "TGA", "BMP", "JPEG", "TIFF", "WEBP", "JPEG2000"])
@given(st.floats(0, 0.95), st.integers(0, 60), st.integers(0, 255))
def test_a_damaged_file_gives_a_map_or_our_error(kind, share, place, value):
    data = encode_image(PIXELS, kind)
    with pytest.raises(PrimwrightError):  # of JPEG 2000, what follows the headers is used
        decode_map(data[: int((200 if kind == "JPEG2000" else len(data)) * share)])
    with contextlib.suppress(PrimwrightError):
        assert decode_map(data[:place] + bytes([value]) + data[place + 1 :]).sculpt.pixels.shape[2] == 3
