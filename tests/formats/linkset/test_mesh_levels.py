import struct
import zlib

import pytest

from sculpt_addon.formats.linkset.mesh_asset import read_mesh_asset
from tests.linkset_files import binary

LEVELS = ["LOWEST", "LOW", "MEDIUM", "HIGH"]


def asset(*levels):
    """Each level is one triangle, at the height of the level's number."""
    header, body = {"low_lod": {"offset": -1, "size": 0}}, b""
    for level in levels:
        face = {
            "Position": struct.pack("<9H", 0, 0, 0, 65535, 0, 0, 0, 65535, 0),
            "PositionDomain": {"Min": [0, 0, level], "Max": [1, 1, level]},
            "TriangleList": struct.pack("<3H", 0, 1, 2),
        }
        block = zlib.compress(binary([face]))
        header[f"{LEVELS[level].lower()}_lod"] = {"offset": len(body), "size": len(block)}
        body += block
    return binary(header) + body


@pytest.mark.parametrize(
    ("stored", "drawn"),
    [
        ((0, 1, 2, 3), [0, 1, 2, 3]),
        ((0, 3), [0, 0, 0, 3]),
        ((1, 3), [1, 1, 1, 3]),
        ((2, 3), [2, 2, 2, 3]),
        ((0, 1), [0, 1, 1, 1]),
        ((3,), [3, 3, 3, 3]),
    ],
)
def test_a_missing_level_is_the_next_coarser_or_else_the_next_finer(stored, drawn):
    assert [read_mesh_asset(asset(*stored), lod)[0].positions[0, 2] for lod in LEVELS] == drawn
