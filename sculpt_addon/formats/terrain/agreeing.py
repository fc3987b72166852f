"""Reading a tile again as its neighbours were read. Level ground may not show how it is stored."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from ...errors import FileError
from . import coded_tiles
from .elevation import Reading, Source
from .readers import open_source


def with_one_encoding(sources: list[Source], reading: Reading) -> list[Source]:
    encodings = [source.held.encoding if source.held else "" for source in sources]
    if not (found := Counter(each for each in encodings if each in coded_tiles.NAMES)):
        return sources
    reading = replace(reading, encoding=found.most_common(1)[0][0])
    return [
        _reopened(source, reading) if encoding == "LUMA" else source
        for source, encoding in zip(sources, encodings, strict=True)
    ]


def with_one_byte_order(sources: list[Source], reading: Reading) -> list[Source]:
    layouts = [source.held.layout if source.held else None for source in sources]
    if not any(layout and layout.is_big_endian for layout in layouts):
        return sources
    reading = replace(reading, byte_order="BIG")
    return [
        _reopened(source, reading) if layout and not layout.is_big_endian else source
        for source, layout in zip(sources, layouts, strict=True)
    ]


def _reopened(source: Source, reading: Reading) -> Source:
    with suppress(FileError):
        return replace(open_source(source.entry, reading), label=source.label)
    return source
