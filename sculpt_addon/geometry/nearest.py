"""The search for the nearest point of a surface, which Blender supplies."""

from collections.abc import Callable

import numpy as np

# Points (N, 3) -> the nearest triangle (N,) to each, and the nearest point (N, 3) on it.
Nearest = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]
# Positions (V, 3) and triangles (T, 3) -> their search.
Indexer = Callable[[np.ndarray, np.ndarray], Nearest]
