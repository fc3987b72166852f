"""A prim's optional blocks. We read the flexi and sculpt ones, and pass the others on."""

import math
import struct
from uuid import UUID

from ...errors import FileError
from .model import Flexi, Sculpt

_FLEXI, _SCULPT, _MESH = 0x10, 0x30, 0x60
_HEADER = struct.Struct("<HI")
_FLEXI_BLOCK = struct.Struct("<4B3f")
_SCULPT_BLOCK = struct.Struct("<16sB")


def read_extra_params(data: bytes) -> tuple[Sculpt | None, Flexi | None]:
    try:
        blocks = unpack_blocks(data)
        sculpt = blocks.get(_SCULPT) or blocks.get(_MESH)
        return _sculpt(sculpt) if sculpt else None, _flexi(blocks[_FLEXI]) if _FLEXI in blocks else None
    except struct.error as error:
        raise FileError("its extra parameters are cut short. Save the build again") from error


def write_extra_params(sculpt: Sculpt | None, flexi: Flexi | None, original: bytes = b"") -> bytes:
    blocks = {
        kind: block for kind, block in unpack_blocks(original).items() if kind not in (_FLEXI, _SCULPT, _MESH)
    }
    if flexi:
        blocks[_FLEXI] = _flexi_block(flexi)
    if sculpt:
        blocks[_SCULPT] = _SCULPT_BLOCK.pack(UUID(sculpt.asset).bytes, sculpt.type_byte)
    return pack_blocks(blocks)


def pack_blocks(blocks: dict[int, bytes]) -> bytes:
    packed = (_HEADER.pack(kind, len(block)) + block for kind, block in sorted(blocks.items()))
    return bytes([len(blocks)]) + b"".join(packed)


def unpack_blocks(data: bytes) -> dict[int, bytes]:
    blocks, at = {}, 1
    for _ in range(data[0] if data else 0):
        kind, length = _HEADER.unpack_from(data, at)
        (blocks[kind],) = struct.unpack_from(f"{length}s", data, at + _HEADER.size)
        at += _HEADER.size + length
    return blocks


def _sculpt(block: bytes) -> Sculpt | None:
    asset, type_byte = _SCULPT_BLOCK.unpack_from(block)
    return Sculpt(str(UUID(bytes=asset)), type_byte) if type_byte & 7 or any(asset) else None


def _flexi(block: bytes) -> Flexi:
    tension, drag, gravity, wind, *force = _FLEXI_BLOCK.unpack_from(
        block.ljust(16, b"\0")
    )  # old ones lack force
    return Flexi(
        softness=tension >> 7 << 1 | drag >> 7,
        tension=(tension & 0x7F) / 10,
        drag=(drag & 0x7F) / 10,
        gravity=(gravity - 100) / 10,
        wind=wind / 10,
        force=tuple(value if math.isfinite(value) else 0.0 for value in force),
    )


def _flexi_block(flexi: Flexi) -> bytes:
    def tenths(value: float, most: int) -> int:
        return min(max(round(value * 10), 0), most)

    return _FLEXI_BLOCK.pack(
        tenths(flexi.tension, 127) | (flexi.softness & 2) << 6,
        tenths(flexi.drag, 127) | (flexi.softness & 1) << 7,
        tenths(flexi.gravity + 10, 255),
        tenths(flexi.wind, 255),
        *flexi.force,
    )
