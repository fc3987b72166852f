"""Text with an easting, a northing and a height on each line. GDAL takes it only sorted and tidy."""

import numpy as np

from ...errors import FileError
from ...geometry.terrain.voids import mark_voids
from . import coordinates
from .elevation import Elevation, Reading
from .entries import Entry
from .place import Place
from .point_table import read_table
from .side_files import plain_text, prj_system, side_text

MAX_TEXT_BYTES = 1 << 30
_OFF_GRID = 0.1  # of a step: what rounding the coordinates to a few decimals may do
_SPARSEST = 100  # samples for each point


def read_points(entry: Entry, reading: Reading) -> Elevation:
    x, y, z = read_table(plain_text(entry.read(MAX_TEXT_BYTES))).T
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
