"""The kinds of TIFF that Pillow refuses or gets wrong."""

import io
import struct

import numpy as np
from PIL import TiffImagePlugin

from ...errors import FileError
from ..images import decoding
from .elevation import MAX_SAMPLES, Decoder
from .geotiff import Tags

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0")
_WIDTH, _LENGTH, _BITS, _COMPRESSION, _PHOTOMETRIC, _BANDS = 256, 257, 258, 259, 262, 277
_STRIP_OFFSETS, _STRIP_LENGTH, _STRIP_BYTES, _PLANES, _PREDICTOR, _FORMAT = 273, 278, 279, 284, 317, 339
_TILE_WIDTH, _TILE_LENGTH, _TILE_OFFSETS, _TILE_BYTES = 322, 323, 324, 325
_SIGNED, _FLOAT = 2, 3


def read_tags(data: bytes) -> Tags:
    """Read apart from the picture, since Pillow will not open every kind of sample."""
    with decoding():
        tags = TiffImagePlugin.ImageFileDirectory_v2(data[: 16 if data.startswith(b"II+") else 8])
        file = io.BytesIO(data)
        file.seek(min(tags.next, len(data)))
        tags.load(file)
        return dict(tags)


def size_of(tags: Tags) -> tuple[int, int]:
    return _first(tags, _WIDTH, 0), _first(tags, _LENGTH, 0)


def as_stored(samples: np.ndarray, tags: Tags) -> np.ndarray:
    """Pillow's samples with the sign that the file gives them."""
    if samples.dtype.kind == "u" and _first(tags, _FORMAT) == _SIGNED:
        return samples.view(samples.dtype.str.replace("u", "i"))
    return samples


def is_beyond_pillow(data: bytes, tags: Tags) -> bool:
    """It lacks some floats, drops the low bytes of colours, and swaps packed big-endian numbers twice."""
    bits, kind = _first(tags, _BITS), _first(tags, _FORMAT)
    swapped_twice = data.startswith(b"MM") and _first(tags, _COMPRESSION) != 1 and kind in (_SIGNED, _FLOAT)
    return bits > 8 and (swapped_twice or _first(tags, _BANDS) > 1 or (kind == _FLOAT and bits != 32))


def decode_deep(data: bytes, tags: Tags, decode: Decoder) -> tuple[np.ndarray, int | None]:
    """The `bands` and `white` of Pixels. Blender divides whole numbers by the largest of their type."""
    kind, bits = _first(tags, _FORMAT), _first(tags, _BITS)
    bands = _decode_tiles(data, tags, decode) if bits == 64 and _TILE_OFFSETS in tags else decode(data)
    if _first(tags, _BANDS) < 3:
        bands = bands[..., :1]
    if kind == _FLOAT:
        return bands, None
    largest = 2 ** (min(bits, 64) - (kind == _SIGNED)) - 1
    return np.rint(bands * np.float32(largest)), None if kind == _SIGNED else largest


def _decode_tiles(data: bytes, tags: Tags, decode: Decoder) -> np.ndarray:
    """Blender garbles tiles of 64-bit samples, so it is shown them as the strips of one tall picture."""
    (columns, rows), wide, tall = size_of(tags), _first(tags, _TILE_WIDTH, 0), _first(tags, _TILE_LENGTH, 0)
    across, down = -(-columns // max(wide, 1)), -(-rows // max(tall, 1))
    if not 0 < across * down * wide * tall <= 2 * MAX_SAMPLES:
        raise FileError("its tiles are damaged. Save or fetch it again")
    strips = {
        tag: _first(tags, tag)
        for tag in (_BITS, _COMPRESSION, _PHOTOMETRIC, _BANDS, _PLANES, _PREDICTOR, _FORMAT)
    }
    strips |= {_WIDTH: wide, _LENGTH: across * down * tall, _STRIP_LENGTH: tall}
    strips |= {_STRIP_OFFSETS: tags[_TILE_OFFSETS], _STRIP_BYTES: tags.get(_TILE_BYTES, 0)}
    with decoding():
        retagged = _with_tags(data, strips)
    tiles = decode(retagged)[::-1].reshape(down, across, tall, wide, -1)
    return tiles.swapaxes(1, 2).reshape(down * tall, across * wide, -1)[:rows, :columns][::-1]


def _with_tags(data: bytes, tags: Tags) -> bytes:
    """The file with a new directory at its end, all of 32-bit numbers."""
    order = "<" if data.startswith(b"II") else ">"
    lists, entries = b"", b""
    for tag, value in sorted(tags.items()):
        numbers = value if isinstance(value, tuple) else (value,)
        field = numbers[0] if len(numbers) == 1 else len(data) + len(lists)
        entries += struct.pack(f"{order}HHII", tag, 4, len(numbers), field)
        lists += struct.pack(f"{order}{len(numbers)}I", *numbers)
    header = data[:2] + struct.pack(f"{order}HI", 42, len(data) + len(lists))
    return b"".join([header, data[8:], lists, struct.pack(f"{order}H", len(tags)), entries, bytes(4)])


def _first(tags: Tags, tag: int, default: int = 1) -> int:
    value = tags.get(tag, default)
    value = value[0] if isinstance(value, tuple) and value else value
    return value if isinstance(value, int) else default
