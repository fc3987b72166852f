"""Finding the piece of a grid that a cell, a sample or an edge belongs to."""

from collections.abc import Sequence

import numpy as np

from .mosaic import whole
from .window import Window

NO_PIECE = -1


class Blocks:
    """Every side of a window is continued right across the grid, which cuts that into blocks.

    A cell is the square to the north-east of its sample. Where windows overlap, the first has the cell.
    """

    def __init__(self, shape: tuple[int, ...], windows: Sequence[Window] = ()) -> None:
        self.windows = list(windows) or [whole(shape)]
        sides = np.array(self.windows, np.int64)
        self.columns, self.rows = np.unique(sides[:, ::2]), np.unique(sides[:, 1::2])
        self.is_column, self.is_row = np.zeros(shape[1], bool), np.zeros(shape[0], bool)
        self.is_column[self.columns] = self.is_row[self.rows] = True
        # Blocks count from 1, with a margin of no piece all round. The cells at -1 wrap round into it.
        self._across, self._along = np.cumsum(self.is_column), np.cumsum(self.is_row)
        self._pieces = np.full((len(self.rows) + 1, len(self.columns) + 1), NO_PIECE)
        for number, (west, south, east, north) in reversed(list(enumerate(self.windows))):
            rows = slice(self._along[south], self._along[north])
            self._pieces[rows, self._across[west] : self._across[east]] = number

    @property
    def has_seams(self) -> bool:
        return len(self.columns) + len(self.rows) > 4

    def sides(self) -> np.ndarray:
        """(4, B) the west, south, east and north of each block that belongs to a piece."""
        row, column = np.nonzero(self._pieces != NO_PIECE)
        return np.stack([self.columns[column - 1], self.rows[row - 1], self.columns[column], self.rows[row]])

    def piece_at(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """The number of the window that has each cell."""
        return self._pieces[self._along[y], self._across[x]]

    def pieces_around(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """(4, N) those of the cells that meet at each sample."""
        return np.stack([self.piece_at(x - west, y - south) for west in (0, 1) for south in (0, 1)])

    def is_seam(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Whether each of the edges (2, N) runs along the side of a block."""
        return (x[0] == x[1]) & self.is_column[x[0]] | (y[0] == y[1]) & self.is_row[y[0]]

    def is_outline(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Whether each of the edges (2, N) has no piece on its right."""
        right = self.piece_at(x.min(axis=0) - (y[1] < y[0]), y.min(axis=0) - (x[1] > x[0]))
        return self.is_seam(x, y) & (right == NO_PIECE)
