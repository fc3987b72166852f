"""A prim's optional blocks. Those that we do not read are passed on."""

import math
import struct
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple
from uuid import UUID

from ...errors import FileError
from .model import Flexi, Light, Projector, Sculpt

_FLEXI, _LIGHT, _SCULPT, _PROJECTOR, _MESH, _PBR = 0x10, 0x20, 0x30, 0x40, 0x60, 0x80
_HEADER = struct.Struct("<HI")
_FLEXI_BLOCK = struct.Struct("<4B3f")
_SCULPT_BLOCK = struct.Struct("<16sB")
_LIGHT_BLOCK = struct.Struct("<4B3f")
_PROJECTOR_BLOCK = struct.Struct("<16s3f")
_PBR_ENTRY = struct.Struct("B16s")


class Params(NamedTuple):
    """Named as in Part."""

    sculpt: Sculpt | None = None
    flexi: Flexi | None = None
    light: Light | None = None
    projector: Projector | None = None


def read_extra_params(data: bytes) -> Params:
    """A light that is cut short is as none, and is passed on."""
    try:
        blocks = _unpack(data)
        sculpt = blocks.get(_SCULPT) or blocks.get(_MESH)
        return Params(
            _sculpt(sculpt) if sculpt else None,
            _flexi(blocks[_FLEXI]) if _FLEXI in blocks else None,
            _light(blocks.get(_LIGHT, b"")),
            _projector(blocks.get(_PROJECTOR, b"")),
        )
    except struct.error as error:
        raise FileError("its extra parameters are cut short. Save the build again") from error


def read_pbr_ids(data: bytes) -> dict[int, str]:
    """By face number, from data that `read_extra_params` has accepted."""
    block = _unpack(data).get(_PBR, b"\0")
    count = min(sum(block[:1]), (len(block) - 1) // _PBR_ENTRY.size)
    entries = (_PBR_ENTRY.unpack_from(block, 1 + n * _PBR_ENTRY.size) for n in range(count))
    return {face: str(UUID(bytes=key)) for face, key in entries if any(key)}


def write_extra_params(params: Params, pbr_ids: Sequence[str] = (), original: bytes = b"") -> bytes:
    """`pbr_ids` are by face. The `original` still supplies those of faces that the shape does not have."""
    blocks, had = _unpack(original), read_extra_params(original)
    changes: dict[int, Any] = dict.fromkeys((_FLEXI, _SCULPT, _MESH))
    if params.flexi:
        changes[_FLEXI] = _flexi_block(params.flexi)
    if sculpt := params.sculpt:
        changes[_SCULPT] = _SCULPT_BLOCK.pack(UUID(sculpt.asset).bytes, sculpt.type_byte)
    if params.light or had.light:
        changes[_LIGHT] = params.light and _light_block(params.light, blocks[_LIGHT] if had.light else b"")
    if params.projector or had.projector:
        changes[_PROJECTOR] = params.projector and _projector_block(params.projector)
    before = read_pbr_ids(original)
    if (ids := {face: key for face, key in (before | dict(enumerate(pbr_ids))).items() if key}) != before:
        entries = (_PBR_ENTRY.pack(face, UUID(key).bytes) for face, key in sorted(ids.items()))
        changes[_PBR] = bytes([len(ids)]) + b"".join(entries) if ids else None
    kept = sorted((kind, block) for kind, block in (blocks | changes).items() if block is not None)
    return bytes([len(kept)]) + b"".join(_HEADER.pack(kind, len(block)) + block for kind, block in kept)


def finite(values: Iterable[float]) -> tuple[float, ...]:
    return tuple(value if math.isfinite(value) else 0.0 for value in values)


def as_byte(share: float) -> int:
    return round(min(max(share, 0), 1) * 255)


def _unpack(data: bytes) -> dict[int, bytes]:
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
    whole = block.ljust(_FLEXI_BLOCK.size, b"\0")  # old ones lack force
    tension, drag, gravity, wind, *force = _FLEXI_BLOCK.unpack_from(whole)
    return Flexi(
        softness=tension >> 7 << 1 | drag >> 7,
        tension=(tension & 0x7F) / 10,
        drag=(drag & 0x7F) / 10,
        gravity=(gravity - 100) / 10,
        wind=wind / 10,
        force=finite(force),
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


def _light(block: bytes) -> Light | None:
    if len(block) < _LIGHT_BLOCK.size:
        return None
    *color, intensity, radius, _, falloff = finite(_LIGHT_BLOCK.unpack_from(block))
    return Light(tuple(channel / 255 for channel in color), intensity / 255, radius, falloff)


def _light_block(light: Light, original: bytes) -> bytes:
    cutoff = _LIGHT_BLOCK.unpack_from(original)[5] if original else 0.0  # which no viewer uses
    return _LIGHT_BLOCK.pack(
        *map(as_byte, (*light.color, light.intensity)), light.radius, cutoff, light.falloff
    )


def _projector(block: bytes) -> Projector | None:
    if len(block) < _PROJECTOR_BLOCK.size or not any(block[:16]):
        return None
    key, *amounts = _PROJECTOR_BLOCK.unpack_from(block)
    field_of_view, focus, ambiance = finite(amounts)
    return Projector("", field_of_view, focus, ambiance, str(UUID(bytes=key)))


def _projector_block(projector: Projector) -> bytes:
    amounts = projector.field_of_view, projector.focus, projector.ambiance
    return _PROJECTOR_BLOCK.pack(UUID(projector.texture_id).bytes, *amounts)
