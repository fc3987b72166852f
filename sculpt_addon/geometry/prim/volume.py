"""The stored description of a prim's shape, and the limits that the viewer draws it within."""

import math
from functools import lru_cache
from typing import NamedTuple

# The low four bits of `profile_curve`.
CIRCLE, SQUARE, ISOSCELES, TRIANGLE, RIGHT_TRIANGLE, HALF_CIRCLE = range(6)
# Its high four bits.
HOLES = {"DEFAULT": 0x00, "CIRCLE": 0x10, "SQUARE": 0x20, "TRIANGLE": 0x30}
# `path_curve`. The Build tab makes only the first two.
STRAIGHT, ROUND, ZIGZAG, BENT, FLEXIBLE = 16, 32, 48, 64, 128

SMALLEST_CUT = 0.02
_STEPS_PER_UNIT = dict.fromkeys(("profile_begin", "profile_end", "hollow", "path_begin", "path_end"), 50000)
_REVOLUTION_STEP = 0.015


class Volume(NamedTuple):
    """What files and the network hold, which may be past the limits. The default is a box."""

    profile_curve: int = SQUARE
    profile_begin: float = 0.0
    profile_end: float = 1.0
    hollow: float = 0.0
    path_curve: int = STRAIGHT
    path_begin: float = 0.0
    path_end: float = 1.0
    scale_x: float = 1.0  # 1 - taper on a straight path, the hole size on a round one
    scale_y: float = 1.0
    shear_x: float = 0.0
    shear_y: float = 0.0
    twist_begin: float = 0.0  # 1 is half a turn on a straight path, a whole turn on a round one
    twist_end: float = 0.0
    radius_offset: float = 0.0
    taper_x: float = 0.0  # drawn on round paths only
    taper_y: float = 0.0
    revolutions: float = 1.0
    skew: float = 0.0

    @property
    def profile(self) -> int:
        return self.profile_curve & 0x0F

    @property
    def hole(self) -> int:
        return self.profile_curve & 0xF0

    @property
    def is_round(self) -> bool:
        return self.path_curve & 0xF0 in (ROUND, ZIGZAG)

    def rounded(self) -> "Volume":
        """With every value on the nearest step that can be stored."""
        return Volume._make(map(_nearest_step, self._fields, self))

    def limited(self) -> "Volume":
        """What the viewer draws for these values. Unknown curves become a square and a straight path."""
        return _limited(self)


@lru_cache(maxsize=64)
def _limited(volume: Volume) -> Volume:
    profile_curve = volume.profile_curve if volume.hole in HOLES.values() else volume.profile
    if volume.profile > HALF_CIRCLE:
        profile_curve = SQUARE
    path_curve = volume.path_curve if STRAIGHT <= volume.path_curve <= FLEXIBLE | 0x0F else STRAIGHT
    tight = profile_curve - HOLES["SQUARE"] in (CIRCLE, HALF_CIRCLE, TRIANGLE)
    has_hole = path_curve == ROUND and profile_curve & 0x0F != HALF_CIRCLE
    scale_x = _clamp(volume.scale_x, 0.05, 1) if has_hole else _clamp(volume.scale_x, 0, 2)
    scale_y = _clamp(volume.scale_y, 0.05, 0.5) if has_hole else _clamp(volume.scale_y, 0, 2)
    taper_y, revolutions = _clamp(volume.taper_y, -1, 1), _clamp(volume.revolutions, 1, 4)
    return Volume(
        profile_curve,
        *_limited_cut(volume.profile_begin, volume.profile_end),
        _clamp(volume.hollow, 0, 0.7 if tight else 0.95),
        path_curve,
        *_limited_cut(volume.path_begin, volume.path_end),
        scale_x,
        scale_y,
        _clamp(volume.shear_x, -0.5, 0.5),
        _clamp(volume.shear_y, -0.5, 0.5),
        _clamp(volume.twist_begin, -1, 1),
        _clamp(volume.twist_end, -1, 1),
        _limited_radius_offset(volume.radius_offset, scale_y, taper_y) if has_hole else 0.0,
        _clamp(volume.taper_x, -1, 1),
        taper_y,
        revolutions,
        _limited_skew(volume.skew, scale_x, revolutions),
    )


def _limited_cut(begin: float, end: float) -> tuple[float, float]:
    end = _clamp(end, SMALLEST_CUT, 1)
    return _clamp(begin, 0, round(end - SMALLEST_CUT, 7)), end


def _limited_radius_offset(offset: float, hole_y: float, taper_y: float) -> float:
    relief = abs(taper_y) if offset * taper_y >= 0 else 0
    most = 1 - hole_y * (1 - relief) / (1 - hole_y)
    return _clamp(offset, -most, most) + 0.0


def _limited_skew(skew: float, hole_x: float, revolutions: float) -> float:
    least = 1 - 1 / (revolutions * hole_x + 1) if revolutions >= 1.001 else 0
    size = _clamp(abs(skew), least, 0.95)
    return -size if skew < 0 else size


def _clamp(value: float, low: float, high: float) -> float:
    """A value that is not a number becomes `low`. Seven decimals hide the noise of 32-bit floats."""
    return float(high if value > high else round(value, 7) if value > low else low)


def _nearest_step(field: str, value: float) -> float:
    """Halves go up, also when 32-bit floats left them a little short."""
    if field.endswith("curve"):
        return value
    if field == "revolutions":
        return round(1 + _REVOLUTION_STEP * math.floor((value - 1) / _REVOLUTION_STEP + 0.5001), 3)
    steps = _STEPS_PER_UNIT.get(field, 100)
    return math.floor((value + 1e-7) * steps + 0.5) / steps
