"""Writing the terrain files of Second Life and OpenSimulator."""

import numpy as np

from .. import REGION_SIDE
from ..region import NO_PARCELS, PARCEL_CHANNELS, RAW_CHANNELS, raw_heights, unpacked_parcels


def encode_r32(heights: np.ndarray) -> bytes:
    return heights.astype("<f4").tobytes()


def encode_raw(heights: np.ndarray, water: int, parcels: str = "") -> tuple[bytes, float]:
    """The 13-channel file nearest to `heights`, and its largest error in metres.

    A height is one byte times a second over 128, so every product of two bytes is tried.
    """
    products, pairs = np.unique(np.outer(np.arange(256), np.arange(256)), return_index=True)
    nearest = pairs[np.searchsorted((products[:-1] + products[1:]) / 256, heights[::-1])]
    cells = np.zeros((*heights.shape, RAW_CHANNELS), np.uint8)
    cells[..., 0], cells[..., 1] = np.divmod(nearest, 256)
    cells[..., 2] = water
    is_one_region = heights.shape == (REGION_SIDE, REGION_SIDE)
    cells[..., PARCEL_CHANNELS] = unpacked_parcels(parcels) if parcels and is_one_region else NO_PARCELS
    cells[..., 11:] = cells[..., :2]  # the ground that the Revert tool goes back to
    return cells.tobytes(), float(np.abs(raw_heights(cells) - heights).max())
