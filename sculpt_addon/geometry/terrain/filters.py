"""Smoothing and thinning a grid."""

import numpy as np

_TERRACE_RADII = (1, 2, 4, 8, 16, 32)
_TOLERATED = 0.05  # of a level: how far, on average, a blur may stray outside the rounding


def blur(values: np.ndarray, radius: int) -> np.ndarray:
    """A blur that reaches `radius` samples. Even slopes stay as they are, right up to the edges."""
    for _ in range(2):
        for box in ((radius + 1) // 2, radius // 2):
            values = _box(values, box)
        values = np.ascontiguousarray(values.T)
    return values


def _box(values: np.ndarray, radius: int) -> np.ndarray:
    if radius == 0:
        return values
    padded = np.pad(values, ((0, 0), (radius + 1, radius)), mode="reflect", reflect_type="odd")
    sums = np.cumsum(padded, axis=1, dtype=np.float64)
    return ((sums[:, 2 * radius + 1 :] - sums[:, : values.shape[1]]) / (2 * radius + 1)).astype(np.float32)


def level_step(values: np.ndarray) -> float:
    """The usual distance between the levels that the values were rounded to. NaN is passed over."""
    levels = np.unique(values[~np.isnan(values)])
    return float(np.quantile(np.diff(levels), 0.5, method="lower")) if len(levels) > 2 else 0.0


def remove_terraces(values: np.ndarray, level: float) -> np.ndarray:
    """Undo the rounding to whole levels. No sample moves by more than half a level, so cliffs stay sharp.

    Each place gets the widest blur that still rounds to the levels around it.
    """
    if level == 0:
        return values
    half = level / 2
    result, trust = values.copy(), np.ones_like(values)
    for radius in _TERRACE_RADII:
        smooth = blur(values, radius)
        smooth += blur(values - smooth, radius)  # gives back what a blur takes off hills and adds to hollows
        strayed = blur(np.maximum(np.abs(smooth - values) - half, 0), 2 * radius)
        trust = np.minimum(trust, np.clip(1 - strayed / (level * _TOLERATED), 0, 1))
        result += trust * (smooth - result)
        if not trust.any():
            break
    return np.clip(result, np.maximum(values - half, values.min()), np.minimum(values + half, values.max()))


def every(step: int, count: int) -> np.ndarray:
    """Each `step`-th of `count` places, and the last, so that the ground keeps its size."""
    return np.append(np.arange(0, count - 1, step), count - 1)


def evenly(step: int, count: int) -> np.ndarray:
    """As many places as `every` gives, at equal distances. They may fall between samples."""
    return np.linspace(0, count - 1, len(every(step, count)))


def at_places(values: np.ndarray, columns: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The grid at other columns and rows, interpolated where they are not whole. NaN spreads."""
    for axis, places in enumerate((rows, columns)):
        if len(places) < values.shape[axis]:
            before = values.take(np.floor(places).astype(np.intp), axis)
            after = values.take(np.ceil(places).astype(np.intp), axis)
            values = before + (after - before) * np.expand_dims(places % 1, 1 - axis).astype(np.float32)
    return values
