"""What the readers are told, and what they give back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePath

import numpy as np

from ...errors import FileError, LimitError
from .layout import Layout
from .place import Place

MAX_SAMPLES = 16385 * 16385
MAX_SIDE = 65536
MAX_FILE_BYTES = 2 << 30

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
    is_picture: bool = False  # the file can also colour the mesh
    is_colorful: bool = False  # and its colours are worth showing
    place: Place | None = None
    layout: Layout | None = None  # of a file with no header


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
                "whatever the Step or Max Error. Crop it or scale it down first"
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
