"""Web map tiles, which spread each height over the red, green and blue bytes."""

import numpy as np

NAMES = {"TERRAIN_RGB": "a Terrain-RGB tile", "TERRARIUM": "a Terrarium tile"}
_LOOKED_AT = 1024  # rows and columns


def decode_tile(rgba: np.ndarray, encoding: str) -> np.ndarray:
    """Metres from (rows, columns, 4) bytes. Black and transparent pixels have no data."""
    number = rgba[..., 0].astype(np.int32) << 16 | rgba[..., 1].astype(np.int32) << 8 | rgba[..., 2]
    heights = (number - 100_000) / 10 if encoding == "TERRAIN_RGB" else number / 256 - 32768
    heights[(number == 0) | (rgba[..., 3] == 0)] = np.nan
    return heights.astype(np.float32)


def recognise_tile(rgba: np.ndarray) -> str | None:
    """The encoding, if the red bytes can only be the Earth's heights and the others count up under them."""
    top, left = (max(side - _LOOKED_AT, 0) // 2 for side in rgba.shape[:2])
    part = rgba[top : top + _LOOKED_AT, left : left + _LOOKED_AT]
    known = part[..., :3].any(axis=2) & (part[..., 3] > 0)
    red, green, blue = (part[..., channel][known].astype(np.int16) for channel in range(3))
    if len(red) == 0 or (np.array_equal(red, green) and np.array_equal(red, blue)):
        return None
    low, high = int(red.min()), int(red.max())
    if high > 2 and not 84 <= low <= high <= 163:
        return None
    counts_up = any(_carries(*pair) or _is_noise_under(*pair) for pair in ((red, green), (green, blue)))
    if high <= 2:
        return "TERRAIN_RGB" if counts_up or low == high == 1 else None
    in_whole_metres = low == high and 127 <= low <= 148 and not blue.any()
    return "TERRARIUM" if counts_up or in_whole_metres else None


def _carries(high: np.ndarray, low: np.ndarray) -> bool:
    """Whether `low` falls far back wherever `high` goes up by one, as the digits of a number do."""
    rise = np.diff(high)
    by_one = np.abs(rise) == 1
    return bool(by_one.any() and (np.diff(low)[by_one] * rise[by_one]).mean() < -60)


def _is_noise_under(high: np.ndarray, low: np.ndarray) -> bool:
    """On steep ground a lower byte is all but random."""
    return len(low) > 64 and bool(np.abs(np.diff(low)).mean() > max(60, 4 * np.abs(np.diff(high)).mean()))
