"""The fields of a prim, besides its texture entry, that name faces by number."""

import re
import struct
from base64 import b64decode, b64encode
from collections.abc import Sequence
from contextlib import suppress
from xml.etree.ElementTree import Element

from ...geometry.prim.animation import fit_one_prim
from ...geometry.prim.face_settings import ALL_SIDES, Animation, FaceSettings
from .extra_params import finite, read_pbr_ids

Faces = tuple[FaceSettings, ...]
ON, ROTATE, SCALE = 1, 32, 64
MODE_BITS = {"loop": 2, "reverse": 4, "ping_pong": 8, "smooth": 16}
_ANIMATION = struct.Struct("<BbBB3f")
_OVERRIDE = struct.Struct("<BH")
_MEDIA = re.compile(r"(.*?<array>)(.*)(</array>\s*</llsd>.*)", re.DOTALL)
_MEDIA_ENTRY = re.compile(r"<undef ?/>|<map ?/>|<map>.*?</map>", re.DOTALL)


def with_face_fields(faces: Faces, extra_params: bytes, overrides: str, animation: str) -> Faces:
    """The last two are in Base64. What a simulator could not read of them is passed over."""
    ids, texts, (animated, motion) = read_pbr_ids(extra_params), _overrides(overrides), _animation(animation)
    if not (ids or texts or motion):
        return faces
    return tuple(
        face._replace(
            pbr_id=ids.get(number, ""),
            pbr_override=texts.get(number, ""),
            animation=motion if animated in (number, ALL_SIDES) else None,
        )
        for number, face in enumerate(faces)
    )


def overrides_field(faces: Faces) -> str | None:
    texts = [(n, face.pbr_override.encode("latin-1")) for n, face in enumerate(faces) if face.pbr_override]
    entries = b"".join(_OVERRIDE.pack(number, len(text)) + text for number, text in texts)
    return b64encode(bytes([len(texts)]) + entries).decode() if texts else None


def animation_field(faces: Faces) -> str | None:
    number, animation = prim_animation(faces)
    if animation is None:
        return None
    return b64encode(_ANIMATION.pack(mode_of(animation), number, *animation[-5:])).decode()


def prim_animation(faces: Sequence[FaceSettings]) -> tuple[int, Animation | None]:
    """The one that a prim can have, and its face. If several faces have one, it is the first's."""
    number, animation = next(
        ((n, face.animation) for n, face in enumerate(faces) if face.animation), (0, None)
    )
    return ALL_SIDES if all(face.animation == animation for face in faces) else number, animation


def has_one_animation(faces: Sequence[FaceSettings]) -> bool:
    """Or none: whether a prim can show all that these faces have."""
    return fit_one_prim([face.animation for face in faces])


def mode_of(animation: Animation) -> int:
    flags = sum(bit for name, bit in MODE_BITS.items() if getattr(animation, name))
    return ON | flags | {"ROTATE": ROTATE, "SCALE": SCALE}.get(animation.kind, 0)


def animation_of(mode: int, columns: int, rows: int, *amounts: float) -> Animation | None:
    """`amounts` are the start, the length and the rate."""
    if not mode & ON:
        return None
    kind = "ROTATE" if mode & ROTATE else "SCALE" if mode & SCALE else "FRAMES"
    flags = (bool(mode & bit) for bit in MODE_BITS.values())
    return Animation._make((kind, *flags, columns % 256, rows % 256, *finite(amounts)))


def renumber_media(part: Element, numbers: Sequence[int | None]) -> None:
    """A cut, a hollow or mirroring renumbers the faces. `numbers` has the number that each one had."""
    if (media := part.find("Shape/Media")) is not None and (found := _MEDIA.fullmatch(media.text or "")):
        entries = dict(enumerate(_MEDIA_ENTRY.findall(found[2])))
        moved = "".join(entries.get(-1 if old is None else old, "<undef />") for old in numbers)
        media.text = found[1] + moved + found[3]


def _overrides(text: str) -> dict[int, str]:
    entries, at = {}, 1
    with suppress(ValueError, struct.error):
        data = b64decode(text)
        for _ in range(sum(data[:1])):
            face, length = _OVERRIDE.unpack_from(data, at)
            at += _OVERRIDE.size + length
            entries[face] = data[at - length : at].decode("latin-1")
    return entries


def _animation(text: str) -> tuple[int, Animation | None]:
    with suppress(ValueError, struct.error):
        mode, face, *values = _ANIMATION.unpack(b64decode(text))
        return face, animation_of(mode, *values)
    return ALL_SIDES, None
