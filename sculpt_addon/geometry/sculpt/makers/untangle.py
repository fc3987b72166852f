"""Moving the inside of a flat grid until no cell is folded and each is near its wanted shape.

The energy is that of Garanzha and others, "Foldover-free maps in 50 lines of code" (2021). Points are
complex numbers.
"""

import numpy as np

from .descent import minimise

_AREA_WEIGHT = 0.5  # against keeping the cells' angles
_ROUNDS, _STEPS = 24, 120
_ENDS = (slice(None, -1), slice(1, None))


def untangle(points: np.ndarray, widths: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """`points` (R, C) with the border kept. `widths` (R, C - 1) and `heights` (R - 1, C) are wanted lengths.

    A row of no width is a pole.
    """
    # Every cell has four corners, each between a way across and a way up.
    areas = np.array([widths[rows] * heights[:, columns] for rows in _ENDS for columns in _ENDS])
    weights = np.sqrt(areas) / np.sqrt(areas).sum()
    per_width, per_height = np.divide(1, widths, where=widths > 0, out=np.zeros_like(widths)), 1 / heights
    stiffness = per_width[1:-1, :-1] ** 2 + per_width[1:-1, 1:] ** 2 + 2 * per_height[1:, 1:-1] ** 2
    unit = 1 / np.sqrt(stiffness * (weights.sum(axis=0)[1:, 1:] + weights.sum(axis=0)[:-1, :-1]))
    points = points.copy()

    def frames(inside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        points[1:-1, 1:-1] = inside.view(complex).reshape(unit.shape) * unit
        across, up = np.diff(points, axis=1) * per_width, np.diff(points, axis=0) * per_height
        return np.array([across[:-1]] * 2 + [across[1:]] * 2), np.array([up[:, :-1], up[:, 1:]] * 2)

    def energy(inside: np.ndarray) -> tuple[float, np.ndarray]:
        value, by_across, by_up = _distortion(*frames(inside), weights, softness)
        pull = np.zeros_like(points)
        for corner in (0, 1):
            rows = columns = _ENDS[corner]
            across = (by_across[2 * corner] + by_across[2 * corner + 1]) * per_width[rows]
            up = (by_up[corner] + by_up[corner + 2]) * per_height[:, columns]
            pull[rows, 1:] += across
            pull[rows, :-1] -= across
            pull[1:, columns] += up
            pull[:-1, columns] -= up
        return value, (pull[1:-1, 1:-1] * unit).ravel().view(float)

    inside = (points[1:-1, 1:-1] / unit).ravel().view(float)
    softness = 1.0
    for _ in range(_ROUNDS):
        inside = minimise(energy, inside, _STEPS)
        across, up = frames(inside)
        if softness < 0.02 and (across.conj() * up).imag[weights > 0].min() > 0:
            break
        softness *= 0.5
    return points


def _distortion(
    across: np.ndarray, up: np.ndarray, weights: np.ndarray, softness: float
) -> tuple[float, np.ndarray, np.ndarray]:
    """The energy and its gradients. The smaller `softness`, the more a folded corner costs."""
    area = across.real * up.imag - across.imag * up.real
    root = np.sqrt(softness**2 + area**2)
    positive = np.where(area > 0, area + root, softness**2 / (root + np.abs(area)))  # about twice the area
    stretch = across.real**2 + across.imag**2 + up.real**2 + up.imag**2
    scaled = weights / positive
    values = scaled * ((1 - _AREA_WEIGHT) * stretch + _AREA_WEIGHT * (area**2 + 1))
    by_area = 1j * (2 * _AREA_WEIGHT * area * scaled - values / root)
    by_length = 2 * (1 - _AREA_WEIGHT) * scaled
    return float(values.sum()), by_length * across - by_area * up, by_length * up + by_area * across
