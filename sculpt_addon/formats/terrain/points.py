"""Text with an easting, a northing and a height on each line. GDAL takes it only sorted and tidy."""

import io
import re

import numpy as np

from ...errors import FileError
from ...geometry.terrain.voids import mark_voids
from . import coordinates
from .elevation import Elevation, Reading
from .entries import Entry
from .place import Place
from .side_files import plain_text, prj_system, side_text

MAX_TEXT_BYTES = 1 << 30
_NUMBER = rb'"?[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"?'
_FIRST_POINT = re.compile(
    rb"^[ \t]*%b(?:[ \t]*[ \t,;|][ \t]*(?:%b|nan)){2}" % (_NUMBER, _NUMBER), re.M | re.I
)
_DAMAGED_POINT = re.compile(rb"^(?!#).*\d[.,]\d+[ \t,;|]+[-+]?\d+[.,]\d.*\n\Z", re.M)
_HEADINGS = (rb"x|lon\w*|lng|east\w*|e", rb"y|lat\w*|north\w*|n", rb"z|h|alt\w*|elev\w*|height\w*")
_OFF_GRID = 0.1  # of a step: what rounding the coordinates to a few decimals may do
_SPARSEST = 100  # samples for each point


def read_points(entry: Entry, reading: Reading) -> Elevation:
    x, y, z = _table(plain_text(entry.read(MAX_TEXT_BYTES))).T
    (columns, west, east_step), (rows, south, north_step) = _lattice(x), _lattice(y)
    shape = int(rows.max()) + 1, int(columns.max()) + 1
    if shape[0] * shape[1] > max(_SPARSEST * len(z), 1 << 16):
        raise _no_grid()
    reading.check_size(*shape[::-1])
    values = np.full(shape, np.nan, np.float32)
    with np.errstate(over="ignore"):
        values[rows, columns] = z = z.astype(np.float32)
    if not np.array_equal(values[rows, columns], z, equal_nan=True):
        raise FileError("it gives one place two heights. Make a grid of its points first, in a GIS")
    mark_voids(values)
    wkt = prj_system(prj := side_text(entry, ".prj"))
    place = Place((west, south), (east_step, 0), (0, north_step), wkt and coordinates.horizontal_system(wkt))
    likely = place if wkt else coordinates.with_likely_system(place, *shape[::-1])
    description = "a grid of points" + coordinates.GUESSED * (likely != place)
    unit = coordinates.vertical_unit(wkt + prj.decode("latin-1"))
    return Elevation(values, description, place=likely, unit=unit)


def _table(text: bytes) -> np.ndarray:
    """(N, 3). What comes before the first point is a heading, which may give the columns another order."""
    text = text.replace(b"\r", b"\n") if b"\n" not in text[:4096] else text
    if (first := _FIRST_POINT.search(text, 0, 1 << 16)) is None:
        raise FileError("it has no line of easting, northing and height. Save it as plain text like that")
    line = text[first.start() : first.start() + 4096].splitlines()[0]
    start = first.start()
    if damaged := _DAMAGED_POINT.search(text, 0, start):  # which must not pass for a heading
        start = damaged.start()
    heading, text = text[:start], text[start:]
    has_decimal_commas = b"." not in line and re.search(rb"[;|]|[\d\"][ \t]+[-+\d\"]", line)
    marks = bytes.maketrans(b',;|"', b".   " if has_decimal_commas else b"    ")
    try:
        table = np.loadtxt(io.BytesIO(text.translate(marks, b"\x1a")), ndmin=2, usecols=_order(heading))
    except ValueError as error:
        raise FileError(_fault(text.translate(marks), heading.count(b"\n"))) from error
    if not (np.abs(table[:, :2]) < 1e12).all():
        raise FileError("some of its coordinates are not numbers. Delete those lines")
    return table


def _order(heading: bytes) -> list[int]:
    names = re.findall(rb"\w+", re.sub(rb"[(\[].*?[)\]]", b"", (heading.strip().splitlines() or [b""])[-1]))
    found = [
        next((column for column, name in enumerate(names) if re.fullmatch(pattern, name, re.I)), -1)
        for pattern in _HEADINGS
    ]
    return found if -1 not in found else [0, 1, 2]


def _fault(text: bytes, lines_before: int) -> str:
    for number, line in enumerate(io.BytesIO(text), lines_before + 1):
        words = line.partition(b"#")[0].split()[:3]
        try:
            is_whole = len([float(word) for word in words]) in (0, 3)
        except ValueError:
            is_whole = False
        if not is_whole:
            shown = b" ".join(words)[:60].decode(errors="replace")
            return (
                f"line {number:,} has {shown!r}, not an easting, a northing and a height. Mend or delete it"
            )
    return "its columns do not match its heading. Save it as easting, northing and height"


def _lattice(places: np.ndarray) -> tuple[np.ndarray, float, float]:
    """Each point's number along one axis, the first place and the step."""
    lines = np.unique(places)
    gaps = np.diff(lines)
    if len(gaps) == 0:
        raise FileError("its points lie on one line, and a surface needs 2 x 2. Choose a larger file")
    counts = np.rint(gaps / np.median(gaps[gaps < 1.5 * gaps.min()]))
    if counts.sum() > 1 << 30:
        raise _no_grid()
    step = float((lines[-1] - lines[0]) / counts.sum())
    numbers = (places - lines[0]) / step
    if np.abs(numbers - np.rint(numbers)).max() > _OFF_GRID:
        raise _no_grid()
    return np.rint(numbers).astype(np.int64), float(lines[0]), step


def _no_grid() -> FileError:
    return FileError("its points are scattered, not in even rows. Make a grid of them first, in a GIS")
