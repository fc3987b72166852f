"""Conjugate gradients, since Blender ships no sparse solver."""

from collections.abc import Callable

import numpy as np

Linear = Callable[[np.ndarray], np.ndarray]


def solve(
    multiply: Linear, precondition: Linear, target: np.ndarray, tolerance: float, steps: int
) -> np.ndarray:
    """The x for which the positive definite `multiply` gives `target`, to a relative `tolerance`."""
    solution, residual = np.zeros_like(target), target.copy()
    direction = precondition(residual)
    size = (residual * direction).sum()
    goal = size * tolerance**2
    for _ in range(steps):
        image = multiply(direction)
        curvature = (direction * image).sum()
        if size <= goal or curvature <= 0:
            break
        solution += size / curvature * direction
        residual -= size / curvature * image
        eased = precondition(residual)
        previous, size = size, (residual * eased).sum()
        direction = eased + size / previous * direction
    return solution
