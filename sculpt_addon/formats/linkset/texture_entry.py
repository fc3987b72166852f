"""The packed face settings of a prim: for each field a default, then the faces that differ."""

import math
import struct
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from ...errors import FileError
from ...geometry.prim.face_settings import FaceSettings
from .extra_params import as_byte
from .model import BLANK, NO_ID, PLYWOOD

MOST_FACES = 9
PLANAR_BIT = 0x02
_FULLBRIGHT_BIT = 0x20
_ROTATION_STEP = math.tau / 32768
_FORMATS = [
    struct.Struct(f"<{code}") for code in ("16s", "4s", "f", "f", "h", "h", "h", "B", "B", "B", "16s")
]


class _Packed(NamedTuple):
    """One face's values as they are stored. A field that an old file lacks has its default."""

    texture: bytes = UUID(PLYWOOD).bytes
    color: bytes = bytes(4)  # 255 less each of red, green, blue and alpha
    repeat_u: float = 1.0
    repeat_v: float = 1.0
    offset_u: int = 0
    offset_v: int = 0
    rotation: int = 0
    bump: int = 0  # with full bright and shininess
    media: int = 0  # with the mapping
    glow: int = 0
    material: bytes = bytes(16)


def read_faces(data: bytes) -> tuple[FaceSettings, ...]:
    """Settings for as many faces as any shape has, because their number is not stored."""
    faces = _unpack(data, MOST_FACES)[0]
    settings = {face: _settings(face) for face in set(faces)}
    return tuple(settings[face] for face in faces)


def write_faces(faces: Sequence[FaceSettings], original: bytes = b"") -> bytes:
    """The `original` entry, if any, still supplies the faces that the shape does not have at present."""
    packed = [_packed(face) for face in faces]
    if not original:
        return _pack(packed or [_packed(FaceSettings())])
    before, default = _unpack(original, MOST_FACES)
    if packed == [_packed(_settings(face)) for face in before[: len(packed)]]:
        return original
    return _pack(packed + before[len(packed) :], default)


def _settings(face: _Packed) -> FaceSettings:
    red, green, blue, alpha = (1 - value / 255 for value in face.color)
    repeat_u, repeat_v = (value if math.isfinite(value) else 1.0 for value in (face.repeat_u, face.repeat_v))
    return FaceSettings(
        texture_id=str(UUID(bytes=face.texture)),
        color=(red, green, blue),
        alpha=alpha,
        repeats=(repeat_u, repeat_v),
        offset=(max(face.offset_u / 32767, -1), max(face.offset_v / 32767, -1)),
        rotation=face.rotation * _ROTATION_STEP,
        bump=face.bump & 0x1F,
        fullbright=bool(face.bump & _FULLBRIGHT_BIT),
        shiny=face.bump >> 6,
        mapping="PLANAR" if face.media & PLANAR_BIT else "DEFAULT",
        media=face.media & ~PLANAR_BIT,
        glow=face.glow / 255,
        material_id=str(UUID(bytes=face.material)) if any(face.material) else "",
    )


def _packed(face: FaceSettings) -> _Packed:
    offset_u, offset_v = (round(min(max(value, -1), 1) * 32767) for value in face.offset)
    steps = round(face.rotation / _ROTATION_STEP)
    return _Packed(
        texture=UUID(face.texture_id or BLANK).bytes,
        color=bytes(255 - as_byte(value) for value in (*face.color, face.alpha)),
        repeat_u=face.repeats[0],
        repeat_v=face.repeats[1],
        offset_u=offset_u,
        offset_v=offset_v,
        rotation=steps if -32768 <= steps < 32768 else steps % 32768,
        bump=face.bump | face.fullbright * _FULLBRIGHT_BIT | face.shiny << 6,
        media=face.media | (face.mapping == "PLANAR") * PLANAR_BIT,
        glow=as_byte(face.glow),
        material=UUID(face.material_id or NO_ID).bytes,
    )


def _unpack(data: bytes, count: int) -> tuple[list[_Packed], _Packed]:
    """The first `count` faces, and the default."""
    columns = [[default] * (count + 1) for default in _Packed()]
    at = 0
    try:
        for column, field in zip(columns, _FORMATS, strict=True):
            if at >= len(data):
                break
            column[:] = field.unpack_from(data, at) * (count + 1)
            mask, at = _read_mask(data, at + field.size)
            while mask:
                (value,) = field.unpack_from(data, at)
                for face in range(min(count, mask.bit_length())):
                    if mask >> face & 1:
                        column[face] = value
                mask, at = _read_mask(data, at + field.size)
    except struct.error as error:
        raise FileError("its face settings are cut short. Save the build again") from error
    *faces, default = (_Packed(*values) for values in zip(*columns, strict=True))
    return faces, default


def _pack(faces: Sequence[_Packed], default: _Packed | None = None) -> bytes:
    """With no `default`, each field takes its commonest value."""
    fields = []
    for index, field in enumerate(_FORMATS):
        values = [field.pack(face[index]) for face in faces]
        usual = field.pack(default[index]) if default else Counter(values).most_common(1)[0][0]
        masks: dict[bytes, int] = defaultdict(int)
        for face, value in enumerate(values):
            if value != usual:
                masks[value] |= 1 << face
        fields.append(usual + b"".join(_mask_bytes(mask) + value for value, mask in masks.items()))
    return b"\0".join(fields)


def _read_mask(data: bytes, at: int) -> tuple[int, int]:
    """Seven bits a byte, the high ones first. The end of the data counts as the closing zero."""
    mask = 0
    for byte in data[at : at + 10]:
        mask, at = mask << 7 | byte & 0x7F, at + 1
        if byte < 0x80:
            break
    return mask, at


def _mask_bytes(mask: int) -> bytes:
    shifts = reversed(range(0, mask.bit_length(), 7))
    return bytes(mask >> shift & 0x7F | (0x80 if shift else 0) for shift in shifts)
