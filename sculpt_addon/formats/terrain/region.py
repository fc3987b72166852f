"""The terrain files of Second Life and OpenSimulator, which have one sample for each metre."""

import numpy as np

RAW_CHANNELS = 13
RAW_HIGHEST = 255 * 255 / 128
DEFAULT_WATER = 20
PICTURE_HIGHEST = 128  # OpenSimulator reads white as this many metres


def raw_heights(cells: np.ndarray) -> np.ndarray:
    """Metres, south row first, from the bytes (rows, columns, 13) of a .raw file."""
    return cells[::-1, :, 0].astype(np.float32) * cells[::-1, :, 1] / 128
