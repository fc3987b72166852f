"""Finding the samples that hold no data, and filling them."""

import numpy as np

# What programs write for "no data", often without saying so.
_MARKERS = (-9999999, -999999, -99999, -32768, -32767, -9999, -999, 65535, 32767, 99999, 9999)
_NEAR = 200  # real ground that reaches a marker's value also has many heights this close to it
_DEEPER_THAN_LAND = -9999
ABSURD = 1e8
_RELAXATIONS = 24


def mark_voids(values: np.ndarray) -> None:
    """Set to NaN the absurd values, a lone deep one, and the customary markers that stand apart."""
    values[~(np.abs(values) < ABSURD)] = np.nan
    low, high = value_range(values)
    if (
        low <= _DEEPER_THAN_LAND
        and (above := values[values > low]).size
        and above.min() - low > np.ptp(above)
    ):
        values[values == low] = np.nan
        low, high = value_range(values)
    for marker in _MARKERS:
        if marker in (low, high) or low < marker <= _DEEPER_THAN_LAND:
            marked = values == marker
            if 2 * np.count_nonzero(marked) > np.count_nonzero(np.abs(values - marker) < _NEAR):
                values[marked] = np.nan
                low, high = value_range(values)


def value_range(values: np.ndarray) -> tuple[float, float]:
    """The lowest and highest value, voids apart. NaN if there is nothing else."""
    return float(np.fmin.reduce(values, axis=None)), float(np.fmax.reduce(values, axis=None))


def fill_voids(values: np.ndarray) -> np.ndarray:
    """Span each void with a smooth sheet, which is never lower or higher than the ground that is known.

    The sheet is found on a grid of half the size first, so wide voids cost no more than narrow ones.
    """
    void = np.isnan(values)
    if not void.any():
        return values
    rows, columns = (index.astype(np.int32) for index in np.nonzero(void))
    filled = np.pad(values, 1, mode="edge")
    filled[rows + 1, columns + 1] = fill_voids(_halved(values))[rows // 2, columns // 2]
    flat, width = filled.reshape(-1), filled.shape[1]
    at = (rows + 1) * width + columns + 1
    for _ in range(_RELAXATIONS):
        filled[0], filled[-1] = filled[1], filled[-2]
        filled[:, 0], filled[:, -1] = filled[:, 1], filled[:, -2]
        flat[at] = ((flat[at - 1] + flat[at + 1]) + (flat[at - width] + flat[at + width])) / 4
    return np.ascontiguousarray(filled[1:-1, 1:-1])


def _halved(values: np.ndarray) -> np.ndarray:
    """The mean of the known samples in each block of 2 x 2."""
    padded = np.pad(values, [(0, side % 2) for side in values.shape], mode="edge")
    blocks = [padded[row::2, column::2] for row in (0, 1) for column in (0, 1)]
    known = sum((~np.isnan(block)).astype(values.dtype) for block in blocks)
    with np.errstate(invalid="ignore"):
        return np.divide(sum(np.nan_to_num(block) for block in blocks), known)


def shores(void: np.ndarray) -> np.ndarray:
    """The samples on either side of the voids' outlines."""
    return _grown(void) & _grown(~void)


def _grown(mask: np.ndarray) -> np.ndarray:
    padded = np.pad(mask, 1)
    tall = padded[:-2] | padded[1:-1] | padded[2:]
    return tall[:, :-2] | tall[:, 1:-1] | tall[:, 2:]
