"""Telling a paint program's TIFF from a survey's, by its tags, and what GDAL misses in them."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from PIL import ExifTags, TiffImagePlugin

from ..images import MAX_PIXELS, decoding
from .coordinates import UNITS
from .entries import Entry
from .side_files import WORLD_ENDINGS

_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_KEYS = 34735
_NAMING_TAGS = (34737, 42112)
_PLACING_TAGS = {33550, 34264, _KEYS}
_GIS_TAGS = {*_PLACING_TAGS, 33922, 42112, 42113}
_PICTURE_PACKINGS = {1, 2, 3, 4, 5, 6, 7, 8, 32773, 32946}  # none, fax, LZW, JPEG, Deflate and PackBits
_MODEL_KEY, _UNIT_KEYS = 1024, (3076, 4099)
_UNIT_CODES = {9002: UNITS["FEET"], 9003: UNITS["US_FEET"], 9036: 1000.0}


def is_for_gdal(entry: Entry) -> bool:
    """Whether this is a TIFF other than a plain picture. Those must open on a system that has no GDAL."""
    if (tags := _tags(entry)) is None:
        return False
    names = ExifTags.Base
    depths = _numbers(tags, names.BitsPerSample, 1)
    is_small = (
        math.prod(_numbers(tags, side, 0)[0] for side in (names.ImageWidth, names.ImageLength)) <= MAX_PIXELS
    )
    blocks = names.TileByteCounts if is_small and names.TileByteCounts in tags else names.StripByteCounts
    is_plain = (
        _GIS_TAGS.isdisjoint(tags)
        and _numbers(tags, names.Compression, 1)[0] in _PICTURE_PACKINGS
        and set(_numbers(tags, names.SampleFormat, 1)) == {1}  # whole numbers with no sign
        and (depths == (16,) or set(depths) <= {1, 2, 4, 8})
        and _numbers(tags, names.PlanarConfiguration, 1) == (1,)
        and all(_numbers(tags, blocks, 0))  # not sparse, nor to be read by windows
        and not getattr(tags, "next", 0)  # or a mask may follow
    )
    return not is_plain or any(map(entry.side_file, (*WORLD_ENDINGS, ".msk")))


class Stated(NamedTuple):
    """What a GeoTIFF's tags say that GDAL may not pass on.

    It drops the ground's unit if there is no projection, and the heights' unit beside the code of a datum in
    metres. Surveys in feet often have both faults.
    """

    is_survey: bool = True  # so its samples are heights, though it may not say where they are
    names_its_model: bool = False  # whether its coordinates are angles or lengths
    ground_unit: float | None = None  # in metres, where that is not 1
    height_unit: float | None = None


def stated(entry: Entry) -> Stated:
    tags = _tags(entry) or {}
    keys = _numbers(tags, _KEYS, 0)
    codes = dict(zip(keys[4::4], keys[7::4], strict=False))
    units = (_UNIT_CODES.get(codes.get(key, 0)) for key in _UNIT_KEYS)
    return Stated(not _PLACING_TAGS.isdisjoint(tags), _MODEL_KEY in codes, *units)


def orientation(entry: Entry) -> tuple[tuple[bool, bool], bool]:
    """Whether its columns run west and its rows south, and whether they are stored swapped."""
    number = _numbers(_tags(entry) or {}, ExifTags.Base.Orientation, 1)[0]
    return (number in (2, 3, 6, 7), number not in (3, 4, 7, 8)), number in (5, 6, 7, 8)


def foreign_texts(entry: Entry) -> list[bytes]:
    """Its names that are not ASCII. rasterio fails on those of a Windows code page."""
    tags = _tags(entry) or {}
    with decoding():
        texts = [tags.get(tag) for tag in _NAMING_TAGS]
    return [text.encode("latin-1") for text in texts if isinstance(text, str) and not text.isascii()]


@lru_cache(maxsize=1)  # a packed file may have to be unpacked to its end for them
def _tags(entry: Entry) -> Mapping[int, Any] | None:
    with entry.open() as file:
        if (start := file.read(16))[:4] not in _SIGNATURES:
            return None
        if start.startswith(b"MM\0+"):  # which Pillow does not know
            return {}
        with decoding():
            tags = TiffImagePlugin.ImageFileDirectory_v2(start[: 16 if b"+" in start[:4] else 8])
            file.seek(min(tags.next, entry.size))
            tags.load(file)
    return tags


def _numbers(tags: Mapping[int, Any], tag: int, default: int) -> tuple:
    with decoding():
        value = tags.get(tag, default)
    values = value if isinstance(value, tuple) else (value,)
    return values if values and all(isinstance(each, int) for each in values) else (default,)
