"""SRTM .hgt tiles: one degree square, named after their south-west corner.

GDAL knows only those that have kept their name and have one of the usual sizes.
"""

import math
import re

import numpy as np

from ...errors import FileError
from ...geometry.terrain.mosaic import shape_of
from ...geometry.terrain.voids import mark_voids
from ...geometry.terrain.window import Window
from .elevation import Elevation, Reading, Source
from .entries import Entry
from .globe import DEGREES, degree_lengths
from .place import Place

_CORNER = re.compile(r"([NS])([0-8]\d|90)_?([EW])(\d{3})", re.IGNORECASE)


def hgt_source(entry: Entry, reading: Reading) -> Source:
    columns, rows = _size(entry)
    place = _place(entry, columns, rows)

    def read(window: Window) -> Elevation:
        with entry.open() as file:
            file.seek(2 * columns * (rows - 1 - window.north))
            data = file.read(2 * columns * shape_of(window)[0])
        samples = np.frombuffer(data, ">i2").reshape(-1, columns)[::-1, window.west : window.east + 1]
        mark_voids(values := samples.astype(np.float32))
        if place:
            return Elevation(values, "an SRTM tile")
        east, north = degree_lengths(0)
        description = "an SRTM tile, on the equator as its name gives no latitude"
        return Elevation(values, description, cell=(east / (columns - 1), north / (rows - 1)))

    return Source(entry, columns, rows, place, read)


def _place(entry: Entry, columns: int, rows: int) -> Place | None:
    """A tile in an archive may have left its name to that."""
    folder = entry.path.parent
    corner = _CORNER.search(entry.path.name) or (
        folder.suffix.lower() == ".zip" and _CORNER.search(folder.name)
    )
    if not corner:
        return None
    north = int(corner[2]) * (1 if corner[1] in "Nn" else -1)
    east = int(corner[4]) * (1 if corner[3] in "Ee" else -1)
    return Place((east, north), (1 / (columns - 1), 0), (0, 1 / (rows - 1)), DEGREES)


def _size(entry: Entry) -> tuple[int, int]:
    if entry.size == 2 * 1801 * 3601:  # tiles beyond 50 degrees may have half the columns
        return 1801, 3601
    side = math.isqrt(entry.size // 2)
    if 2 * side * side != entry.size or side < 2:
        raise FileError(
            f"its {entry.size:,} bytes do not make a square tile, so it may be cut short. Fetch it again"
        )
    return side, side
