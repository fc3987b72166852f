"""What the fit borrows from Blender."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...nearest import Indexer
from .mesh import Mesh


class Tools(NamedTuple):
    indexer: Indexer
    fill: Callable[[np.ndarray], np.ndarray]  # an anticlockwise polygon (N, 2) -> its triangles (T, 3)
    unite: Callable[[Sequence[Mesh]], Mesh]  # closed meshes -> the outside of them all
