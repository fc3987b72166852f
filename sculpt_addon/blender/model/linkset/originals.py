"""Keeping an imported file in the .blend, as packed bytes that nothing runs or shows.

Hidden images hold them: Blender neither copies a packed file for undo nor evaluates it. The first one has
the index, and points to the others. A texture that is shown is a copy, since users paint on those, replace
them and delete them.
"""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import bpy

from ....errors import FileError
from ....formats.linkset import kept, permissions
from ....formats.linkset.documents import parse_document
from ....formats.linkset.model import Build, Document, Original, Plot
from ....formats.linkset.object_xml import groups_in
from ...core import images
from ...core.checksums import checksum
from ..kinds import has
from ..part.source import origin_of
from ..types import Image, Object

_CHUNK_BYTES = 16 << 20  # Blender hands over a packed file only whole
_KINDS: dict[str, str] = {}  # by key
_LATEST: dict[tuple[str, int], list[list[permissions.Details]]] = {}  # of one document, which never changes


def keep(original: Original, objects: Iterable[Object]) -> None:
    """Move the original's files into the .blend, for as long as one of its objects is there."""
    files, original.files = dict(original.files), {}
    holders: list[Image] = []
    places: dict[str, Any] = dict.fromkeys(files)
    waiting = sorted(files, key=kept.is_media, reverse=True)  # so that the objects lie together
    while waiting:
        chunk = bytearray(b"\0")  # which no picture starts with
        while waiting and len(chunk) < _CHUNK_BYTES:
            data = files.pop(name := waiting.pop())
            places[name] = len(holders), len(chunk), len(chunk) + len(data)
            chunk += data
        holders.append(_holder(f"{original.key} {len(holders)}", bytes(chunk)))
    index = json.dumps(vars(original) | {"files": places})
    first = _holder(original.key, zlib.compress(index.encode()))
    first.linkset.original_key = original.key
    for holder in holders:
        first.linkset.holders.add().image = holder
    for obj in objects:
        obj.linkset.original = first


def _holder(name: str, data: bytes) -> Any:
    image: Any = images.packed_image(f".original {name}", data, ".bin", is_data=True)
    image.linkset.original_key = ""  # which marks it as ours
    return image


def load(first: Image) -> Original:
    """Its files are read when they are asked for."""
    index = json.loads(zlib.decompress(images.file_bytes(first)))
    original = Original(**index | {"files": _Files(first, index["files"])})
    original.documents = [Document(*each) for each in index["documents"]]
    original.plots = [Plot(folder, tuple(at), size and tuple(size)) for folder, at, size in index["plots"]]
    return original


def kind_of(first: Image) -> str:
    """For the panel, which asks at every redraw."""
    if (key := first.linkset.original_key) not in _KINDS:
        _KINDS[key] = load(first).kind
    return _KINDS[key]


class _Files(Mapping[str, bytes]):
    def __init__(self, first: Image, places: dict[str, list[int]]) -> None:
        self._places, self._holders = places, [each.image for each in first.linkset.holders]
        self._read = lru_cache(maxsize=4)(self._packed)

    def _packed(self, number: int) -> bytes:
        if image := self._holders[number]:
            data = image.packed_file.data if image.packed_file else images.file_bytes(image)
            if not image.linkset.asset_id or image.linkset.checksum == checksum(data):
                return data
        raise FileError("a part of the imported file was removed from this .blend. Import it again")

    def __getitem__(self, name: str) -> bytes:
        number, start, end = self._places[name]
        return self._read(number)[start:end]

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


def keys_of(objects: Iterable[Object]) -> set[str]:
    return {origin.key for obj in objects if (origin := origin_of(obj))}


def of_objects(objects: Iterable[Object]) -> list[Original]:
    """The files that they were imported from, as far as the .blend still has them."""
    firsts = _firsts()
    return [load(firsts[key]) for key in sorted(keys_of(objects) & firsts.keys())]


def _firsts() -> dict[str, Image]:
    return {has(image, "linkset", "original_key"): image for image in list[Any](bpy.data.images)}


def add_to(build: Build, left_behind: Iterable[Object]) -> None:
    """An export of all of a file's objects takes the rest of that file too."""
    origins = [part.origin for linkset in build.linksets for part in linkset.parts]
    lands = {region.origin.key for region in build.regions if region.origin}
    keys = lands.union(origin.key for origin in origins if origin)
    firsts = _firsts()
    missed = sorted((obj.name, origin.key) for obj in left_behind if (origin := origin_of(obj)))
    for key in sorted(keys & firsts.keys()):
        names = [name for name, its_key in missed if its_key == key]
        build.originals[key] = replace(load(firsts[key]), is_whole=not names)
        for name in names if key in lands else ():
            build.summary.add("Objects of the region that are not selected, left out", name)


def mark_copies() -> None:
    """Blender duplicates our properties too. Until the file is reopened, the older object can be told."""
    imported = [obj for obj in list[Any](bpy.data.objects) if has(obj, "linkset", "origin")]
    seen = set()
    for obj in sorted(imported, key=lambda obj: obj.session_uid):
        settings = obj.linkset
        if not settings.is_copy and obj.users:
            if settings.origin in seen:
                settings.is_copy = True
            seen.add(settings.origin)


def details_of(obj: Object) -> permissions.Details:
    """For the panel, which asks at every redraw."""
    origin, first = origin_of(obj), obj.linkset.original
    assert origin and first
    if origin[:2] not in _LATEST:
        original = load(first)
        document = original.documents[origin.document]
        groups = groups_in(parse_document(kept.read(original, document.name)))
        _LATEST.clear()
        _LATEST[origin[:2]] = [
            [permissions.details(part, document.rights) for part in group.iter("SceneObjectPart")]
            for _, group in groups
        ]
    return _LATEST[origin[:2]][origin.group][origin.part]
