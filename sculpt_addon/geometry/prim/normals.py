"""The viewer's own vertex normals, which decide where planar mapping puts a texture."""

from functools import lru_cache

import numpy as np

from ..vectors import unit
from .detail import Lod
from .profile import Strip
from .roles import is_profile_open
from .sweep import Sweep, sweep
from .volume import HALF_CIRCLE, ROUND, Volume


@lru_cache(maxsize=2)
def prim_normals(volume: Volume, lod: Lod = "HIGH") -> np.ndarray:
    """(L, 3) unit normals for the corners of `prim_surface`; zero where the viewer has none."""
    swept = sweep(volume, lod)
    surface, strips = swept.surface, swept.plan.strips
    u_places, v_places = swept.layout.uv_places.T
    is_swept = u_places < 2 * len(strips)
    normals = np.zeros((len(surface.corners), 3))
    normals[is_swept] = _swept_normals(swept)[v_places[is_swept] - 2 * len(strips), u_places[is_swept]]
    if swept.plan.caps:
        assert surface.face_numbers is not None
        numbers = np.repeat(surface.face_numbers, surface.face_sizes)
        for role, ring in ("BEGIN_CAP", 0), ("END_CAP", -1):
            frame = swept.path.frames[:, ring]
            forward = np.cross(frame[:, 0], frame[:, 1])
            normals[numbers == swept.plan.roles.index(role)] = forward if ring else -forward
    return unit(normals)


def _swept_normals(swept: Sweep) -> np.ndarray:
    """(rings, 2 x strips, 3), for the left and the right of each strip."""
    points = swept.grid.transpose(1, 2, 0)[:, swept.profile.strip_ends.T]
    a, b, c, d = points[:-1, :, 0], points[:-1, :, 1], points[1:, :, 1], points[1:, :, 0]
    first, second = np.cross(b - a, c - a), np.cross(c - a, d - a)
    sums = np.zeros(points.shape)
    sums[:-1, :, 0] += first + second
    sums[:-1, :, 1] += first
    sums[1:, :, 1] += 2 * (first + second)  # the viewer counts this corner twice
    sums[1:, :, 0] += second
    if not swept.plan.caps:
        sums[0] = sums[-1] = sums[0] + sums[-1]
    for role in dict.fromkeys(strip.role for strip in swept.plan.strips):
        own = [index for index, strip in enumerate(swept.plan.strips) if strip.role == role]
        span = slice(own[0], own[-1] + 1)
        _join_columns(swept.volume, swept.plan.strips[span], points[:, span], sums[:, span])
    return sums.reshape(len(sums), -1, 3)


def _join_columns(volume: Volume, strips: tuple[Strip, ...], points: np.ndarray, sums: np.ndarray) -> None:
    """Share the sums (rings, strips, 2, 3) between the neighbouring strips of one face, in place."""
    is_faceted = len(strips) > 1 and strips[1].is_creased
    if not is_faceted:
        sums[:, 1:, 0] = sums[:, :-1, 1] = sums[:, 1:, 0] + sums[:, :-1, 1]
    is_first_pinched, is_last_pinched = (
        np.linalg.norm(column[0] - column[-2]) < 0.001 for column in (points[:, 0, 0], points[:, -1, 1])
    )
    if not (is_faceted or is_first_pinched or is_profile_open(volume)):
        sums[:, 0, 0] = sums[:, -1, 1] = sums[:, 0, 0] + sums[:, -1, 1]
    if (volume.profile, volume.path_curve) == (HALF_CIRCLE, ROUND):
        if is_first_pinched:
            sums[:, 0, 0] = 1, 0, 0
        if is_last_pinched and not is_faceted:
            sums[:, -1, 1] = -1, 0, 0
