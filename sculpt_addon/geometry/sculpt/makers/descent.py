"""Finding the low point of a smooth function."""

from collections import deque
from collections.abc import Callable

import numpy as np

Energy = Callable[[np.ndarray], tuple[float, np.ndarray]]  # gives the value and the gradient


def minimise(energy: Energy, x: np.ndarray, steps: int) -> np.ndarray:
    """Go downhill from `x` (N,) by limited-memory BFGS."""
    value, gradient = energy(x)
    history: deque[tuple[np.ndarray, np.ndarray, float]] = deque(maxlen=6)
    scale = 0.01
    for _ in range(steps):
        step, shares = -gradient, []
        for moved, change, curvature in reversed(history):
            shares.append(moved @ step / curvature)
            step -= shares[-1] * change
        step *= scale
        for moved, change, curvature in history:
            step += (shares.pop() - change @ step / curvature) * moved
        for _ in range(30):
            new_value, new_gradient = energy(x + step)
            if new_value <= value + 1e-4 * (gradient @ step):
                break
            step *= 0.4
        else:
            break
        change = new_gradient - gradient
        if (curvature := step @ change) > 0:
            history.append((step, change, curvature))
            scale = curvature / (change @ change)
        x, value, gradient = x + step, new_value, new_gradient
    return x
