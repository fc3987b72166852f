"""Tiles side by side on one grid, which is that of the finest."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...errors import FileError
from ...geometry.terrain import mosaic
from ...geometry.terrain.voids import value_range
from ...geometry.terrain.window import Window
from . import coordinates
from .elevation import Elevation, Reading, Source
from .place import Place

_ALIGNED = 0.02  # of a step: headers round their coordinates


@dataclass(frozen=True)
class Tile:
    """A source on the common grid."""

    source: Source
    grid: Place
    samples: Window  # from its first sample to its last
    reach: Window  # with those that its outer pixels cover
    is_aligned: bool  # its samples are the grid's own

    @property
    def place(self) -> Place:
        assert self.source.place
        return self.source.place


class Part(NamedTuple):
    """What was read of a tile."""

    tile: Tile
    window: Window  # of the common grid
    elevation: Elevation
    fitted: Callable[[np.ndarray], np.ndarray]  # from a grid like the elevation's to the window


def on_one_grid(sources: Sequence[Source]) -> list[Tile]:
    """The finest first, then from south to north and west to east."""
    places = [source.place for source in sources if source.place]
    areas: dict[str, float] = {}  # of a square unit, at one latitude for all
    for place in places:
        areas.setdefault(place.crs, math.prod(coordinates.ground_cell(place, 0, 0)) / _step_area(place))
    coarseness = [round(math.log2(_step_area(place) * areas[place.crs]) * 8) for place in places]
    grid = places[int(np.argmin(coarseness))]
    tiles = zip(coarseness, map(_tile, sources, places, [grid] * len(places)), strict=True)
    ranked = sorted(tiles, key=lambda pair: (pair[0], pair[1].samples.south, pair[1].samples.west))
    return [tile for _, tile in ranked]


def _step_area(place: Place) -> float:
    return abs(float(np.linalg.det([place.column_step, place.row_step])))


def _tile(source: Source, place: Place, grid: Place) -> Tile:
    east, north = source.window[2:]
    rim = coordinates.on_grid(coordinates.outline(place, *source.window), place.crs, grid)
    outer = coordinates.on_grid(
        coordinates.outline(place, -0.5, -0.5, east + 0.5, north + 0.5), place.crs, grid
    )
    if not (np.abs(outer) < 1e15).all():
        raise FileError("their coordinate systems do not convert to each other. Set Tiles to Apart")
    own = coordinates.outline(Place(np.rint(rim[0]), (1, 0), (0, 1)), *source.window)
    is_aligned = place.crs == grid.crs and bool(np.abs(rim - own).max() < _ALIGNED)
    return Tile(
        source, grid, _inside(rim, _ALIGNED), _inside(outer, -_ALIGNED if is_aligned else 1e-6), is_aligned
    )


def _inside(rim: np.ndarray, slack: float) -> Window:
    low, high = np.ceil(rim.min(axis=0) - slack), np.floor(rim.max(axis=0) + slack)
    return Window(*map(int, low), *map(int, np.maximum(high, low)))


def read_tile(tile: Tile, window: Window) -> Part:
    """`window` is within its reach."""
    if tile.is_aligned:
        return Part(tile, window, tile.source.read(mosaic.seen_from(tile.samples, window)), lambda grid: grid)
    middle = tile.source.columns / 2
    rim = coordinates.on_grid(coordinates.outline(tile.grid, *window), tile.grid.crs, tile.place, middle)
    own = mosaic.overlap(_inside(rim, 2), tile.source.window) or Window(0, 0, 1, 1)
    Reading().check_size(*mosaic.shape_of(own)[::-1])
    source, target = tile.place.moved(own.west, own.south), tile.grid.moved(window.west, window.south)
    if source.crs == target.crs:  # which may be a turn of the globe apart
        source = source._replace(
            origin=target.at(*coordinates.on_grid(np.array([source.origin]), source.crs, target)[0])
        )

    def fitted(grid: np.ndarray) -> np.ndarray:
        return coordinates.reprojected(
            grid.astype(np.float32, copy=False), source, target, mosaic.shape_of(window)
        )

    return Part(tile, window, tile.source.read(own), fitted)


def joined(parts: Sequence[Part], window: Window) -> Elevation:
    """Where tiles overlap, the first that has a height gives it."""

    def pasted(grids: Sequence[np.ndarray]) -> np.ndarray:
        result = np.full(mosaic.shape_of(window), np.nan, np.float32)
        for part, grid in zip(parts, grids, strict=True):
            there = mosaic.seen_from(window, part.window).of(result)
            np.copyto(there, part.fitted(grid), where=np.isnan(there))
        return result

    elevations = [part.elevation for part in parts]
    painters = [elevation.colors for elevation in elevations if elevation.colors]

    def colors() -> np.ndarray:
        pictures = [paint() for paint in painters]
        channels = (pasted([picture[..., channel] for picture in pictures]) for channel in range(3))
        return np.dstack([np.rint(np.nan_to_num(channel)).astype(np.uint8) for channel in channels])

    # A level tile cannot show whether the set is in metres.
    uneven = [each for each in elevations if np.ptp(value_range(each.values)) > 0] or elevations
    windows = [mosaic.seen_from(window, part.window) for part in parts]
    typical = max(uneven, key=lambda each: each.in_metres)
    return replace(
        typical,
        layout=typical.layout and typical.layout._replace(parcels=""),  # they were one tile's
        values=pasted([elevation.values for elevation in elevations]),
        colors=colors if len(painters) == len(parts) else None,
        is_colorful=len(painters) == len(parts) and any(each.is_colorful for each in elevations),
        texture=None,
        pieces=[(parts[number].tile.source.name, piece) for number, piece in mosaic.shared_out(windows)],
    )
