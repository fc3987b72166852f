"""A volume as the viewer draws it: the profile carried along the path. The prim is of unit size."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..surface import Surface
from ..vectors import dot
from . import caps
from .detail import Flexible, Lod, detail_of
from .layout import Cap, Layout, Plan, layout_of
from .path import Path, path_of
from .profile import Profile, profile_of
from .roles import face_roles, is_profile_open
from .volume import FLEXIBLE, HALF_CIRCLE, SQUARE, STRAIGHT, Volume

_TOUCHING = 1e-6


class Sweep(NamedTuple):
    volume: Volume  # limited
    profile: Profile
    path: Path
    grid: np.ndarray  # (3, rings, columns)
    plan: Plan
    layout: Layout
    surface: Surface


def prim_surface(volume: Volume, lod: Lod = "HIGH") -> Surface:
    """With the UVs of default mapping, before repeats, offset and rotation."""
    return sweep(volume, lod).surface


@lru_cache(maxsize=1)  # the normals are asked for just after the surface
def sweep(volume: Volume, lod: Lod) -> Sweep:
    volume = volume.limited()
    if isinstance(lod, Flexible) and volume.path_curve == STRAIGHT:  # as it will be in-world
        volume = volume._replace(path_curve=FLEXIBLE)
    detail = detail_of(volume, lod)
    profile, path, roles = profile_of(volume, detail), path_of(volume, detail), face_roles(volume)
    grid = (path.frames.reshape(-1, 3) @ profile.points).reshape(3, len(path.t), -1)
    ends = [_cap(volume, profile, path, grid, ring) for ring in (0, -1)] if "END_CAP" in roles else []
    plan = Plan(
        grid.shape[1],
        grid.shape[2],
        profile.strips,
        roles,
        tuple(cap for cap, _, _ in ends),
        _poles(grid),
        _folded(grid, profile).tobytes(),
    )
    layout = layout_of(plan)
    points = np.concatenate([grid.reshape(3, -1), *(own for _, own, _ in ends)], axis=1, dtype=np.float32)
    table = np.concatenate([profile.strip_us, path.t, *(uvs for _, _, uvs in ends)], dtype=np.float32)
    positions, uvs = points.T.take(layout.points, axis=0), table.take(layout.uv_places)
    return Sweep(
        volume, profile, path, grid, plan, layout, replace(layout.surface, positions=positions, uvs=uvs)
    )


def _poles(grid: np.ndarray) -> tuple[int, ...]:
    suspects = np.flatnonzero(np.abs(grid[:, 1] - grid[:, 0]).max(axis=0) < _TOUCHING).tolist()
    return tuple(column for column in suspects if np.ptp(grid[:, :, column], axis=1).max() < _TOUCHING)


def _folded(grid: np.ndarray, profile: Profile) -> np.ndarray:
    """(rings - 1, strips): whether the two triangles of a cell face more than a right angle apart."""
    left, right = grid.take(profile.strip_ends[0], axis=2), grid.take(profile.strip_ends[1], axis=2)
    first = left[:, :-1]
    along, diagonal, up = (
        (corner - first).transpose(1, 2, 0) for corner in (right[:, :-1], right[:, 1:], left[:, 1:])
    )
    length = dot(diagonal, diagonal)
    # (along x diagonal) . (diagonal x up), with a margin for Blender's 32-bit arithmetic
    return dot(along, diagonal) * dot(diagonal, up) - dot(along, up) * length < 1e-6 * length * length


def _cap(
    volume: Volume, profile: Profile, path: Path, grid: np.ndarray, ring: int
) -> tuple[Cap, np.ndarray, np.ndarray]:
    """The cap on the first or last ring, its own points (3, n), and all its points' u and v in turn."""
    flat, own = profile.points[:2], np.empty((3, 0))
    outline = profile.outlines[0]
    scale = np.array([path.scales[0][ring], path.scales[1][ring]])
    if abs(scale).min() < _TOUCHING:
        cap = _squashed_cap(profile, (scale @ flat).tolist())
    elif profile.hollow_cap:
        cap = Cap(profile.hollow_cap, 0, ())
    elif is_profile_open(volume):
        cap = Cap(caps.fan(outline[:-1], outline[-1], is_closed=False), 0, ())
    elif _is_whole_box(volume):
        quads, interior = caps.grid(outline, flat.shape[1])
        inside = np.array([(x, y, 1) for x, y in interior]).reshape(-1, 3).T
        cap, own, flat = (
            Cap(quads, len(interior), ()),
            path.frames[:, ring] @ inside,
            np.hstack([flat, inside[:2]]),
        )
    else:
        is_closed = volume.profile == HALF_CIRCLE or volume.profile_end - volume.profile_begin == 1
        cap = Cap(caps.fan(outline, flat.shape[1], is_closed), 1, ())
        # The two middles disagree on a twisted cap, which bends the texture as it does in-world.
        own, flat = _middle(grid[:, ring]), np.hstack([flat, _middle(flat)])
    return cap, own, (0.5 + flat.T * (1, 1 if ring else -1)).reshape(-1)


def _squashed_cap(profile: Profile, along: list[float]) -> Cap:
    """For a ring that is tapered to a line or a point."""
    if max(along) - min(along) < _TOUCHING:
        return Cap((), 0, (0,) * len(along))
    welds = list(range(len(along)))
    faces = tuple(face for outline in profile.outlines for face in caps.zip_up(outline, along, welds))
    return Cap(faces, 0, tuple(welds))


def _is_whole_box(volume: Volume) -> bool:
    ranges = volume.profile_begin, volume.profile_end, volume.path_begin, volume.path_end
    return (volume.profile_curve, volume.path_curve) == (SQUARE, STRAIGHT) and ranges == (0, 1, 0, 1)


def _middle(points: np.ndarray) -> np.ndarray:
    return (points.min(axis=1, keepdims=True) + points.max(axis=1, keepdims=True)) / 2
