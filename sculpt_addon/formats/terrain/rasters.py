"""The files that GDAL reads, a window at a time."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...errors import FileError, LimitError, naming
from ...geometry.terrain.window import Window
from . import ascii_grid, coordinates
from .confined import confined
from .elevation import MAX_SAMPLES, Elevation, Reading, Source
from .entries import Entry
from .pictures import picture_heights
from .pixels import Pixels
from .place import Place
from .side_files import prj_system, side_text, world_transform
from .tiff_kinds import Stated, orientation, stated

_NAMES = {
    "GTiff": "GeoTIFF heights",
    "AAIGrid": "an Esri ASCII grid",
    "EHdr": "an Esri binary grid",
    "HFA": "an Erdas Imagine grid",
}
_OPTIONS = {"AAIGrid": {"DATATYPE": "Float64"}}  # which spares a search of the file for a decimal point
_NOWHERE = (1, 0, 0, 0, 1, 0)
_SMALL_BLOCK = 64 << 20  # bytes that are never refused


@dataclass(frozen=True)
class Raster:
    """What the header says. The file is open only while it is read."""

    entry: Entry
    driver: str
    columns: int
    rows: int
    place: Place | None
    is_guessed: bool  # that its coordinates are degrees
    flips: tuple[bool, bool]  # whether the file's columns run west, and whether its rows run south
    unit: float | None  # of its heights, in metres
    is_survey: bool = True  # so that a single band is heights
    is_transposed: bool = False

    def pixels(self, window: Window) -> Pixels:
        columns, rows = (window.west, window.east + 1), (window.south, window.north + 1)
        if self.flips[0]:
            columns = self.columns - columns[1], self.columns - columns[0]
        if self.flips[1]:
            rows = self.rows - rows[1], self.rows - rows[0]
        pixels = self._stored((columns, rows) if self.is_transposed else (rows, columns))

        def upright(grid: Any) -> Any:
            grid = grid.swapaxes(0, 1) if self.is_transposed else grid
            return grid[:: -1 if self.flips[1] else 1, :: -1 if self.flips[0] else 1]

        void, indices = (grid if grid is None else upright(grid) for grid in (pixels.void, pixels.indices))
        return replace(pixels, bands=upright(pixels.bands), void=void, indices=indices)

    def _stored(self, window: tuple) -> Pixels:
        if self.driver == "AAIGrid":
            ascii_grid.check_numbers(self.entry, self.columns, self.rows)
        with confined(self.entry, self.driver, **_OPTIONS.get(self.driver, {})) as dataset:
            pixels, shape = _read(dataset, window, self.is_survey), dataset.shape
        if self.driver == "GTiff" and (mask := self.entry.side_file(".msk")):
            with naming(mask.path.name), confined(mask, "GTiff") as dataset:
                if dataset.shape == shape:
                    _check_blocks(dataset)
                    masked = dataset.read(1, window=window) == 0
                    pixels.void = masked if pixels.void is None else masked | pixels.void
        return pixels


def open_raster(entry: Entry, driver: str) -> Raster:
    entry = ascii_grid.tidied(entry) if driver == "AAIGrid" else entry
    with confined(entry, driver, **_OPTIONS.get(driver, {})) as dataset:
        if dataset.count == 0 or "complex" in dataset.dtypes[0]:
            raise FileError("its samples are not heights. Choose another file")
        _check_blocks(dataset)
        (rows, columns), transform = dataset.shape, dataset.transform[:6]
        wkt, named_unit = dataset.crs.to_wkt() if dataset.crs else "", dataset.units[0] or ""
    is_survey, names_its_model, ground_unit, unit = stated(entry) if driver == "GTiff" else Stated()
    prj = side_text(entry, ".prj")
    wkt = wkt or prj_system(prj)
    if transform == _NOWHERE or driver == "EHdr":  # whose header need not place it, and then seems to
        transform = world_transform(entry) or transform
    unit = (
        unit or coordinates.unit_named(named_unit) or coordinates.vertical_unit(wkt + prj.decode("latin-1"))
    )
    if ground_unit and wkt.startswith("LOCAL_CS"):
        wkt = f'LOCAL_CS["Site",UNIT["unit",{ground_unit}]]'
    if not all(map(math.isfinite, transform)):
        raise FileError("the numbers that give its place are damaged. Save or fetch it again")
    a, b, _, d, e, _ = transform
    if transform == _NOWHERE or not 1e-24 < abs(a * e - b * d) < 1e24:
        flips, is_transposed = orientation(entry)
        columns, rows = (rows, columns) if is_transposed else (columns, rows)
        return Raster(entry, driver, columns, rows, None, False, flips, unit, is_survey, is_transposed)
    place = Place.from_transform(transform, rows, coordinates.horizontal_system(wkt) if wkt else "")
    if a < 0:
        place = place.moved(columns - 1, 0).spaced(-1, 1)
    if e > 0:
        place = place.moved(0, rows - 1).spaced(1, -1)
    likely = place if names_its_model else coordinates.with_likely_system(place, columns, rows)
    return Raster(entry, driver, columns, rows, likely, likely != place, (a < 0, e <= 0), unit)


def raster_source(entry: Entry, driver: str, reading: Reading) -> Source:
    raster = open_raster(entry, driver)

    def read(window: Window) -> Elevation:
        pixels = raster.pixels(window)
        elevation = picture_heights(pixels, reading)
        if pixels.is_measured and elevation.encoding == "LUMA":
            elevation.description = _NAMES[driver]
        if raster.is_guessed:
            elevation.description += coordinates.GUESSED
        if pixels.white:
            elevation.colors = lambda: raster.pixels(window).rgb()
        elevation.unit = raster.unit
        return elevation

    return Source(entry, raster.columns, raster.rows, raster.place, read)


def _check_blocks(dataset: Any) -> None:
    """GDAL unpacks a whole block to give any sample of it."""
    together = dataset.count if dataset.profile.get("interleave") == "pixel" else 1
    sample = np.dtype(dataset.dtypes[0]).itemsize
    block = math.prod(dataset.block_shapes[0]) * sample * together
    if block > max(_SMALL_BLOCK, min(16 * dataset.width * dataset.height * sample, 8 * MAX_SAMPLES)):
        raise LimitError(f"it is packed in blocks of {block >> 20:,} MB. Save it as a tiled GeoTIFF")


def _read(dataset: Any, window: tuple, is_survey: bool) -> Pixels:
    """In the file's own order."""
    meanings = [meaning.name for meaning in dataset.colorinterp]
    kind = np.dtype(dataset.dtypes[0])
    is_color = dataset.count >= 3 and (meanings[0] == "red" or kind == np.uint8 or not is_survey)
    samples = dataset.read([1, 2, 3] if is_color else [1], window=window)
    void = _voids(dataset, samples, window)
    clear = dataset.read(meanings.index("alpha") + 1, window=window) == 0 if "alpha" in meanings[1:] else None
    bands, white, indices = np.moveaxis(samples, 0, 2), None, None
    if kind == np.uint8 and dataset.tags(ns="IMAGE_STRUCTURE").get("MINISWHITE"):
        bands = _white(dataset) - bands
    elif kind == np.uint8 and meanings[0] == "palette" and dataset.driver == "GTiff":
        colors = dataset.colormap(1)
        palette = np.array([colors.get(index, (0, 0, 0, 0)) for index in range(256)], np.uint8)
        bands, white, indices = palette[samples[0]], 255, samples[0]
    if kind.kind == "u" and white is None and (is_color or (not is_survey and kind.itemsize <= 2)):
        white = _white(dataset)
        if is_color or clear is not None:
            alpha = np.full(samples.shape[1:], white, kind) * (True if clear is None else ~clear)
            bands = np.dstack([np.broadcast_to(bands, (*alpha.shape, 3)), alpha])
    if clear is not None and (is_survey or white is None):
        void = clear if void is None else void | clear
    scaling = dataset.scales[0] or 1, dataset.offsets[0]
    is_measured = is_survey and white is None
    return Pixels(bands, white, indices, void=void, is_measured=is_measured, scaling=scaling)


def _white(dataset: Any) -> int:
    bits = 8 * np.dtype(dataset.dtypes[0]).itemsize
    fewer = dataset.tags(1, ns="IMAGE_STRUCTURE").get("NBITS", "")
    return 2 ** (int(fewer) if bits == 8 and fewer in list("1234567") else bits) - 1


def _voids(dataset: Any, samples: np.ndarray, window: tuple) -> np.ndarray | None:
    """GDAL's mask is only one of the no-data value, the mask band and alpha, and a file may have them all."""
    void = None
    if dataset.nodata is not None:
        with np.errstate(over="ignore", invalid="ignore"):
            marker = np.float32(dataset.nodata) if samples.dtype == np.float32 else np.float64(dataset.nodata)
            void = (samples == marker).all(axis=0)
    if [flag.name for flag in dataset.mask_flag_enums[0]] in (["per_dataset"], []):
        masked = dataset.read_masks(1, window=window) == 0
        void = masked if void is None else void | masked
    return void
