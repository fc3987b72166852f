"""Perlin's gradient noise in two dimensions."""

import numpy as np

_PERIOD = 256
# The legacy generator, because NumPy never changes its numbers.
_GRADIENTS = np.exp(2j * np.pi * np.random.RandomState(42).random_sample((_PERIOD, _PERIOD))).astype(
    np.complex64
)


def noise(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """(rows, columns) within 0.71 of zero, at the places `x` (columns,) and `y` (rows,). A cell is 1 wide."""
    (column, across), (row, up) = np.divmod(x, 1), np.divmod(y[:, None], 1)
    total = np.zeros((len(y), len(x)), np.float32)
    for right, above in np.ndindex(2, 2):
        gradients = _GRADIENTS[(row.astype(int) + above) % _PERIOD, (column.astype(int) + right) % _PERIOD]
        dx, dy = across - right, up - above
        total += (gradients.real * dx + gradients.imag * dy) * (_weight(dx) * _weight(dy))
    return total


def _weight(distance: np.ndarray) -> np.ndarray:
    return 1 - distance**2 * (3 - 2 * np.abs(distance))
