"""The same ground on a grid of another spacing."""

import numpy as np

_SAMPLES_AT_ONCE = 1 << 20


def resampled(values: np.ndarray, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """float32 at evenly spaced places. Each is the mean of the ground that it stands for, so none flickers.

    Where the places are closer than the samples, that is linear interpolation.
    """
    return np.ascontiguousarray(_along_rows(_along_rows(values, columns).T, rows).T)


def with_shape(values: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """With the first and last samples where they were."""
    if values.shape == shape:
        return values
    rows, columns = (np.linspace(0, old - 1, new) for old, new in zip(values.shape, shape, strict=True))
    return resampled(values, columns, rows)


def _along_rows(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    count = values.shape[1]
    reach = np.clip(np.minimum(places, count - 1 - places) + 0.5, 0.5, max(places[1] - places[0], 1) / 2)
    ends = np.stack([places - reach, places + reach]).clip(-0.5, count - 0.5) + 0.5
    whole = np.minimum(ends.astype(np.intp), count - 1)
    result = np.empty((len(values), len(places)), np.float32)
    band = _SAMPLES_AT_ONCE // max(count, len(places)) + 1
    for row in range(0, len(values), band):
        part = values[row : row + band].astype(np.float64)
        sums = (np.cumsum(part, axis=1) - part)[:, whole] + part[:, whole] * (ends - whole)
        result[row : row + band] = (sums[:, 1] - sums[:, 0]) / (2 * reach)
    return result
