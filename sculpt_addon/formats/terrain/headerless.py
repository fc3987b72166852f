"""Files that are nothing but samples, whose layout has to be worked out from their length and content."""

import math

import numpy as np

from ...errors import FileError
from ...geometry.terrain.voids import ABSURD, mark_voids, value_range
from . import REGION_SIDE
from .elevation import Elevation, Reading, roughness
from .layout import Layout
from .region import RAW_CHANNELS, packed_parcels, raw_heights

_CLEARLY = 0.8  # a less usual reading must be this much smoother to be believed
_LOOKED_AT = 1 << 22  # samples


def read_r32(data: bytes, reading: Reading) -> Elevation:
    floats = _floats(data, reading)
    values = _grid(floats, reading).astype(np.float32)
    if np.unique(values[np.abs(values) > ABSURD][:4096]).size > 16:
        raise FileError("its bytes are not 32-bit heights. Check its ending")
    mark_voids(values)
    low, high = value_range(values)
    in_metres = not 0 <= low < high <= 1  # terrain generators write 0 to 1
    description = "32-bit heights " + ("in metres" if in_metres else "from 0 to 1")
    layout = Layout("FLOAT", floats.dtype == ">f4") if reading.path.suffix.lower() == ".raw" else None
    return Elevation(values, description, in_metres, cell=(1, 1), is_region=True, layout=layout)


def read_r16(data: bytes, reading: Reading) -> Elevation:
    little = _grid(_samples(data, "<u2"), reading)
    big = little.view(">u2")
    is_big = reading.byte_order == "BIG" or (
        reading.byte_order == "AUTO" and roughness(big) < min(roughness(little), 1) / 2
    )
    description = f"16-bit {'big' if is_big else 'little'}-endian samples, south row first"
    values = (big if is_big else little) / np.float32(65535)
    return Elevation(values, description, in_metres=False, layout=Layout("16_BIT", is_big))


def read_raw(data: bytes, reading: Reading) -> Elevation:
    """The ending is shared by Second Life's 13 bytes a sample and by other programs' 2, 4 or 1."""
    readers = {RAW_CHANNELS: _read_channels, 2: read_r16, 4: read_r32, 1: _read_bytes}
    counts = {size: len(data) // size for size in readers if len(data) % size == 0}
    widths = {size: _widths(count, reading) for size, count in counts.items()}
    squares = [size for size in counts if any(width**2 == counts[size] for width in widths[size])]
    sizes = squares or [size for size in counts if widths[size]]
    if not sizes:
        raise _no_layout(len(data), reading)
    choices, refusals = [], []
    for size in sizes:
        try:
            choices.append(readers[size](data, reading))
        except FileError as error:
            refusals.append(error)
    if not choices:
        raise refusals[0]
    return choices[_least([roughness(choice.values) for choice in choices])]


def _read_channels(data: bytes, reading: Reading) -> Elevation:
    cells = np.frombuffer(data, np.uint8).reshape(1, -1, RAW_CHANNELS)
    values = _grid(raw_heights(cells)[0], reading)[::-1]
    water = int(np.median(cells[..., 2]))
    description, layout = "Second Life 13-channel terrain", Layout("CHANNELS", parcels=packed_parcels(cells))
    return Elevation(values, description, cell=(1, 1), is_region=True, water=water, layout=layout)


def _read_bytes(data: bytes, reading: Reading) -> Elevation:
    values = _grid(_samples(data, "u1"), reading) / np.float32(255)
    return Elevation(values, "8-bit samples, south row first", in_metres=False, layout=Layout("8_BIT"))


def _samples(data: bytes, kind: str) -> np.ndarray:
    size = np.dtype(kind).itemsize
    if len(data) % size:
        raise FileError(f"its {len(data):,} bytes are not whole {size}-byte samples. Save or fetch it again")
    return np.frombuffer(data, kind)


def _floats(data: bytes, reading: Reading) -> np.ndarray:
    little = _samples(data, "<f4")
    big = little.view(">f4")
    if reading.byte_order == "BIG" or (
        reading.byte_order == "AUTO" and _nonsense(little) > _nonsense(big) + 0.1
    ):
        return big
    return little


def _nonsense(floats: np.ndarray) -> float:
    """The share of the distinct values that no height could be. A no-data marker counts but once."""
    with np.errstate(invalid="ignore"):
        sizes = np.abs(np.unique(floats[:: len(floats) // 4096 + 1]))
        return np.count_nonzero((sizes > ABSURD) | (sizes > 0) & (sizes < 1e-20)) / max(len(sizes), 32)


def _grid(samples: np.ndarray, reading: Reading) -> np.ndarray:
    widths = _widths(len(samples), reading)
    if not widths:
        raise _no_layout(samples.nbytes, reading)
    gaps = [_row_gap(samples, width, widths[0]) for width in widths] if widths[1:] else [1.0]
    grid = samples.reshape(-1, widths[_least(gaps)])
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
    return sorted(widths, key=lambda width: (max(width, count // width), -width))


def _row_gap(samples: np.ndarray, width: int, usual_width: int) -> float:
    """The mean step from one row to the next, if the rows have `width` samples.

    Halves of one true row may be alike, so of the rows that make up a usual one, the worst step counts.
    """
    start = max(len(samples) - _LOOKED_AT, 0) // 2 // width * width
    part = samples[start : start + _LOOKED_AT // width * width].astype(np.float32).reshape(-1, width)
    steps = np.abs(np.diff(np.where(np.abs(part) < ABSURD, part, 0), axis=0)).mean(axis=1)
    return float(np.maximum.reduceat(steps, np.arange(0, len(steps), -(-usual_width // width))).mean())


def _least(scores: list[float]) -> int:
    """The first, unless another is clearly less. A score of 0 comes from level ground, and tells nothing."""
    return int(np.argmin([scores[0] * _CLEARLY, *(score or math.inf for score in scores[1:])]))


def _no_layout(length: int, reading: Reading) -> FileError:
    if reading.columns:
        return FileError(
            f"its {length:,} bytes do not make rows of {reading.columns:,} samples. Check Columns"
        )
    return FileError(
        f"its {length:,} bytes make neither a square grid nor whole regions, so it may be cut short. "
        "If it is oblong, set Columns"
    )
