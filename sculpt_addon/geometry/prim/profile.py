"""The flat polygon that is swept: its points, and the strips and caps that they make."""

import cmath
import math
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from . import caps
from .detail import Detail, polygon_radius
from .roles import is_profile_open, outer_sides
from .volume import CIRCLE, HALF_CIRCLE, HOLES, SQUARE, Volume


class Strip(NamedTuple):
    """What the line between two profile points sweeps out."""

    left: int
    right: int
    role: str
    is_creased: bool  # along the left point's column


class Profile(NamedTuple):
    points: np.ndarray  # (3, P): x, y and 1
    strips: tuple[Strip, ...]
    strip_ends: np.ndarray  # (2, S) each strip's left and right again
    strip_us: np.ndarray  # (2S,) the u of each strip's left and right
    outlines: tuple[tuple[int, ...], ...]  # of a cap, with the cap on their left
    hollow_cap: tuple[tuple[int, ...], ...]  # its triangles; empty with no hollow


class _Polygon(NamedTuple):
    """The samples from the cut's beginning to its end."""

    t: list[float]
    points: list[complex]


def profile_of(volume: Volume, detail: Detail) -> Profile:
    """For a limited volume."""
    return _profile(Volume(*volume[:4]), detail)


@lru_cache(maxsize=256)
def _profile(volume: Volume, detail: Detail) -> Profile:
    outer = _outer_polygon(volume, detail)
    is_open = is_profile_open(volume)
    is_loop = volume.profile != HALF_CIRCLE and volume.profile_end - volume.profile_begin == 1
    points: list[complex] = []
    outside = _number(points, outer, is_loop)
    strips, us = _outer_strips(volume, outer, outside)
    hollow_cap: tuple[tuple[int, ...], ...] = ()
    if volume.hollow > 0:
        inner = _inner_polygon(volume, detail)
        inside = _number(points, inner, is_loop)
        columns = [(point, _hollow_scale(volume) * t) for point, t in zip(inside, inner.t, strict=True)][::-1]
        is_faceted = _is_faceted(volume, detail)
        if is_faceted and not is_open and not is_loop:
            columns.append(columns[0])  # the viewer bridges a hairline cut
        for step, ((left, left_u), (right, right_u)) in enumerate(pairwise(columns)):
            strips.append(Strip(left, right, "HOLLOW", is_faceted or (step == 0 and not is_loop)))
            us += left_u, right_u
        hollow_cap = caps.between(outer.t, outer.points, inner.t, inner.points, outside, inside)
    elif is_open or volume.profile == HALF_CIRCLE:
        inside = _number(points, _Polygon([0], [0j]), False)
    else:
        inside = []
    if is_open:
        strips.append(Strip(inside[0], outside[0], "PROFILE_BEGIN", True))
        strips.append(Strip(outside[-1], inside[-1], "PROFILE_END", True))
        us += 0, 1, 0, 1
    loops = [outside[:-1], inside[:0:-1]] if is_loop else [outside + inside[::-1]]
    flat = np.array(points)
    homogeneous = np.array([flat.real, flat.imag, np.ones(len(flat))])
    outlines = tuple(tuple(loop) for loop in loops if loop)
    ends = np.array([[strip.left for strip in strips], [strip.right for strip in strips]])
    return Profile(homogeneous, tuple(strips), ends, np.array(us), outlines, hollow_cap)


def _number(points: list[complex], polygon: _Polygon, is_loop: bool) -> list[int]:
    """Add the polygon's points, and give the index of each sample. A loop ends where it began."""
    first = len(points)
    points += polygon.points[:-1] if is_loop else polygon.points
    return [*range(first, len(points)), *([first] if is_loop else [])]


def _outer_strips(volume: Volume, outer: _Polygon, columns: list[int]) -> tuple[list[Strip], list[float]]:
    count = {CIRCLE: 1, HALF_CIRCLE: 1, SQUARE: 4}.get(volume.profile, 3)
    sides = outer_sides(volume)
    previous = 0 if count == 1 and columns[0] == columns[-1] else None
    strips = []
    us: list[float] = []
    for (left, right), (begin, end) in zip(pairwise(columns), pairwise(outer.t), strict=True):
        # A scrap of a side too small to be a face joins its neighbour, where the viewer leaves a slit.
        side = min(max(int((begin + end) / 2 * count), sides[0]), sides[-1])
        strips.append(Strip(left, right, f"OUTER_{side}", side != previous))
        us += begin * count - side, end * count - side
        previous = side
    return strips, us


def _outer_polygon(volume: Volume, detail: Detail) -> _Polygon:
    if volume.profile not in (CIRCLE, HALF_CIRCLE):
        return _polygon(volume, 4 if volume.profile == SQUARE else 3, 1, detail.subdivisions)
    segments = detail.segments
    if volume.hollow > 0 and volume.hole == HOLES["SQUARE"]:
        segments = 4 * math.ceil(segments / 4)  # so that the corners line up
    return _polygon(volume, segments // 2 if volume.profile == HALF_CIRCLE else segments, 1, 0)


def _inner_polygon(volume: Volume, detail: Detail) -> _Polygon:
    kind, halves = _hollow_kind(volume), 2 if volume.profile == HALF_CIRCLE else 1
    sides = {"CIRCLE": detail.segments // halves, "SQUARE": 4 // halves, "TRIANGLE": 3}[kind]
    return _polygon(volume, sides, _hollow_scale(volume), 0 if kind == "CIRCLE" else detail.subdivisions)


def _hollow_kind(volume: Volume) -> str:
    if volume.hole == HOLES["DEFAULT"]:
        return {CIRCLE: "CIRCLE", HALF_CIRCLE: "CIRCLE", SQUARE: "SQUARE"}.get(volume.profile, "TRIANGLE")
    return next(name for name, code in HOLES.items() if code == volume.hole)


def _hollow_scale(volume: Volume) -> float:
    return volume.hollow / 2 if SQUARE < volume.profile < HALF_CIRCLE else volume.hollow


def _is_faceted(volume: Volume, detail: Detail) -> bool:
    """The viewer shades even the round hollow of a cylinder or torus flat."""
    return _hollow_kind(volume) != "CIRCLE" or (volume.profile == CIRCLE and detail.is_viewers)


def _polygon(volume: Volume, sides: int, scale: float, subdivisions: int) -> _Polygon:
    start, span = {SQUARE: (-0.375, 1.0), HALF_CIRCLE: (0.5, 0.5)}.get(volume.profile, (0.0, 1.0))
    radius = scale * polygon_radius(sides / span)
    corners = [cmath.rect(radius, math.tau * (start + span * j / sides)) for j in range(sides + 2)]
    begin, end = volume.profile_begin * sides, volume.profile_end * sides
    stops = [begin, *range(math.floor(begin + 1e-4) + 1, math.ceil(end - 1e-4)), end]
    parts = subdivisions + 1
    stops = [a + (b - a) * part / parts for a, b in pairwise(stops) for part in range(parts)] + [end]
    points = [corners[int(at)] + (corners[int(at) + 1] - corners[int(at)]) * (at % 1) for at in stops]
    return _Polygon([at / sides for at in stops], points)
