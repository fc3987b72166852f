"""Taking a photograph's artist, place, comments and thumbnails out of its file, with no recompression.

Only what the pixels need is kept, so kinds of metadata that are unknown here go too.
"""

import json
import re
import struct
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from .gltf import glb_bytes, glb_parts

_PNG_CHUNKS = {b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"}
_WEBP_CHUNKS = {b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF"}
_WEBP_FLAGS = 0x12  # alpha and animation
_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")  # the others have no length
_JPEG_SCAN, _JPEG_END, _JPEG_COMMENT, _JFIF, _ADOBE = 0xDA, 0xD9, 0xFE, 0xE0, 0xEE


def suffix_of(data: bytes) -> str:
    """Of a file that `stripped` can handle; else empty."""
    return next((suffix for suffix, (start, _) in _KINDS.items() if re.match(start, data, re.DOTALL)), "")


def stripped(data: bytes) -> bytes:
    """A PNG, JPEG or WebP file with its pixels alone. Any other comes back as it is."""
    return b"".join(_KINDS[suffix][1](data)) if (suffix := suffix_of(data)) else data


def _png_parts(data: bytes) -> Iterator[bytes]:
    at, kind = 8, b""
    yield data[:at]
    while kind != b"IEND" and at + 8 <= len(data):
        length, kind = struct.unpack_from(">I4s", data, at)
        if kind in _PNG_CHUNKS:
            yield data[at : at + length + 12]
        at += length + 12


def _jpeg_parts(data: bytes) -> Iterator[bytes]:
    """Phones append depth maps and films, with metadata of their own, after the picture's end."""
    at, code = 2, 0
    yield data[:at]
    while code != _JPEG_END:
        marker = _JPEG_MARKER.search(data, at)
        start = marker.start() if marker else len(data)
        if code == _JPEG_SCAN:
            yield data[at:start]
        if marker is None:
            return
        code = data[start + 1]
        at = start + 2 + (0 if code == _JPEG_END else int.from_bytes(data[start + 2 : start + 4], "big"))
        segment = data[start:at]
        # These two tell a decoder which colour space the channels are in.
        if code == _JFIF and segment[4:9] == b"JFIF\0" and len(segment) >= 18:
            yield b"\xff\xe0\0\x10" + segment[4:16] + b"\0\0"  # with no thumbnail
        elif code == _ADOBE and segment[4:9] == b"Adobe" and len(segment) >= 16:
            yield b"\xff\xee\0\x0e" + segment[4:16]
        elif code != _JPEG_COMMENT and code >> 4 != 0xE:
            yield segment


def _webp_parts(data: bytes) -> Iterator[bytes]:
    body, at = bytearray(b"WEBP"), 12
    while at + 8 < min(len(data), 8 + int.from_bytes(data[4:8], "little")):
        kind, length = struct.unpack_from("<4sI", data, at)
        chunk = bytearray(data[at : at + 8 + length + length % 2])
        if kind == b"VP8X" and length:
            chunk[8] &= _WEBP_FLAGS
        if kind in _WEBP_CHUNKS:
            body += chunk
        at += len(chunk)
    yield struct.pack("<4sI", b"RIFF", len(body)) + body


_KINDS: dict[str, tuple[bytes, Callable[[bytes], Iterator[bytes]]]] = {
    ".png": (rb"\x89PNG", _png_parts),
    ".jpg": (rb"\xff\xd8\xff", _jpeg_parts),
    ".webp": (rb"RIFF....WEBP", _webp_parts),
}


def strip_gltf(path: Path) -> None:
    """Of the pictures in a glTF file that has just been written into a folder of its own, or below that."""
    data = path.read_bytes()
    document, binary = glb_parts(data) if data.startswith(b"glTF") else (json.loads(data), None)
    pictures = document.get("images", ())
    written = {file.resolve() for file in path.parent.rglob("*")}
    for file in written & {
        (path.parent / unquote(each["uri"])).resolve() for each in pictures if "uri" in each
    }:
        file.write_bytes(stripped(file.read_bytes()))
    if binary and pictures:
        path.write_bytes(stripped_glb(document, binary))


def stripped_glb(document: dict[str, Any], binary: memoryview) -> bytes:
    """The views in `document` are moved to match. A compressed view has its bytes in an extension."""
    picture_views = {each["bufferView"] for each in document.get("images", ()) if "bufferView" in each}
    if not picture_views:
        return glb_bytes(document, binary)
    spans = [
        (span, index in picture_views)
        for index, view in enumerate(document["bufferViews"])
        for span in (view, *view.get("extensions", {}).values())
        if span.get("buffer") == 0
    ]
    packed = bytearray()
    for span, is_picture in spans:
        start = span.get("byteOffset", 0)
        data = bytes(binary[start : start + span["byteLength"]])
        data = stripped(data) if is_picture else data
        span.update(byteOffset=len(packed), byteLength=len(data))
        packed += data + bytes(-len(data) % 4)
    document["buffers"][0]["byteLength"] = len(packed)
    return glb_bytes(document, packed)
