"""Files that are nothing but samples, whose layout has to be worked out from their length and content."""

import math

import numpy as np

from ...errors import FileError
from ...geometry.terrain.voids import mark_voids, value_range
from .elevation import Elevation, Reading, roughness
from .region import RAW_CHANNELS, REGION_SIDE, raw_heights

_CLEARLY = 0.8  # a less usual reading must be this much smoother to be believed


def read_r32(data: bytes, reading: Reading) -> Elevation:
    values = _grid(_samples(data, "<f4"), reading).astype(np.float32)
    mark_voids(values)
    low, high = value_range(values)
    in_metres = not 0 <= low < high <= 1  # terrain generators write 0 to 1
    description = "32-bit heights " + ("in metres" if in_metres else "from 0 to 1")
    return Elevation(values, description, in_metres, cell=(1, 1), is_region=True)


def read_r16(data: bytes, reading: Reading) -> Elevation:
    little = _grid(_samples(data, "<u2"), reading)
    big = little.view(">u2")
    is_big = reading.byte_order == "BIG" or (
        reading.byte_order == "AUTO" and roughness(big) < _CLEARLY * roughness(little)
    )
    description = f"16-bit {'big' if is_big else 'little'}-endian samples, south row first"
    return Elevation((big if is_big else little) / np.float32(65535), description, in_metres=False)


def read_raw(data: bytes, reading: Reading) -> Elevation:
    """The ending is shared by Second Life's 13 bytes a sample and by other programs' 2, 4 or 1."""
    readers = {RAW_CHANNELS: _read_channels, 2: read_r16, 4: read_r32, 1: _read_bytes}
    counts = {size: len(data) // size for size in readers if len(data) % size == 0}
    widths = {size: _widths(count, reading) for size, count in counts.items()}
    squares = [size for size in counts if any(width**2 == counts[size] for width in widths[size])]
    sizes = squares or [size for size in counts if widths[size]]
    if not sizes:
        raise _no_layout(len(data), reading)
    choices = [readers[size](data, reading) for size in sizes]
    return choices[_smoothest([choice.values for choice in choices])]


def _read_channels(data: bytes, reading: Reading) -> Elevation:
    cells = np.frombuffer(data, np.uint8).reshape(1, -1, RAW_CHANNELS)
    values = _grid(raw_heights(cells)[0], reading)[::-1]
    water = int(np.median(cells[..., 2]))
    return Elevation(values, "Second Life 13-channel terrain", cell=(1, 1), is_region=True, water=water)


def _read_bytes(data: bytes, reading: Reading) -> Elevation:
    values = _grid(_samples(data, "u1"), reading) / np.float32(255)
    return Elevation(values, "8-bit samples, south row first", in_metres=False)


def _samples(data: bytes, kind: str) -> np.ndarray:
    size = np.dtype(kind).itemsize
    if len(data) % size:
        raise FileError(f"its {len(data):,} bytes are not whole {size}-byte samples. Save or fetch it again")
    return np.frombuffer(data, kind)


def _grid(samples: np.ndarray, reading: Reading) -> np.ndarray:
    grids = [samples.reshape(-1, width) for width in _widths(len(samples), reading)]
    if not grids:
        raise _no_layout(samples.nbytes, reading)
    grid = grids[_smoothest(grids)]
    reading.check_size(*grid.shape[::-1])
    return grid


def _widths(count: int, reading: Reading) -> list[int]:
    """The row lengths that `count` samples may have, the squarest first: a square, or whole regions."""
    if reading.columns:
        return [reading.columns] if count % reading.columns == 0 and count > reading.columns > 1 else []
    side = math.isqrt(count)
    widths = {side} if side * side == count and side > 1 else set()
    regions, rest = divmod(count, REGION_SIDE**2)
    if rest == 0:
        widths |= {across * REGION_SIDE for across in range(1, 33) if regions % across == 0}
    return sorted(widths, key=lambda width: (abs(math.log(width * width / count)), width))


def _smoothest(grids: list[np.ndarray]) -> int:
    """Which reading looks most like ground. The first wins unless another is clearly better."""
    if len(grids) == 1:
        return 0
    scores = [roughness(grid) or math.inf for grid in grids]  # a level stretch tells nothing
    return int(np.argmin([scores[0] * _CLEARLY, *scores[1:]])) if math.isfinite(scores[0]) else 0


def _no_layout(length: int, reading: Reading) -> FileError:
    if reading.columns:
        return FileError(
            f"its {length:,} bytes do not make rows of {reading.columns:,} samples. Check Columns"
        )
    return FileError(
        f"its {length:,} bytes make neither a square grid nor whole regions, so it may be cut short. "
        "If it is oblong, set Columns"
    )
