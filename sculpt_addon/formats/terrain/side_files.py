"""The small files that describe the one beside them, and text that is fit to give to GDAL."""

import re
import uuid
from functools import lru_cache
from xml.etree import ElementTree

from ...errors import FileError
from .entries import Entry
from .gdal import gdal
from .place import Transform

WORLD_ENDINGS = (".tfw", ".tifw", ".blw", ".wld")
_EMPTY_GRID = b"ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n" + b"0 0\n" * 20
_MAX_BYTES = 16 << 20
# The words with which a coordinate system has PROJ load a file. Web Mercator's "@null" is none.
_LOADS_A_FILE = re.compile(
    rb'init(?=[\s;]*(?:=|\Z))|grids\b(?!=@null[\s"])|tinshift|defmodel|PARAMETERFILE', re.IGNORECASE
)
_WKT = re.compile(r"\s*(PROJCS|GEOGCS|COMPD_CS|LOCAL_CS|(PROJ|GEOG|GEOD|COMPOUND|BOUND)CRS)\[")
_OF_A_BAND = ("NoDataValue", "Offset", "Scale", "UnitType")


def side_text(entry: Entry, ending: str) -> bytes:
    """Empty if there is no such file."""
    if (side := entry.side_file(ending)) is None:
        return b""
    text = plain_text(side.read(_MAX_BYTES))
    return without_file_names(_known_notes(as_ascii(text), side) if ending == ".aux.xml" else as_ascii(text))


@lru_cache(maxsize=64)
def prj_system(text: bytes) -> str:
    """The WKT of a .prj file, or "". GDAL takes Esri's older kind only from beside a grid."""
    if not text:
        return ""
    with gdal() as rasterio:
        if b"[" in text:
            try:
                return rasterio.CRS.from_wkt(text.decode().strip()).to_wkt()
            except rasterio.errors.CRSError as error:
                raise FileError("the .prj file beside it is damaged. Mend or delete that") from error
        folder = uuid.uuid4().hex
        with (
            rasterio.MemoryFile(text, dirname=folder, filename="grid.prj"),
            rasterio.MemoryFile(_EMPTY_GRID, dirname=folder, filename="grid.asc") as grid,
            grid.open(driver="AAIGrid") as dataset,
        ):
            return dataset.crs.to_wkt() if dataset.crs else ""


def world_transform(entry: Entry) -> Transform | None:
    """From a world file, whose six numbers place the middle of the first pixel."""
    if (ending := next(filter(entry.side_file, WORLD_ENDINGS), None)) is None:
        return None
    try:
        a, d, b, e, x, y = map(float, side_text(entry, ending).replace(b",", b".").split()[:6])
    except ValueError as error:
        raise FileError(
            f"the {ending} file beside it does not hold six numbers. Mend or delete that"
        ) from error
    return a, b, x - (a + b) / 2, d, e, y - (d + e) / 2


def plain_text(data: bytes) -> bytes:
    """Without the mark that Windows programs put first."""
    return data.removeprefix(b"\xef\xbb\xbf")


def as_ascii(data: bytes) -> bytes:
    """Of the same length."""
    return re.sub(rb"[\x80-\xff]", b"_", data)


def without_file_names(data: bytes) -> bytes:
    """Of the same length. PROJ passes over the words that it no longer knows."""
    return _LOADS_A_FILE.sub(lambda found: b"x" * len(found[0]), data)


def _known_notes(text: bytes, side: Entry) -> bytes:
    """Only the place and the meaning of the samples. Most of the rest can hold a path."""
    try:
        notes = ElementTree.fromstring(text)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise FileError(f"{side.path.name} beside it is damaged ({error}). Mend or delete that") from error
    kept = ElementTree.Element("PAMDataset")
    if _WKT.match(system := notes.findtext("SRS", "")):
        ElementTree.SubElement(kept, "SRS").text = system.strip()
    _copy(notes, kept, ("GeoTransform",))
    if (band := notes.find("PAMRasterBand[@band='1']")) is not None:
        _copy(band, ElementTree.SubElement(kept, "PAMRasterBand", band="1"), _OF_A_BAND)
    return ElementTree.tostring(kept)


def _copy(source: ElementTree.Element, target: ElementTree.Element, names: tuple[str, ...]) -> None:
    for name in names:
        if text := source.findtext(name):
            ElementTree.SubElement(target, name).text = text
