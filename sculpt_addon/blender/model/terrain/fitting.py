"""Deciding how ground becomes regions, and saying what was done to it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ....errors import ShapeError
from ....formats.linkset.model import Region
from ....formats.linkset.region_xml import LARGEST_SIDE, MAX_REGIONS
from ....formats.terrain import REGION_SIDE
from ....formats.terrain.region import DEFAULT_WATER, RAW_HIGHEST
from ....formats.terrain.writers.region import encode_r32
from ....geometry.terrain.region import INLAND_RISE, Fitted, Fitting, fit_region
from ....geometry.terrain.window import Window
from ...core.properties import Options
from .land import Land, Shape, check_samples, within_limit

_LOWEST = -100  # metres, that OpenSimulator holds
_UNNOTICED = 1.02  # of one side's scale to the other's
_LOOKS_FLAT = 0.02  # the rise of the land as a share of the region's side


class Regions(NamedTuple):
    heights: np.ndarray  # of them all, one sample a metre
    shape: Shape  # of each
    water: int = DEFAULT_WATER
    missed: int = 0  # samples of the ground that were filled from their neighbours
    notes: Sequence[str] = ()  # of what was done to the ground. There are none if it is as it was
    figures: Mapping[str, float | None] = {}
    warnings: Sequence[str] = ()

    def windows(self) -> dict[tuple[int, int], Window]:
        """By their numbers east and north. Regions share no samples."""
        rows, columns = self.shape
        return {
            (x, y): Window(x * columns, y * rows, (x + 1) * columns - 1, (y + 1) * rows - 1)
            for y in range(len(self.heights) // rows)
            for x in range(self.heights.shape[1] // columns)
        }

    def for_archive(self, name: str) -> list[Region]:
        windows = self.windows()
        return [
            Region(
                name=f"{name} {x + 1}-{y + 1}" if len(windows) > 1 else name,
                corner=(window.west, window.south),
                size=(self.shape[1], self.shape[0]),
                terrain=encode_r32(window.of(self.heights)),
                water_height=self.water,
            )
            for (x, y), window in windows.items()
        ]


def is_real_place(land: Land) -> bool:
    return land.source == "ELEVATION" or (land.source == "NONE" and max(land.sides) > LARGEST_SIDE + 1)


def water_height(land: Land, options: Options) -> int:
    return int(options.water_height) if options.is_property_set("water_height") else land.water


def region_shape(land: Land) -> Shape | None:
    """The samples of ground that is already the size of whole regions."""
    columns, rows = (round(side / REGION_SIDE) * REGION_SIDE for side in land.sides)
    is_whole = all(abs(side - whole) < 1.01 for side, whole in zip(land.sides, (columns, rows), strict=True))
    return (rows, columns) if is_whole and rows and columns else None


def is_distorted(sides: tuple[float, float], shape: Shape) -> bool:
    ratio = sides[0] / (shape[1] - 1) / (sides[1] / (shape[0] - 1))
    return max(ratio, 1 / ratio) > _UNNOTICED


def split_counts(land: Land, split: tuple[int, int]) -> tuple[int, int]:
    """Tiles east and north. A count of 0 follows the other, so that the tiles are near to square."""
    east, north = split
    ratio = land.sides[0] / land.sides[1]
    if not (east or north):
        return 1, 1
    east, north = east or max(round(north * ratio), 1), north or max(round(east / ratio), 1)
    if east * north > MAX_REGIONS:
        raise ShapeError(f"{east} x {north} tiles are past the limit of {MAX_REGIONS:,}. Ask for fewer")
    return east, north


def make_regions(
    land: Land, options: Options, shape: Shape | None = None, ceiling: float = RAW_HIGHEST, fits: bool = True
) -> Regions:
    """Ground that is already a region's stays as it is, unless the options ask for a change.

    `shape` is each region's, in place of Region Size. Without `fits`, only a real place's heights change.
    """
    shape, total = _shapes(land, options, shape)
    check_samples(total)
    water = water_height(land, options)
    is_surveyed = bool(land.place and land.place.crs)  # so it has a region's size only by its crop
    is_region = region_shape(land) == total and not (fits and is_surveyed)
    keeps_heights = not (options.sea_level or options.peak_height) and (
        is_region or not (fits or is_real_place(land))
    )
    if keeps_heights and (options.outline == "STRETCH" or not is_distorted(land.sides, total)):
        heights, missed = land.heights(total)
        if not is_real_place(land) or _LOWEST <= heights.min() <= heights.max() <= RAW_HIGHEST:
            notes = [] if total == land.shape or not land.has_grid else [resampling_note(land)]
            return Regions(heights, shape, water, int(missed.sum()), notes, {})
        keeps_heights = False
    was_region = land.source == "REGION"
    unit = land.z_scale if land.source in ("REGION", "ELEVATION") else 1  # of Sea Level
    sea_level = options.sea_level or (land.water if was_region else None)
    fitting = Fitting(
        total,
        options.outline if is_distorted(land.sides, total) else "STRETCH",
        water,
        sea_level and sea_level * unit,
        options.peak_height,
        ceiling,
        not was_region,
        keeps_heights,
    )
    heights, missed = land.heights(_fine_enough(land, fitting))
    fitted = fit_region(heights, land.sides, fitting)
    figures = {
        "scale": min(fitting.scales(land.sides)),
        "height_scale": fitted.z_scale,
        "sea_level": fitted.sea_level and fitted.sea_level / unit,
    }
    notes = [_outline_note(land, fitting, fitted), *_height_notes(fitting, fitted, figures)]
    return Regions(fitted.heights, shape, water, int(missed.sum()), notes, figures, _advice(fitting, fitted))


def resampling_note(land: Land) -> str:
    return f"resampled from {land.shape[1]:,} x {land.shape[0]:,}"


def _shapes(land: Land, options: Options, shape: Shape | None) -> tuple[Shape, Shape]:
    """Of each region and of them all. OpenSimulator's are square, so an oblong is cut into squares."""
    if options.region_size % REGION_SIDE:
        raise ShapeError(f"a region's side is a multiple of {REGION_SIDE} m. Change Region Size")
    own, split = region_shape(land), tuple(options.split)
    east, north = split_counts(land, split)
    if shape is None and options.region_size:
        shape = options.region_size, options.region_size
    if own and not any(split):
        side = next(
            side for side in range(LARGEST_SIDE, 0, -REGION_SIDE) if own[0] % side == own[1] % side == 0
        )
        if shape is None:
            return (side, side), own
    elif own and shape is None and own[0] * east == own[1] * north and own[0] % (north * REGION_SIDE) == 0:
        shape = own[0] // north, own[1] // east
    shape = shape or (REGION_SIDE, REGION_SIDE)
    return shape, (shape[0] * north, shape[1] * east)


def _fine_enough(land: Land, fitting: Fitting) -> Shape:
    """Its own grid, so that no sample is passed over, unless the region's is finer."""
    columns, rows = (
        round(side * scale) + 1 for side, scale in zip(land.sides, fitting.scales(land.sides), strict=True)
    )
    return within_limit((max(rows, land.shape[0]), max(columns, land.shape[1])))


def _outline_note(land: Land, fitting: Fitting, fitted: Fitted) -> str:
    east, north = fitting.scales(land.sides)
    note = f"{land.sides[0]:,.6g} x {land.sides[1]:,.6g} m of ground at {_ratio(east)}"
    if fitting.outline == "FILL":
        kept = min(count / (side * east + 1) for count, side in zip(fitted.covered, land.sides, strict=True))
        return f"{note}, of which the middle {kept:.0%} is kept"
    if fitted.covered != fitting.shape[::-1]:
        return f"{note}, covering {fitted.covered[0]:,} x {fitted.covered[1]:,} m with sea beside it"
    return f"{note} east and {_ratio(north)} north" if is_distorted(land.sides, fitting.shape) else note


def _height_notes(fitting: Fitting, fitted: Fitted, figures: dict[str, float | None]) -> list[str]:
    if fitting.keeps_heights:
        return []
    if figures["sea_level"] is None:
        shore = f"its lowest point is {INLAND_RISE:g} m above the water at {fitting.water:g} m"
    else:
        shore = f"its {figures['sea_level']:,.6g} m level meets the water at {fitting.water:g} m"
    steepening = fitted.z_scale / (figures["scale"] or 1)
    heights = "in proportion" if abs(steepening - 1) < _UNNOTICED - 1 else f"{steepening:.3g} times as steep"
    return [f"heights {heights}, and {shore}"]


def _advice(fitting: Fitting, fitted: Fitted) -> list[str]:
    rise = float(fitted.heights.max()) - fitting.water
    if fitting.keeps_heights:
        return []
    if rise <= 0:
        return ["All of it is under water. To get dry land, lower Sea Level"]
    if not fitting.peak and rise < _LOOKS_FLAT * max(fitting.shape):
        return [f"True to scale it rises only {rise:.1f} m from the water. For hills, set Highest Point"]
    return []


def _ratio(scale: float) -> str:
    return f"1:{1 / scale:,.4g}" if scale < 1 else f"{scale:,.4g}:1"
