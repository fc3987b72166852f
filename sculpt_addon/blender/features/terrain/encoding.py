"""Turning a sheet of heights into the bytes of each kind of file."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....errors import ShapeError
from ....formats.terrain.layout import Layout
from ....formats.terrain.place import Place
from ....formats.terrain.png import Measures
from ....formats.terrain.region import PICTURE_HIGHEST, RAW_HIGHEST
from ....formats.terrain.writers.geotiff import encode_geotiff
from ....formats.terrain.writers.levels import Levels
from ....formats.terrain.writers.png import as_opensimulator_reads, encode_png
from ....formats.terrain.writers.region import encode_r32, encode_raw
from ....geometry.terrain.window import Window
from ...core.properties import Options
from ...model.terrain.land import Land
from .exr import encode_exr
from .sheets import Sheet

_OF_FRACTIONS = ("PICTURE", "FRACTIONS")
_USUAL = Layout("16_BIT")


class Encoding(NamedTuple):
    encode: Callable[[Window], bytes]
    accuracy: str  # for the report
    error: float = 0  # the largest, in the program that the file is for
    levels: Levels | None = None
    warnings: tuple[str, ...] = ()


def _r32(sheet: Sheet, options: Options) -> Encoding:
    return Encoding(lambda window: encode_r32(window.of(sheet.heights)), "" if sheet.notes else "exact")


def _raw(sheet: Sheet, options: Options) -> Encoding:
    _check_range(sheet.heights, 0, RAW_HIGHEST, options)
    data, error = encode_raw(sheet.heights, sheet.water, (sheet.land.layout or _USUAL).parcels)
    cells = np.frombuffer(data, np.uint8).reshape(*sheet.heights.shape, -1)[::-1]
    return Encoding(
        lambda window: window.of(cells)[::-1].tobytes(),
        f"Second Life's 13 channels, largest error {error:.4g} m",
        error,
    )


def _png(sheet: Sheet, options: Options) -> Encoding:
    """A region gets OpenSimulator's greys, and a picture that keeps its own gets no units."""
    low, high = sheet.heights.min(), sheet.heights.max()
    is_region = (sheet.regions or sheet.land.source == "REGION") and not sheet.engine
    usual = Levels(0, PICTURE_HIGHEST) if is_region and 0 <= low <= high <= PICTURE_HIGHEST else None
    levels = _levels(sheet, options, 16, usual)
    samples, error = levels.nearest(sheet.heights)
    is_plain = levels == _own_levels(sheet.land, 16) and not sheet.regions
    measures = None if is_plain else Measures(levels.black, levels.white, *sheet.cell)
    accuracy = f"{_range_of(levels)}, to within {error:.4g}"
    if not sheet.engine:
        error = float(np.abs(as_opensimulator_reads(samples) - sheet.heights).max())
        accuracy += (
            f"; OpenSimulator reads 8 bits from 0 to {PICTURE_HIGHEST} m, with a largest error {error:.4g} m"
        )
    return Encoding(lambda window: encode_png(window.of(samples), measures), accuracy, error, levels)


def _headerless(sheet: Sheet, options: Options) -> Encoding:
    """In the layout that the terrain came in, unless it is for an engine."""
    own = sheet.land.layout
    layout = own if own and own.samples == "16_BIT" and not sheet.engine else _USUAL
    return _whole_numbers(
        sheet, options, layout._replace(is_flipped=True) if _starts_north(sheet) else layout
    )


def _own_layout(sheet: Sheet, options: Options) -> Encoding:
    layout = sheet.land.layout or _USUAL
    if layout.samples != "FLOAT":
        return _whole_numbers(sheet, options, layout)
    return Encoding(lambda window: _laid_out(window.of(sheet.heights), layout), "32-bit heights, as it came")


def _starts_north(sheet: Sheet) -> bool:
    return bool(sheet.engine and sheet.engine.starts_north)


def _whole_numbers(sheet: Sheet, options: Options, layout: Layout) -> Encoding:
    bits = 8 if layout.samples == "8_BIT" else 16
    levels = _levels(sheet, options, bits)
    samples, error = levels.nearest(sheet.heights)
    order = f" {'big' if layout.is_big_endian else 'little'}-endian" * (bits > 8)
    accuracy = (
        f"{bits}-bit{order} samples, {'north' if layout.is_flipped else 'south'} row first, "
        f"{_range_of(levels)}, largest error {error:.4g}"
    )
    warnings: tuple[str, ...] = ()
    if (own := _own_levels(sheet.land, bits)) and levels != own and not (sheet.regions or _is_told(options)):
        warnings = (
            f"It no longer fits the range that it came with, 0 to {own.white:,.7g}. Give the new range to "
            "the program that reads it, or set Black and White and turn on Clamp",
        )
    return Encoding(lambda window: _laid_out(window.of(samples), layout), accuracy, error, levels, warnings)


def _laid_out(samples: np.ndarray, layout: Layout) -> bytes:
    kind = samples.dtype.newbyteorder(">" if layout.is_big_endian else "<")
    return samples[:: -1 if layout.is_flipped else 1].astype(kind).tobytes()


def _geotiff(sheet: Sheet, options: Options) -> Encoding:
    """Ground with no place on the globe is given just the distance between its samples."""
    land, (rows, columns) = sheet.land, sheet.heights.shape
    place, accuracy = Place((0, 0), (sheet.cell[0], 0), (0, sheet.cell[1])), "32-bit metres"
    warnings: tuple[str, ...] = ()
    if land.place and not sheet.regions:
        place = land.place.spaced((land.shape[1] - 1) / (columns - 1), (land.shape[0] - 1) / (rows - 1))
        accuracy += ", in its place"
    elif land.has_lost_place:
        warnings = ("It has been turned, mirrored or reshaped, so its place on the globe is left out",)
    return Encoding(
        lambda window: encode_geotiff(window.of(sheet.heights), place.moved(window.west, window.south)),
        accuracy,
        warnings=warnings,
    )


def _exr(sheet: Sheet, options: Options) -> Encoding:
    return Encoding(lambda window: encode_exr(window.of(sheet.heights)), "32-bit heights")


def _is_told(options: Options) -> bool:
    return bool(options.black_height != options.white_height)


def _own_levels(land: Land, bits: int) -> Levels | None:
    return Levels(0, land.import_scales[1] / land.divisor, bits) if land.source in _OF_FRACTIONS else None


def _levels(sheet: Sheet, options: Options, bits: int, usual: Levels | None = None) -> Levels:
    """One range for all the tiles. Unless told: a picture keeps its greys, and the rest use every level."""
    low, high = float(sheet.heights.min()), float(sheet.heights.max())
    if _is_told(options):
        ends = options.black_height, options.white_height
        _check_range(sheet.heights, min(ends), max(ends), options)
        return Levels(*ends, bits)
    if usual:
        return usual
    if (own := _own_levels(sheet.land, bits)) and not sheet.regions and 0 <= low <= high <= own.white:
        return own
    return Levels(low, high if high > low else low + 1, bits)


def _range_of(levels: Levels) -> str:
    return f"black is {levels.black:,.7g} and white {levels.white:,.7g}"


def _check_range(heights: np.ndarray, low: float, high: float, options: Options) -> None:
    beyond = np.count_nonzero((heights < low) | (heights > high))
    if beyond and not options.clamp:
        raise ShapeError(
            f"its heights run from {heights.min():,.6g} to {heights.max():,.6g}, and this file holds "
            f"{low:g} to {high:g}. Turn on Clamp to level off the {beyond:,} samples beyond that, "
            "or write a .r32 file"
        )


ENCODINGS = {
    "R32": _r32,
    "OAR": _r32,
    "RAW": _raw,
    "OWN_RAW": _own_layout,
    "R16": _headerless,
    "PNG": _png,
    "TIF": _geotiff,
    "EXR": _exr,
}
