"""Prims made again with fewer segments."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from ..lean.triangles import Triangles
from ..prim.face_settings import FaceSettings
from ..prim.refit import Corners
from ..prim.sweep import prim_surface
from ..prim.volume import CIRCLE, HALF_CIRCLE, HOLES, Volume
from .levels import Curved

_FEWEST, _MOST = 3, 24


def curved_prim(
    volume: Volume,
    faces: Sequence[FaceSettings],
    mapped: Sequence[float],
    size: np.ndarray,
    fine: Triangles,
    dress: Callable[[Triangles], Triangles],
) -> Curved | None:
    """None if it has no curve. Planar mapping is for the size `mapped`.

    `fine` is the prim as it is shown, of unit size, and `dress` gives such a mesh its looks and its place.
    """
    has_round_profile = volume.profile in (CIRCLE, HALF_CIRCLE) or (
        volume.hollow and volume.hole == HOLES["CIRCLE"]
    )
    if not (has_round_profile or volume.is_round or volume.twist_begin != volume.twist_end):
        return None

    def rebuild(segments: int) -> Triangles:
        is_planar = any(face.mapping == "PLANAR" for face in faces)
        coarse = _unit_prim(
            volume, min(max(segments, _FEWEST), _MOST), tuple(faces), (*mapped,) if is_planar else (1, 1, 1)
        )
        return dress(coarse.fitted(fine.bounds)).fitted(dress(fine).bounds) if len(coarse) else coarse

    return Curved(float(size.max() if volume.is_round else size[:2].max()) / 2, rebuild)


@lru_cache(maxsize=256)
def _unit_prim(
    volume: Volume, segments: int, faces: tuple[FaceSettings, ...], size: tuple[float, ...]
) -> Triangles:
    corners, triangles = Corners.of(volume, segments), prim_surface(volume, segments).triangle_corners()
    positions, normals, uvs = (
        each[triangles].astype(float)
        for each in (corners.positions, corners.normals, corners.shown(faces, size))
    )
    numbers = corners.numbers[triangles[:, 0]].astype(np.int64)
    return Triangles(positions, normals, uvs, numbers, np.zeros_like(numbers)).drawable()
