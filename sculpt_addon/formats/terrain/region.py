"""The terrain files of Second Life and OpenSimulator, which have one sample for each metre."""

import base64
import zlib

import numpy as np

from . import REGION_SIDE

RAW_CHANNELS = 13
PARCEL_CHANNELS = slice(3, 11)
NO_PARCELS = (0, 0, 0, 0, 255, 255, 255, 255)  # with every permission, as OpenSimulator writes them
RAW_HIGHEST = 255 * 255 / 128
DEFAULT_WATER = 20
PICTURE_HIGHEST = 128  # OpenSimulator reads white as this many metres


def raw_heights(cells: np.ndarray) -> np.ndarray:
    """Metres, south row first, from the bytes (rows, columns, 13) of a .raw file."""
    return cells[::-1, :, 0].astype(np.float32) * cells[::-1, :, 1] / 128


def packed_parcels(cells: np.ndarray) -> str:
    """The parcel channels of a .raw file as text, if it has any. Only Second Life's 256 m regions do."""
    parcels = cells[..., PARCEL_CHANNELS]
    if parcels.size != REGION_SIDE**2 * len(NO_PARCELS) or (parcels == NO_PARCELS).all():
        return ""
    return base64.b64encode(zlib.compress(parcels.tobytes())).decode()


def unpacked_parcels(text: str) -> np.ndarray:
    """(256, 256, 8), in the file's own order."""
    data = zlib.decompressobj().decompress(base64.b64decode(text), REGION_SIDE**2 * len(NO_PARCELS))
    return np.frombuffer(data, np.uint8).reshape(REGION_SIDE, REGION_SIDE, -1)
