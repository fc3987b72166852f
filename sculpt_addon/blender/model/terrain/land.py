"""Ground that is to be written or split, wherever its heights come from.

An `Elevation` is one fixed grid, as it was read. A `Land` can be measured on any grid, from that or a mesh.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

import numpy as np

from ....errors import LimitError, ShapeError
from ....formats.terrain.layout import Layout
from ....formats.terrain.place import Place
from ....formats.terrain.region import DEFAULT_WATER
from ....geometry.terrain.voids import fill_voids

MAX_EXPORT_SAMPLES = 8193 * 8193

Shape = tuple[int, int]  # rows and columns


@dataclass(frozen=True)
class Land:
    name: str
    sides: tuple[float, float]  # metres from the first sample to the last, east and north
    shape: Shape  # of its own grid, or of one that suits it
    # Gives float32 heights over a divisor, south row first, and NaN where there is no ground.
    measure: Callable[[Shape, float], np.ndarray]
    has_grid: bool = True
    source: str = "NONE"  # as a terrain's record names it
    import_scales: tuple[float, float] = (1, 1)  # what its file's distances and values were multiplied by
    resizing: tuple[float, float] = (1, 1)  # and how much wider and taller it has been made since
    water: int = DEFAULT_WATER
    shown_water: float | None = None  # the height of its water object, which an archive takes
    layout: Layout | None = None
    place: Place | None = None  # of its own grid
    has_lost_place: bool = False
    corner: tuple[float, float, float] = (0, 0, 0)  # in the world, in metres, of its first sample at height 0
    divisor: float = 1

    @property
    def z_scale(self) -> float:
        """Its heights over the values of its file."""
        return self.import_scales[1] * self.resizing[1] / self.divisor

    def unscaled(self, sources: Collection[str]) -> "Land":
        """If its source is one of these, without the scales that it was imported with."""
        if self.source not in sources:
            return self
        plan, divisor = self.import_scales
        return replace(self, sides=(self.sides[0] / plan, self.sides[1] / plan), divisor=divisor)

    def cell(self, shape: Shape) -> tuple[float, float]:
        return self.sides[0] / (shape[1] - 1), self.sides[1] / (shape[0] - 1)

    def heights(self, shape: Shape, keeps_gaps: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """With its gaps filled from their neighbours, unless it keeps them, and the mask of those."""
        rows, columns = shape
        if min(shape) < 2:
            raise ShapeError("a height field needs 2 x 2 samples. Raise Columns and Rows")
        if shape != self.shape:
            check_samples(shape)
        heights = self.measure((rows, columns), self.divisor)
        missed = np.isnan(heights)
        if missed.all():
            raise ShapeError("no sample falls on it when seen from above. Use more Columns and Rows")
        return (heights if keeps_gaps else fill_voids(heights)), missed


def check_samples(shape: Shape) -> None:
    rows, columns = shape
    if rows * columns > MAX_EXPORT_SAMPLES:
        raise LimitError(
            f"{columns:,} x {rows:,} samples are past the limit of {MAX_EXPORT_SAMPLES:,}. Ask for fewer"
        )


def within_limit(shape: Shape) -> Shape:
    share = min((MAX_EXPORT_SAMPLES / (shape[0] * shape[1])) ** 0.5, 1)
    return max(int(shape[0] * share), 2), max(int(shape[1] * share), 2)
