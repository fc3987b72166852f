"""Opening any height file."""

from collections.abc import Callable
from dataclasses import replace

from ...errors import FileError
from ...geometry.terrain.window import Window
from . import SIDE_ENDINGS
from .elevation import Elevation, Reading, Source
from .entries import Entry, unpacked
from .gdal import DRIVERS
from .headerless import read_r16, read_r32, read_raw
from .pictures import read_picture
from .points import read_points
from .rasters import raster_source
from .srtm import hgt_source
from .terragen import read_ter
from .tiff_kinds import is_for_gdal

Opener = Callable[[Entry, Reading], Source]


def _read_whole(read: Callable[[Entry, Reading], Elevation]) -> Opener:
    def open_whole(entry: Entry, reading: Reading) -> Source:
        elevation = read(entry, replace(reading, path=entry.path))
        rows, columns = elevation.values.shape
        return Source(entry, columns, rows, elevation.place, elevation.part, elevation)

    return open_whole


def _of_bytes(read: Callable[[bytes, Reading], Elevation]) -> Opener:
    return _read_whole(lambda entry, reading: read(entry.read(), reading))


def _by_gdal(driver: str) -> Opener:
    return lambda entry, reading: raster_source(entry, driver, reading)


_OPENERS = {
    "R32": _of_bytes(read_r32),
    "RAW": _of_bytes(read_raw),
    "R16": _of_bytes(read_r16),
    "TERRAGEN": _of_bytes(read_ter),
    "PICTURE": _of_bytes(read_picture),
    "POINTS": _read_whole(read_points),
    "SRTM": hgt_source,
    **{driver: _by_gdal(driver) for driver in DRIVERS},
}


def open_source(entry: Entry, reading: Reading) -> Source:
    if entry.path.name.lower().endswith(SIDE_ENDINGS):
        raise FileError("it only describes the file of the same name. Choose that, and this is read too")
    kind = "GTiff" if entry.kind == "PICTURE" and is_for_gdal(entry) else entry.kind
    if kind not in _OPENERS:
        raise FileError("it is an archive inside another file. Unpack it first")
    source = _OPENERS[kind](entry, reading)

    def read(window: Window) -> Elevation:
        return source.read(window).as_told(reading)

    return _flipped(replace(source, read=read)) if reading.flip_rows else replace(source, read=read)


def read_elevation(data: bytes, reading: Reading) -> Elevation:
    """All the heights in `data`, which is the content of `reading.path`. Of an archive, its first file's."""
    source = open_source(unpacked(Entry.of_bytes(reading.path, data))[0], reading)
    reading.check_size(source.columns, source.rows)
    return source.read(source.window).settled(source.place)


def _flipped(source: Source) -> Source:
    def read(window: Window) -> Elevation:
        last = source.rows - 1
        return source.read(window._replace(south=last - window.north, north=last - window.south)).flipped()

    return replace(source, read=read)
