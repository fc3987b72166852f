"""A rectangle of a grid. Neighbours share the samples along their seam."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np


class Window(NamedTuple):
    """A piece's first and last column and row. Its `east` is its neighbour's `west`."""

    west: int
    south: int
    east: int
    north: int

    def of(self, grid: np.ndarray) -> np.ndarray:
        return grid[self.south : self.north + 1, self.west : self.east + 1]


def windows_between(columns: Sequence[int], rows: Sequence[int]) -> list[Window]:
    """The pieces between these lines, from west to east and then from south to north."""
    return [
        Window(west, south, east, north)
        for south, north in pairwise(rows)
        for west, east in pairwise(columns)
    ]
