"""The fields of a prim, besides its texture entry, that name faces by number.

A cut, a hollow or mirroring renumbers the faces, and these must follow their sides.
"""

import re
import struct
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from contextlib import suppress
from xml.etree.ElementTree import Element

from .extra_params import pack_blocks, unpack_blocks

Numbers = Sequence[int | None]  # for each face, the number that it had
_PBR_MATERIALS = 0x80
_MEDIA = re.compile(r"(.*?<array>)(.*)(</array>\s*</llsd>.*)", re.DOTALL)
_MEDIA_ENTRY = re.compile(r"<undef ?/>|<map ?/>|<map>.*?</map>", re.DOTALL)


def renumber(part: Element, numbers: Numbers) -> None:
    for path, change in _PACKED.items():
        if (field := part.find(path)) is not None and field.text:
            with suppress(ValueError, IndexError, struct.error):  # what a simulator cannot read either
                field.text = b64encode(change(b64decode(field.text), numbers)).decode()
    if (media := part.find("Shape/Media")) is not None and (found := _MEDIA.fullmatch(media.text or "")):
        entries = dict(enumerate(_MEDIA_ENTRY.findall(found[2])))
        media.text = (
            found[1]
            + "".join(entries.get(-1 if old is None else old, "<undef />") for old in numbers)
            + found[3]
        )


def _listed(entries: dict[int, bytes], numbers: Numbers) -> bytes:
    """A count, then each face's number and its entry."""
    moved = [
        bytes([new]) + entries[old] for new, old in enumerate(numbers) if old is not None and old in entries
    ]
    return bytes([len(moved)]) + b"".join(moved)


def _extra_params(data: bytes, numbers: Numbers) -> bytes:
    blocks = unpack_blocks(data)
    if not (block := blocks.get(_PBR_MATERIALS)):
        return data
    entries = dict(struct.iter_unpack("B16s", block[1:]))
    return pack_blocks(blocks | {_PBR_MATERIALS: _listed(entries, numbers)})


def _overrides(data: bytes, numbers: Numbers) -> bytes:
    entries, at = {}, 1
    for _ in range(data[0]):
        face, length = struct.unpack_from("<BH", data, at)
        entries[face], at = data[at + 1 : at + 3 + length], at + 3 + length
    return _listed(entries, numbers)


def _animation(data: bytes, numbers: Numbers) -> bytes:
    """Its second byte is the one face that it runs on, or 255 for all."""
    return data[:1] + bytes([numbers.index(data[1])]) + data[2:] if data[1] in numbers else data


_PACKED: dict[str, Callable[[bytes, Numbers], bytes]] = {
    "Shape/ExtraParams": _extra_params,
    "Shape/MatOvrd": _overrides,
    "TextureAnimation": _animation,
}
