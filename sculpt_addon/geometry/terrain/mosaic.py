"""Windows of one grid, and sharing the grid out among tiles."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from .window import Window


def shape_of(window: Window) -> tuple[int, int]:
    return window.north - window.south + 1, window.east - window.west + 1


def whole(shape: tuple[int, ...]) -> Window:
    return Window(0, 0, shape[1] - 1, shape[0] - 1)


def overlap(first: Window, second: Window) -> Window | None:
    west, south = max(first.west, second.west), max(first.south, second.south)
    east, north = min(first.east, second.east), min(first.north, second.north)
    return Window(west, south, east, north) if west <= east and south <= north else None


def seen_from(corner: Window, window: Window) -> Window:
    """`window`, counted from the first sample of `corner`."""
    x, y = corner.west, corner.south
    return Window(window.west - x, window.south - y, window.east - x, window.north - y)


def around(windows: Sequence[Window]) -> Window:
    west, south, east, north = zip(*windows, strict=True)
    return Window(min(west), min(south), max(east), max(north))


def shared_out(tiles: Sequence[Window]) -> list[tuple[int, Window]]:
    """Pieces that meet along shared samples and never overlap, each with the number of its tile.

    The row of cells between two tiles goes to the western or southern one, and what they both have to the
    first. A tile that is left with no rectangle gives several pieces.
    """
    sides = np.array(tiles, np.int64)
    reaching = sides.copy()
    for axis in (0, 1):
        low, high, start, end = (sides[:, k] for k in (axis, axis + 2, 1 - axis, 3 - axis))
        for number in range(len(sides)):
            alongside = (start < end[number]) & (end > start[number])
            reaching[number, axis + 2] += (alongside & (low == high[number] + 1)).any()
    columns, rows = np.unique(reaching[:, ::2]), np.unique(reaching[:, 1::2])
    owners = np.full((len(rows) - 1, len(columns) - 1), -1, np.int32)
    across, along = np.searchsorted(columns, reaching[:, ::2]), np.searchsorted(rows, reaching[:, 1::2])
    for number in reversed(range(len(sides))):
        owners[slice(*along[number]), slice(*across[number])] = number
    return [
        (number, Window(int(columns[west]), int(rows[south]), int(columns[east]), int(rows[north])))
        for number, west, south, east, north in sorted(_rectangles(owners))
    ]


def _rectangles(owners: np.ndarray) -> list[tuple[int, int, int, int, int]]:
    """The runs of one owner in each row of blocks, grown northward while the next row has the same run."""
    found = []
    growing: dict[tuple[int, int, int], int] = {}
    for row, line in enumerate(np.pad(owners, ((0, 1), (0, 0)), constant_values=-1).tolist()):
        runs, west = {}, 0
        for owner, blocks in groupby(line):
            run = owner, west, (west := west + len(list(blocks)))
            if owner >= 0:
                runs[run] = growing.pop(run, row)
        found += [(owner, west, south, east, row) for (owner, west, east), south in growing.items()]
        growing = runs
    return found


def uncovered(shape: tuple[int, ...], windows: Sequence[Window]) -> np.ndarray:
    """The mask of the samples that are in no window."""
    mask = np.ones(shape, bool)
    for window in windows:
        window.of(mask)[:] = False
    return mask


def covers(shape: tuple[int, ...], pieces: Sequence[Window]) -> bool:
    """Whether pieces that do not overlap have every cell."""
    cells = sum((east - west) * (north - south) for west, south, east, north in pieces)
    return cells == (shape[0] - 1) * (shape[1] - 1)
