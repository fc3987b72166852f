"""Checking an Esri ASCII grid. GDAL reads a word in one as 0, and does not count its numbers."""

import re
from dataclasses import replace

import numpy as np

from ...errors import FileError
from .entries import Entry
from .side_files import plain_text

_HEADER = re.compile(rb"(?:\s*(?!nan\b|null\b)[a-z_]+[ \t]+\S+)*", re.IGNORECASE)
_NO_DATA = re.compile(rb"\b(?:nan|null)\b", re.IGNORECASE)
_IN_NUMBERS = b"0123456789+-.,eE \t\r\n\x1a"
_ODD_WORD = re.compile(rb"\S*(?:[^%b]|,\d+[.,]\d)\S*" % re.escape(_IN_NUMBERS))
_INDENT = re.compile(rb"(?<![^\r\n])[ \t]+")
_LONGEST_HEADER = 4096
_CHUNK = 1 << 20


def tidied(entry: Entry) -> Entry:
    """With no byte order mark, and no indented line in its header, which GDAL would take for heights."""
    with entry.open() as file:
        start = file.read(_LONGEST_HEADER)
    tidy = _HEADER.sub(lambda header: _INDENT.sub(b"", header[0]), plain_text(start), count=1)
    if tidy == start:
        return entry
    return replace(Entry.of_bytes(entry.path, tidy + entry.read()[len(start) :]), beside=entry.beside)


def check_numbers(entry: Entry, columns: int, rows: int) -> None:
    count = 0
    with entry.open() as file:
        text = _HEADER.sub(b"", file.read(_CHUNK), count=1)
        while text:
            more = file.read(_CHUNK)
            end = max(map(text.rfind, (b" ", b"\n", b"\t", b"\r"))) + 1 if more else 0
            count += _counted(text[: end or None])
            text = text[end:] + more if end else more
    if count != columns * rows:
        raise FileError(
            f"it has {count:,} numbers with spaces between them, and its header says {columns:,} x {rows:,}. "
            "Save or fetch it again"
        )


def _counted(text: bytes) -> int:
    if text.translate(None, _IN_NUMBERS) or b"," in text:
        for word in set(_NO_DATA.sub(b"0", text).split()):
            if _ODD_WORD.match(word[:100]):
                shown = word[:30].decode(errors="replace")
                raise FileError(f"it has {shown!r} where a height should be. Mend that, or save it again")
    is_word = np.frombuffer(b" " + text, np.uint8) > ord(" ")
    return int(np.count_nonzero(is_word[1:] > is_word[:-1]))
