"""The files of an Original: how they are kept, and which assets an object needs."""

import binascii
import re
import zlib
from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

from .model import Original

ID = "[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{12}"
_ASSET = re.compile(rf"(?:^|/)assets/({ID})_[^/]*$")
_MEDIA = re.compile(rf"(?:^|/)assets/{ID}_(?:(?:texture|image|mesh)\.\w+|sound\.ogg)$", re.IGNORECASE)
_TEXT_ID = re.compile(rb"-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-[0-9a-fA-F]{4}-")  # a fixed start is found fast
_BASE64 = re.compile(rb"<(?:TextureEntry|ExtraParams|ParticleSystem|MatOvrd|SOPAnims|binary)\b[^>]*>([^<]+)")
_CONTENTS = re.compile(rb"<(TaskInventory|GroupScriptStates)>.*?</\1>", re.DOTALL)
_LEFTOVERS = re.compile(r"(?:^|/)(?:\.[^/]*|Thumbs\.db|desktop\.ini)(?<!\.xml)$|(?:^|/)\._[^/]*$")
_MOST_SEARCHED = 1 << 16  # of binary data. Materials and sky settings are far smaller


def is_media(name: str) -> bool:
    """Pictures, meshes and sounds are compressed already, and name no other asset."""
    return bool(_MEDIA.search(name))


def is_leftover(name: str) -> bool:
    """Of packing an archive by hand."""
    return bool(_LEFTOVERS.search(name))


def pack(name: str, data: bytes) -> bytes:
    return data if is_media(name) else zlib.compress(data, 1)


def read(original: Original, name: str) -> bytes:
    data = original.files[name]
    return data if is_media(name) else zlib.decompress(data)


def asset_id(name: str) -> str:
    """Of the asset in the archive's file `name`; empty for any other file."""
    return found[1].lower() if (found := _ASSET.search(name)) else ""


def asset_names(original: Original) -> dict[str, str]:
    """The files of its assets, by id."""
    return {key: name for name in original.files if (key := asset_id(name))}


def named_ids(data: bytes, known: Container[str]) -> set[str]:
    """The `known` ids that the file names, in its text or in packed fields. Any format will do."""
    found = text_ids(data).union(*map(_base64_ids, set(_BASE64.findall(data))))
    if len(data) < _MOST_SEARCHED and b"\0" in data[:-1]:
        found |= _packed_ids(data)
    return {key for key in found if key in known}


@lru_cache(maxsize=256)
def _base64_ids(text: bytes) -> set[str]:
    with suppress(binascii.Error):
        return _packed_ids(binascii.a2b_base64(text)[:_MOST_SEARCHED])
    return set()


def _packed_ids(data: bytes) -> set[str]:
    """Every 16 bytes might be one."""
    digits = data.hex()
    runs = {digits[at : at + 32] for at in range(0, len(digits) - 31, 2)}
    return text_ids(data) | {f"{run[:8]}-{run[8:12]}-{run[12:16]}-{run[16:20]}-{run[20:]}" for run in runs}


def text_ids(data: bytes) -> set[str]:
    spans = {data[found.start() - 8 : found.end() + 12] for found in _TEXT_ID.finditer(data)}
    return {span.decode("latin-1").lower() for span in spans}


def needed(files: Iterable[bytes], names: Mapping[str, str], read: Callable[[str], bytes]) -> set[str]:
    """The ids among `names` that the files name, and those that these assets name in turn."""
    found: set[str] = set()
    waiting = {key for data in files for key in named_ids(data, names)}
    while waiting:
        found.add(key := waiting.pop())
        if not is_media(names[key]):
            waiting |= named_ids(read(key), names) - found
    return found


def drop_contents(original: Original) -> None:
    """Keep only the assets that are needed without the contents of prims."""
    names, documents = asset_names(original), {document.name for document in original.documents}
    users = [name for name in original.files if name in documents or not asset_id(name)]

    def without_contents(name: str) -> bytes:
        return _CONTENTS.sub(b"", read(original, name))

    wanted = needed(map(without_contents, users), names, lambda key: without_contents(names[key]))
    original.left_out = sorted(key for key in names.keys() - wanted if names[key] not in documents)
    dropped = {names[key] for key in original.left_out}
    original.files = {name: data for name, data in original.files.items() if name not in dropped}
