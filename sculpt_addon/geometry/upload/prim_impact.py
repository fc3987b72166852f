"""What a prim or a sculpt weighs in a linkset that is charged by weight. Its physics is a guess."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..prim.detail import SEGMENTS
from ..prim.roles import is_profile_open
from ..prim.sweep import prim_surface
from ..prim.volume import CIRCLE, HALF_CIRCLE, ROUND, SQUARE, Volume
from ..sculpt.grid import CELL_BUDGETS
from .impact import BOX_WEIGHT, SERVER_WEIGHT, Impact, download_weight, hulls_weight, mesh_weight
from .model import radius_of

_BYTES_PER_TRIANGLE = 10
_SCULPT_HULL = 44  # points
_MOST_SCULPT_DOWNLOAD = 2.0
_BOX_UNDER = 0.1  # a prim this small collides as a box
_SIMPLE = (Volume(SQUARE), Volume(CIRCLE), Volume(HALF_CIRCLE, path_curve=ROUND))


def sculpt_impact(size: Sequence[float], physics_shape: str) -> Impact:
    download = download_weight(
        [2 * _BYTES_PER_TRIANGLE * cells for cells in CELL_BUDGETS.values()], radius_of(size)
    )
    physics = 0 if physics_shape == "NONE" else hulls_weight([_SCULPT_HULL])
    return Impact(min(download, _MOST_SCULPT_DOWNLOAD), physics, SERVER_WEIGHT, True)


@lru_cache(maxsize=4096)
def prim_impact(volume: Volume, size: tuple[float, ...], physics_shape: str) -> Impact:
    sizes, points, corners = _drawn(volume := volume.limited())
    is_convex = not (
        volume.hollow or volume.is_round or is_profile_open(volume) or volume.twist_begin != volume.twist_end
    )
    if physics_shape == "NONE":
        physics = 0.0
    elif volume in _SIMPLE or max(size) < _BOX_UNDER:
        physics = BOX_WEIGHT
    elif is_convex or physics_shape == "CONVEX":
        physics = hulls_weight([points])
    else:
        physics = mesh_weight(corners * size)
    return Impact(download_weight(sizes, radius_of(size)), physics, SERVER_WEIGHT, True)


@lru_cache(maxsize=1024)
def _drawn(volume: Volume) -> tuple[list[int], int, np.ndarray]:
    """What stands for the bytes of each level, and the lowest's count of points and its triangles."""
    surfaces = [prim_surface(volume, lod) for lod in SEGMENTS]
    triangles = [surface.corners[surface.triangle_corners()] for surface in surfaces]
    points = surfaces[-1].positions.astype(float)
    return [_BYTES_PER_TRIANGLE * len(each) for each in triangles], len(points), points[triangles[-1]]
