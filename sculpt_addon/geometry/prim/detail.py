"""Levels of detail."""

from typing import NamedTuple

from .volume import CIRCLE, HALF_CIRCLE, STRAIGHT, Volume


class Flexible(NamedTuple):
    """A level of detail with the rings at which a flexible prim bends."""

    lod: str | int


Lod = str | int | Flexible  # one of the viewer's levels, or any number of segments in a circle
SEGMENTS = {"HIGH": 24, "MEDIUM": 15, "LOW": 9, "LOWEST": 6}


class Detail(NamedTuple):
    segments: int  # in a whole circle
    subdivisions: int  # extra cuts in each flat side, and along a straight path
    is_viewers: bool
    is_flexible: bool = False


def detail_of(volume: Volume, lod: Lod) -> Detail:
    if isinstance(lod, Flexible):
        return detail_of(volume, lod.lod)._replace(is_flexible=True)
    segments = SEGMENTS[lod] if isinstance(lod, str) else lod
    is_viewers = isinstance(lod, str)
    is_tapered = volume.path_curve == STRAIGHT and (volume.scale_x, volume.scale_y) != (1, 1)
    # The viewer compares the whole curve byte, so any chosen hollow shape keeps the subdivisions.
    is_plain = is_tapered and CIRCLE < volume.profile_curve < HALF_CIRCLE
    if is_plain and (is_viewers or volume.twist_begin == volume.twist_end):
        return Detail(segments, 0, is_viewers)
    return Detail(segments, segments * 11 // 100, is_viewers)


def polygon_radius(sides: float) -> float:
    """The viewer enlarges a coarse polygon with this many sides in a whole turn."""
    return {4: 0.707107, 5: 0.53, 6: 0.525}.get(round(sides), 0.5)
