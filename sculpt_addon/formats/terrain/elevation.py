"""What the readers are told, and what they give back."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PurePath

import numpy as np

from ...errors import FileError, LimitError
from ...geometry.terrain.mosaic import shape_of, whole
from ...geometry.terrain.window import Window
from .coordinates import UNITS, ground_cell
from .entries import Entry
from .globe import tile_numbers
from .layout import Layout
from .place import Place

MAX_SAMPLES = 16385 * 16385
MAX_SIDE = 65536

# Gives (rows, columns, channels) float32, bottom row first, for the pictures that Pillow cannot.
Decoder = Callable[[bytes], np.ndarray]


@dataclass
class Elevation:
    values: np.ndarray  # (rows, columns) float32, south row first, NaN where there is no data
    description: str  # how the file was read, for the report
    in_metres: bool = True  # else the values run from 0 to 1
    cell: tuple[float, float] | None = None  # metres between samples, east and north, if the file says
    is_region: bool = False  # a region's own terrain file, which an export should give back
    water: int | None = None  # metres
    colors: Callable[[], np.ndarray] | None = None  # gives a picture's own: (rows, columns, 3) bytes of sRGB
    is_colorful: bool = False  # its colours are worth showing
    texture: bytes | None = None  # the picture's file, while that shows just these samples
    encoding: str = ""  # how a picture was read
    unit: float | None = None  # the metres in one of the file's units of height, if it says
    is_unit_guessed: bool = False
    place: Place | None = None
    layout: Layout | None = None  # of a file with no header
    pieces: list[tuple[str, Window]] = field(default_factory=list)  # of joined tiles: what each one covers

    def part(self, window: Window) -> "Elevation":
        if shape_of(window) == self.values.shape:
            return replace(self)
        return self._rearranged(lambda grid: window.of(grid).copy())

    def flipped(self) -> "Elevation":
        layout = self.layout and self.layout._replace(is_flipped=True)
        return replace(self._rearranged(lambda grid: grid[::-1]), layout=layout)

    def _rearranged(self, change: Callable[[np.ndarray], np.ndarray]) -> "Elevation":
        colors = self.colors
        changed = (lambda: change(colors())) if colors else None
        return replace(self, values=change(self.values), colors=changed, texture=None)

    def as_told(self, reading: "Reading") -> "Elevation":
        """In metres, and without the user's own no-data value."""
        values, unit = self.values, UNITS.get(reading.height_unit, self.unit)
        if reading.no_data_value is not None:
            values = np.where(values == np.float32(reading.no_data_value), np.float32(np.nan), values)
        return replace(self, values=values).converted(unit)

    def converted(self, unit: float | None) -> "Elevation":
        """From heights in units of so many metres."""
        values = self.values
        if self.in_metres and unit not in (None, 1):
            values = np.multiply(values, unit, out=np.empty_like(values), dtype=np.float64, casting="unsafe")
        return replace(self, values=values, unit=unit)

    def settled(self, place: Place | None) -> "Elevation":
        """The whole of a ground, measured at its middle."""
        if np.isnan(self.values).all():
            raise FileError("no sample in it has a height. Choose another file")
        rows, columns = self.values.shape
        cell = ground_cell(place, (columns - 1) / 2, (rows - 1) / 2) if place else self.cell
        return replace(self, place=place, cell=cell)


@dataclass(frozen=True)
class Source:
    """A file whose size and place are known. Its samples may not have been read."""

    entry: Entry
    columns: int
    rows: int
    place: Place | None
    read: Callable[[Window], Elevation]
    held: Elevation | None = None  # of a kind of file that can only be read whole
    label: str = ""  # for what is said about it

    @property
    def name(self) -> str:
        path = self.entry.path
        numbers = tile_numbers(path) if path.stem.isdigit() else None
        return "-".join(map(str, numbers)) if numbers else path.stem.encode(errors="replace").decode()

    @property
    def window(self) -> Window:
        return whole((self.rows, self.columns))


def _no_decoder(data: bytes) -> np.ndarray:
    raise FileError("this kind of picture can only be read inside Blender")


@dataclass(frozen=True)
class Reading:
    """How to read a file. AUTO and 0 leave the choice to the reader."""

    path: PurePath = field(default_factory=PurePath)  # some files are placed on the globe by their names
    encoding: str = "AUTO"
    columns: int = 0  # of a file with no header
    byte_order: str = "AUTO"  # of a file with no header: LITTLE or BIG
    no_data_value: float | None = None  # a height that marks a void, besides those that are recognised
    height_unit: str = "AUTO"  # or one of `UNITS`
    tile_order: str = "AUTO"  # which way the Y of numbered tiles counts: NORTH or SOUTH
    flip_rows: bool = False
    clear_is_void: bool = False  # transparent pixels of a plain picture have no data
    decode: Decoder = _no_decoder
    # Called with the columns and rows before the samples are decoded. It raises to refuse them.
    admit: Callable[[int, int], None] = lambda columns, rows: None

    def check_size(self, columns: int, rows: int) -> None:
        size = f"{columns:,} x {rows:,} samples"
        if min(columns, rows) < 2:
            raise FileError(f"it has {size}, and a surface needs 2 x 2. Choose a larger file")
        if columns * rows > MAX_SAMPLES or max(columns, rows) > MAX_SIDE:
            raise LimitError(
                f"it has {size}, and the limit is {MAX_SAMPLES:,} in all and {MAX_SIDE:,} a side, "
                "whatever the Step or Max Error. Set Crop to a part of it, or scale a picture down first"
            )
        self.admit(columns, rows)


def roughness(values: np.ndarray) -> float:
    """The mean step between neighbours as a share of the spread: near 0 for ground, above 1 for noise."""
    middle = len(values) // 2
    with np.errstate(all="ignore"):
        band = values[max(middle - 128, 0) : middle + 128].astype(np.float64)
        band = np.nan_to_num(band, posinf=0, neginf=0)
        spread = np.abs(band - band.mean()).mean()
        steps = np.abs(np.diff(band, axis=0)).mean() + np.abs(np.diff(band, axis=1)).mean()
    return float(steps / 2 / spread) if spread > 0 else 0.0
