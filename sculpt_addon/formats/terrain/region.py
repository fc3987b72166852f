"""The terrain files of Second Life and OpenSimulator, which have one sample for each metre."""

import numpy as np

REGION_SIDE = 256  # every region is a whole number of these wide and deep
RAW_CHANNELS = 13
RAW_HIGHEST = 255 * 255 / 128
DEFAULT_WATER = 20
PICTURE_HIGHEST = 128  # OpenSimulator reads white as this many metres


def encode_r32(heights: np.ndarray) -> bytes:
    return heights.astype("<f4").tobytes()


def raw_heights(cells: np.ndarray) -> np.ndarray:
    """Metres, south row first, from the bytes (rows, columns, 13) of a .raw file."""
    return cells[::-1, :, 0].astype(np.float32) * cells[::-1, :, 1] / 128


def encode_raw(heights: np.ndarray, water: int) -> tuple[bytes, float]:
    """The 13-channel file nearest to `heights`, and its largest error in metres.

    A height is one byte times a second over 128, so every product of two bytes is tried.
    """
    products, pairs = np.unique(np.outer(np.arange(256), np.arange(256)), return_index=True)
    nearest = pairs[np.searchsorted((products[:-1] + products[1:]) / 256, heights[::-1])]
    cells = np.zeros((*heights.shape, RAW_CHANNELS), np.uint8)
    cells[..., 0], cells[..., 1] = np.divmod(nearest, 256)
    cells[..., 2] = water
    cells[..., 7:11] = 255  # the parcel permissions, as OpenSimulator writes them
    cells[..., 11:] = cells[..., :2]  # the ground that the Revert tool goes back to
    return cells.tobytes(), float(np.abs(raw_heights(cells) - heights).max())
