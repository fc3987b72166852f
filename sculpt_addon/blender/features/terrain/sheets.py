"""The heights that an export writes: on which grid, and cut into which files."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....errors import FileError
from ....formats.terrain import REGION_SIDE
from ....formats.terrain.region import PICTURE_HIGHEST, RAW_HIGHEST
from ....formats.terrain.writers.engines import ENGINES, Engine
from ....geometry.terrain.window import Window, windows_between
from ...core.properties import Options
from ...model.terrain import fitting
from ...model.terrain.land import Land, Shape, check_samples

REGION_KINDS = ("R32", "RAW", "OAR")


class Sheet(NamedTuple):
    land: Land
    heights: np.ndarray  # (rows, columns) float32, south row first. Only a GeoTIFF's have NaN
    windows: dict[tuple[int, int], Window]  # of each file, by its numbers east and north
    missed: int  # samples that were filled from their neighbours
    notes: Sequence[str]  # of what was done to the ground
    water: int
    regions: fitting.Regions | None = None
    engine: Engine | None = None

    @property
    def cell(self) -> tuple[float, float]:
        return (1, 1) if self.regions else self.land.cell(self.heights.shape)

    @property
    def file_size(self) -> tuple[int, int]:
        """Columns and rows."""
        return self.windows[0, 0].east + 1, self.windows[0, 0].north + 1


def is_for_region(options: Options) -> bool:
    """Whether the user asked for one, by name or by a setting that only a region has."""
    has_settings = bool(options.region_size or options.sea_level or options.peak_height)
    return options.target == "REGION" or (options.target == "AUTO" and has_settings)


def lay_out(land: Land, kind: str, suffix: str, options: Options) -> Sheet:
    engine = ENGINES.get(options.target)
    if engine and suffix not in engine.endings:
        raise FileError(
            f"{engine.name} takes no {suffix} file. End the name in {' or '.join(engine.endings)}"
        )
    is_asked = is_for_region(options) or kind == "OAR"
    if is_asked or (options.target == "AUTO" and _needs_fitting(land, kind, options)):
        shape = _region_shape(options, is_asked)
        ceiling = PICTURE_HIGHEST if kind == "PNG" else RAW_HIGHEST
        made = fitting.make_regions(land, options, shape, ceiling, is_asked)
        return Sheet(land, made.heights, made.windows(), made.missed, made.notes, made.water, regions=made)
    return _with_shared_edges(land, engine, options, keeps_gaps=kind == "TIF")


def _needs_fitting(land: Land, kind: str, options: Options) -> bool:
    """Whether a region would get the wrong ground from the file. No region has sides such as 513."""
    if kind not in REGION_KINDS or options.columns % REGION_SIDE or options.rows % REGION_SIDE:
        return False
    is_squeezed = options.columns and options.rows and fitting.is_distorted(land.sides, _asked(options))
    return fitting.is_real_place(land) or any(options.split) or bool(is_squeezed)


def _asked(options: Options) -> Shape:
    """A square, if one side is given."""
    return options.rows or options.columns, options.columns or options.rows


def _region_shape(options: Options, must_load: bool) -> Shape | None:
    shape = _asked(options)
    if options.region_size or not any(shape):
        return None
    if shape[0] % REGION_SIDE or shape[1] % REGION_SIDE or (must_load and shape[0] != shape[1]):
        raise FileError(f"a region is a square of a multiple of {REGION_SIDE} m. Change Columns and Rows")
    return shape


def _with_shared_edges(land: Land, engine: Engine | None, options: Options, keeps_gaps: bool) -> Sheet:
    east, north = fitting.split_counts(land, tuple(options.split))
    rows, columns = _file_shape(land, (east, north), engine, options)
    shape = (rows - 1) * north + 1, (columns - 1) * east + 1
    check_samples(shape)
    heights, missed = land.heights(shape, keeps_gaps)
    tiles = windows_between(range(0, shape[1], columns - 1), range(0, shape[0], rows - 1))
    windows = {(number % east, number // east): tile for number, tile in enumerate(tiles)}
    notes = [fitting.resampling_note(land)] if land.has_grid and shape != land.shape else []
    filled = int(missed.sum())
    if keeps_gaps and filled:
        notes, filled = [*notes, f"{filled:,} samples with no ground are marked as no data"], 0
    return Sheet(land, heights, windows, filled, notes, fitting.water_height(land, options), engine=engine)


def _file_shape(land: Land, counts: tuple[int, int], engine: Engine | None, options: Options) -> Shape:
    """A side that is not given follows the other, or else keeps the land's own detail."""
    own_columns, own_rows = (
        -(-(samples - 1) // count) + 1 for samples, count in zip(land.shape[::-1], counts, strict=True)
    )
    if engine:
        rows, columns = _asked(options)
        if rows:
            engine.check_side(columns, rows)
        return (rows or engine.side_for(max(own_columns, own_rows)),) * 2
    share = options.columns / own_columns or options.rows / own_rows or 1
    rows, columns = (max(round(own * share), 2) for own in (own_rows, own_columns))
    return options.rows or rows, options.columns or columns
