"""Making any ground into a region's: one sample a metre, its proportions kept, and its sea at the water."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...errors import ShapeError
from .filters import blur
from .resampling import resampled

INLAND_RISE = 1.0  # metres from the water up to the lowest point of ground that has no sea
_SEA_DEPTH = 4.0  # metres, of a sea whose bed the data does not give
_SHELF = 24  # metres from the shore at which it is that deep
_CLEARANCE = 0.1  # metres; ground that is nearer to the water flickers through it
_RUN = 2.0  # metres that the ground beyond the data takes to fall by one
_SHORTEST_RUN = 12.0


@dataclass(frozen=True)
class Fitting:
    shape: tuple[int, int]  # rows and columns, of all the regions together
    outline: str = "FIT"  # the whole ground with sea beside it; FILL cuts off its ends; or STRETCH
    water: float = 20
    sea_level: float | None = None  # of the ground, to meet the water. None: 0, or just below its lowest
    peak: float = 0  # of the region. 0 keeps the heights in proportion
    ceiling: float = np.inf  # that heights in proportion are pressed under
    deepens_sea: bool = True
    keeps_heights: bool = False

    def scales(self, sides: tuple[float, float]) -> tuple[float, float]:
        """The region's metres to each of the ground's, east and north."""
        east, north = (self.shape[1] - 1) / sides[0], (self.shape[0] - 1) / sides[1]
        if self.outline == "STRETCH":
            return east, north
        return ((min if self.outline == "FIT" else max)(east, north),) * 2


class Fitted(NamedTuple):
    heights: np.ndarray  # float32
    covered: tuple[int, int]  # the columns and rows in the middle that come from the ground
    z_scale: float
    sea_level: float | None  # None if the ground has no sea, or kept its heights


def fit_region(heights: np.ndarray, sides: tuple[float, float], fitting: Fitting) -> Fitted:
    """`heights` has no NaN, and reaches over `sides` from its first sample to its last."""
    scales = fitting.scales(sides)
    columns, rows = (
        _places(heights.shape[1 - axis], sides[axis] * scales[axis], fitting.shape[1 - axis])
        for axis in (0, 1)
    )
    covered, floor = (len(columns), len(rows)), max(fitting.water - _SEA_DEPTH, 0)
    if fitting.keeps_heights:
        ground = resampled(heights, columns, rows)
        floor = min(float(ground.min()), floor)
        return Fitted(_surrounded(ground, fitting.shape, floor), covered, 1, None)
    sea_level, shore = fitting.sea_level, fitting.water
    ground = resampled(heights - np.float32(sea_level or 0), columns, rows)  # a level sea stays exactly 0
    if sea_level is None and (lowest := ground.min()) > 0:
        ground -= lowest
        shore += INLAND_RISE
    elif sea_level is None:
        sea_level = 0
    z_scale = _z_scale(float(ground.max()), shore, (scales[0] * scales[1]) ** 0.5, fitting)
    ground = ground * np.float32(z_scale)
    if sea_level is not None:
        ground = _with_sea_bed(ground, fitting)
    ground = np.minimum(ground + np.float32(shore), np.float32(max(fitting.peak or fitting.ceiling, shore)))
    return Fitted(_surrounded(ground, fitting.shape, floor), covered, z_scale, sea_level)


def _places(count: int, length: float, room: int) -> np.ndarray:
    """Of samples a metre apart, in the middle of `count` that reach over `length` metres."""
    wanted = min(max(round(length) + 1, 2), room)
    margin = max(1 - (wanted - 1) / length, 0) / 2
    return np.linspace(margin, 1 - margin, wanted) * (count - 1)


def _z_scale(top: float, shore: float, in_proportion: float, fitting: Fitting) -> float:
    if fitting.peak and fitting.peak <= shore:
        raise ShapeError(f"Highest Point is not above the shore, which is at {shore:g} m. Raise it")
    if top <= 0:
        return in_proportion
    if fitting.peak:
        return (fitting.peak - shore) / top
    if fitting.ceiling <= shore:
        raise ShapeError(f"this file holds no ground above {fitting.ceiling:g} m. Lower Water Height")
    return min(in_proportion, (fitting.ceiling - shore) / top)


def _with_sea_bed(ground: np.ndarray, fitting: Fitting) -> np.ndarray:
    """For heights from the water. Many downloads give the sea's surface, and some a bed that is too deep."""
    is_wet, deepest = ground <= 0, -float(ground.min())
    bed = ground * np.float32(fitting.water / deepest) if deepest > fitting.water else ground
    if not fitting.deepens_sea:
        return np.where(is_wet, bed, ground)
    openness = np.clip(2 * blur(is_wet.astype(np.float32), _SHELF) - 1, 0, 1) ** 2
    depth = np.minimum(_CLEARANCE + (_SEA_DEPTH - _CLEARANCE) * openness, np.float32(fitting.water))
    return np.where(is_wet, np.minimum(bed, -depth), np.maximum(ground, np.float32(_CLEARANCE)))


def _surrounded(ground: np.ndarray, shape: tuple[int, int], floor: float) -> np.ndarray:
    """The ground in the middle of a grid, with its edges running down to a sea bed."""
    for size in shape:
        before = (size - len(ground)) // 2
        after = size - len(ground) - before
        ground = np.vstack(
            [_slope(ground[0], before, floor)[::-1], ground, _slope(ground[-1], after, floor)]
        ).T
    return np.ascontiguousarray(ground)


def _slope(edge: np.ndarray, count: int, floor: float) -> np.ndarray:
    """Rows that go on from `edge`. They grow smoother, or each of its bumps would become a ridge."""
    rows = np.empty((count, len(edge)), np.float32)
    above = edge.astype(np.float64) - floor
    for row in range(count):
        padded = np.pad(above, 2, mode="edge")
        above = (padded[:-4] + 2 * padded[1:-3] + 3 * above + 2 * padded[3:-1] + padded[4:]) / 9
        along = np.minimum((row + 1) / np.maximum(_RUN * np.abs(above), _SHORTEST_RUN), 1)
        rows[row] = floor + above * (1 - along**2 * (3 - 2 * along))
    return rows
