"""A Volume as the whole numbers that OpenSimulator stores."""

from collections.abc import Mapping
from typing import NamedTuple

from ...geometry.prim.volume import Volume


class _Packing(NamedTuple):
    """value = (zero + stored) / steps"""

    element: str
    steps: float
    zero: float = 0
    low: int = -128  # the least that can be stored
    span: int = 256


_PACKINGS = {
    "profile_curve": _Packing("ProfileCurve", 1, low=0),
    "path_begin": _Packing("PathBegin", 50000, low=0, span=65536),
    "path_curve": _Packing("PathCurve", 1, low=0),
    "path_end": _Packing("PathEnd", -50000, -50000, low=0, span=65536),
    "radius_offset": _Packing("PathRadiusOffset", 100),
    "revolutions": _Packing("PathRevolutions", 200 / 3, 200 / 3, low=0),
    "scale_x": _Packing("PathScaleX", -100, -200, low=0),
    "scale_y": _Packing("PathScaleY", -100, -200, low=0),
    "shear_x": _Packing("PathShearX", 100),
    "shear_y": _Packing("PathShearY", 100),
    "skew": _Packing("PathSkew", 100),
    "taper_x": _Packing("PathTaperX", 100),
    "taper_y": _Packing("PathTaperY", 100),
    "twist_end": _Packing("PathTwist", 100),
    "twist_begin": _Packing("PathTwistBegin", 100),
    "profile_begin": _Packing("ProfileBegin", 50000, low=0, span=65536),
    "profile_end": _Packing("ProfileEnd", -50000, -50000, low=0, span=65536),
    "hollow": _Packing("ProfileHollow", 50000, low=0, span=65536),
}
ELEMENTS = tuple(packing.element for packing in _PACKINGS.values())


def unpack_volume(stored: Mapping[str, int]) -> Volume:
    """By element name. A byte may be written signed or unsigned, and what is left out is as on a box."""
    values = {}
    for field, (element, steps, zero, low, span) in _PACKINGS.items():
        if element in stored:
            number = (stored[element] - low) % span + low
            values[field] = number if steps == 1 else round((zero + number) / steps, 5) + 0.0
    return Volume(**values)  # type: ignore[arg-type]


def pack_volume(volume: Volume) -> dict[str, int]:
    volume = volume.rounded()
    stored = {
        element: min(max(round(getattr(volume, field) * steps - zero), low), low + span - 1)
        for field, (element, steps, zero, low, span) in _PACKINGS.items()
    }
    for element in ("PathShearX", "PathShearY"):  # OpenSimulator reads these two as unsigned
        stored[element] %= 256
    return stored
