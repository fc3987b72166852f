"""Land impact. The download weight is the viewer's own sum; the server's other two are not public."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..lean.distances import Lattice
from .model import radius_of

SERVER_WEIGHT = 0.5  # of a prim with no script
BOX_WEIGHT = 0.1
_METRE_WIDE_TRIANGLE = 0.05
_MOST_AREA = 102_944


class Impact(NamedTuple):
    download: float = 0.0
    physics: float = 0.0
    server: float = 0.0
    is_estimate: bool = False  # the largest weight may be wide of the mark

    @property
    def total(self) -> int:
        return max(math.floor(max(self.download, self.physics, self.server) + 0.5), 1)


class Contents(NamedTuple):
    """Of a mesh asset, or what stands for them in a prim."""

    sizes: tuple[int, ...]  # the compressed bytes of each level, high first
    outer: int  # the points of the one hull round it
    hulls: tuple[int, ...] = ()  # those of each of several
    corners: np.ndarray | None = None  # (T, 3, 3) of a physics mesh of unit size

    def impact(self, size: Sequence[float] | np.ndarray, physics_shape: str) -> Impact:
        download = download_weight(self.sizes, radius_of(size))
        if physics_shape == "NONE":
            return Impact(download, 0, SERVER_WEIGHT)
        if physics_shape == "PRIM" and self.corners is not None and not self.hulls:
            return Impact(download, mesh_weight(self.corners * size), SERVER_WEIGHT, True)
        hulls = self.hulls if physics_shape == "PRIM" else ()
        return Impact(download, hulls_weight(hulls or [self.outer]), SERVER_WEIGHT)


def summed(impacts: Iterable[Impact]) -> Impact:
    """Of a linkset of such prims."""
    download, physics, server, are_estimates = zip(Impact(), *impacts, strict=True)
    return Impact(sum(download), sum(physics), sum(server), any(are_estimates))


def download_weight(sizes: Sequence[int], radius: float) -> float:
    """From the compressed bytes of the four levels, high first."""
    reaches = [min(math.pi * (radius / share) ** 2, _MOST_AREA) for share in (0.24, 0.06, 0.03)]
    areas = [max(far - near, 1) for near, far in zip([0, *reaches], [*reaches, _MOST_AREA], strict=True)]
    triangles = [max(size - 384, 16) / 16 for size in sizes]
    return 0.06 * sum(area * count for area, count in zip(areas, triangles, strict=True)) / sum(areas)


def hulls_weight(point_counts: Sequence[int]) -> float:
    return 0.04 * (sum(point_counts) + len(point_counts))


def mesh_weight(corners: np.ndarray) -> float:
    """A guess for triangles (T, 3, 3): the narrower each is, the more it weighs."""
    return float((_METRE_WIDE_TRIANGLE / Lattice(corners).heights.clip(0.01)).sum())
