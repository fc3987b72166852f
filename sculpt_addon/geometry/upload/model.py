"""One uploaded prim, and the rules that hold for it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..lean.triangles import Triangles
from ..prim.sizes import SMALLEST_SIDE

MOST_FACES, MOST_VERTICES = 8, 65_000
LONGEST_PART, LONGEST_MODEL = 63.9, 240.0  # past either, the uploader shrinks the model
_SWITCHES = (0.245, 0.065, 0.035)


class Upload(NamedTuple):
    levels: tuple[Triangles, ...]  # high, medium, low and lowest, with the same bounds and looks
    physics: str  # NONE, BOX, HULL, HULLS or MESH
    shape: Triangles  # what collides; each hull is a piece

    @property
    def high(self) -> Triangles:
        return self.levels[0]

    @property
    def size(self) -> np.ndarray:
        """Of the prim."""
        return np.maximum(self.high.size, SMALLEST_SIDE)

    @property
    def middle(self) -> np.ndarray:
        return self.high.bounds.mean(axis=0)

    @property
    def physics_shape(self) -> str:
        """The shape type that the prim needs."""
        return "NONE" if self.physics == "NONE" else "CONVEX" if self.physics in ("BOX", "HULL") else "PRIM"

    def numbered(self) -> tuple["Upload", list[int]]:
        """With its looks numbered from 0, as faces are, and the look that each was."""
        looks = np.flatnonzero(np.bincount(self.high.looks))
        levels = tuple(replace(level, looks=np.searchsorted(looks, level.looks)) for level in self.levels)
        return self._replace(levels=levels), looks.tolist()


def radius_of(size: Sequence[float] | np.ndarray) -> float:
    return math.hypot(*size) / 2


def switch_distances(radius: float, detail: float = 1.25) -> list[float]:
    """From how far the viewer draws the three lower levels, at the user's `detail` factor."""
    reaches = (3 * detail * radius / (math.pi * switch) for switch in _SWITCHES)
    return [
        max(reach, min(math.sqrt(2 * detail * reach), 2 * detail)) / (1 - 0.1 * detail) for reach in reaches
    ]
