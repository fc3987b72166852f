"""Terragen .ter files."""

import math
import struct

import numpy as np

from ...errors import FileError
from .elevation import Elevation, Reading

_SIGNATURE = b"TERRAGENTERRAIN "
_CHUNKS = {
    b"SIZE": "<H2x",
    b"XPTS": "<H2x",
    b"YPTS": "<H2x",
    b"SCAL": "<3f",
    b"CRAD": "<f",
    b"CRVM": "<I",
    b"ALTW": "<2h",  # the samples follow it
}
_DEFAULT_SCALE = (30.0, 30.0, 30.0)


def read_ter(data: bytes, reading: Reading) -> Elevation:
    chunks, start = _read_header(data)
    side = chunks.get(b"SIZE", (0,))[0] + 1
    (columns,), (rows,) = chunks.get(b"XPTS", (side,)), chunks.get(b"YPTS", (side,))
    if len(data) < start + 2 * columns * rows:
        raise FileError(f"it is cut short of its {columns:,} x {rows:,} samples. Save or fetch it again")
    reading.check_size(columns, rows)
    east, north, up = scale = chunks.get(b"SCAL", _DEFAULT_SCALE)
    if not all(math.isfinite(length) and 1e-6 < length < 1e6 for length in scale):
        raise FileError("its scale is damaged. Save or fetch it again")
    height_scale, base = chunks[b"ALTW"]
    samples = np.frombuffer(data, "<i2", columns * rows, start).reshape(rows, columns)
    values = ((base + samples * (height_scale / 65536)) * up).astype(np.float32)
    return Elevation(values, "Terragen terrain", cell=(east, north))


def _read_header(data: bytes) -> tuple[dict[bytes, tuple], int]:
    """The values of each chunk, and where the samples start."""
    if not data.startswith(_SIGNATURE):
        raise FileError("this is not a Terragen terrain file. Check its ending")
    chunks: dict[bytes, tuple] = {}
    at = len(_SIGNATURE)
    while b"ALTW" not in chunks:
        name = data[at : at + 4]
        if name not in _CHUNKS or name in chunks or at + 4 + struct.calcsize(_CHUNKS[name]) > len(data):
            raise FileError("its header is cut short or damaged. Save or fetch it again")
        chunks[name] = struct.unpack_from(_CHUNKS[name], data, at + 4)
        at += 4 + struct.calcsize(_CHUNKS[name])
    return chunks, at
