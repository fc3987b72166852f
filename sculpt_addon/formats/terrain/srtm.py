"""SRTM .hgt tiles: one degree square, named after their south-west corner."""

import io
import math
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import PurePath, PurePosixPath

import numpy as np

from ...errors import FileError, LimitError
from ...geometry.terrain.voids import mark_voids
from .elevation import Elevation, Reading
from .globe import degree_lengths

MAX_PACKED_BYTES = 256 << 20  # a tile of a third of an arc second
_CORNER = re.compile(r"([NS])([0-8]\d|90)[EW]\d{3}", re.IGNORECASE)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def read_hgt(data: bytes, reading: Reading) -> Elevation:
    columns, rows = _size(len(data))
    reading.check_size(columns, rows)
    values = np.frombuffer(data, ">i2").reshape(rows, columns)[::-1].astype(np.float32)
    mark_voids(values)
    corner = _CORNER.search(reading.path.name)
    latitude = (int(corner[2]) * (1 if corner[1] in "Nn" else -1) + 0.5) if corner else 0
    east, north = degree_lengths(latitude)
    description = "an SRTM tile" + ("" if corner else ", on the equator as its name gives no latitude")
    return Elevation(values, description, cell=(east / (columns - 1), north / (rows - 1)))


def _size(length: int) -> tuple[int, int]:
    if length == 2 * 1801 * 3601:  # tiles beyond 50 degrees may have half the columns
        return 1801, 3601
    side = math.isqrt(length // 2)
    if 2 * side * side != length:
        raise FileError(
            f"its {length:,} bytes do not make a square tile, so it may be cut short. Fetch it again"
        )
    return side, side


def read_zipped_hgt(data: bytes, reading: Reading) -> Elevation:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            tiles = [entry for entry in archive.infolist() if _is_tile(PurePosixPath(entry.filename))]
            if len(tiles) != 1:
                raise FileError(
                    f"the archive holds {len(tiles)} .hgt tiles, not one. Unpack it and choose a file"
                )
            if tiles[0].file_size > MAX_PACKED_BYTES:
                raise LimitError(f"its tile unpacks to over {MAX_PACKED_BYTES >> 20} MB. Unpack it first")
            with archive.open(tiles[0]) as file:
                tile = file.read(tiles[0].file_size)
    except _DAMAGE as error:
        raise FileError(f"the archive is cut short, damaged or locked ({error}). Fetch it again") from error
    inner = PurePosixPath(tiles[0].filename)
    return read_hgt(tile, replace(reading, path=inner) if _CORNER.search(inner.name) else reading)


def _is_tile(path: PurePath) -> bool:
    return path.suffix.lower() == ".hgt" and not path.name.startswith("._")  # macOS adds those
