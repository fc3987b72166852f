"""The frames that carry a profile: one for each ring of the prim."""

import math
from typing import NamedTuple

import numpy as np

from .detail import Detail, polygon_radius
from .volume import BENT, ZIGZAG, Volume

_SAME_RING = 5e-6  # a ring this near a cut is left out
_FLEXIBLE_RINGS = 9


class Path(NamedTuple):
    t: np.ndarray  # (R,) the path parameter, which is also v
    frames: np.ndarray  # (3, R, 3): coordinate c of the profile point (x, y) on ring r is [c, r] @ (x, y, 1)
    scales: tuple[np.ndarray, np.ndarray]  # (R,) each: how the profile's x and y are scaled


def path_of(volume: Volume, detail: Detail) -> Path:
    """For a limited volume. A flexible path is given unbent."""
    if volume.is_round:
        return _round(volume, detail)
    return _bent(volume) if volume.path_curve & 0xF0 == BENT else _straight(volume, detail)


def _straight(volume: Volume, detail: Detail) -> Path:
    count = max(int(_twist_rings(volume, detail)), detail.subdivisions) + 2
    if detail.is_flexible:  # the viewer's chain takes no notice of a slice or a shear
        count, volume = _FLEXIBLE_RINGS, volume._replace(path_begin=0, path_end=1, shear_x=0, shear_y=0)
    t = np.linspace(volume.path_begin, volume.path_end, count)
    scales = _shrink(1 - volume.scale_x, t), _shrink(1 - volume.scale_y, t)
    frames = _turned(scales, math.pi * (volume.twist_begin + (volume.twist_end - volume.twist_begin) * t))
    frames[:, :, 2] = volume.shear_x * t, volume.shear_y * t, t - 0.5
    return Path(t, frames, scales)


def _round(volume: Volume, detail: Detail) -> Path:
    is_zigzag = volume.path_curve & 0xF0 == ZIGZAG
    count = detail.segments if is_zigzag else _round_segments(volume, detail)
    begin, end = volume.path_begin, volume.path_end
    t = np.arange(math.floor((begin + _SAME_RING) * count), math.ceil((end - _SAME_RING) * count) + 1) / count
    t[0], t[-1] = begin, end
    scales = (
        _shrink(volume.taper_x, t, volume.scale_x * (1 - abs(volume.skew))),
        _shrink(volume.taper_y, t, volume.scale_y),
    )
    twist = math.tau * (volume.twist_end - volume.twist_begin) * t + math.tau * (volume.twist_begin - 0.5)
    frames = _turned(scales, twist)
    frames[1, :, 2] = _shrink(volume.radius_offset, t, polygon_radius(count) * (1 - volume.scale_y))
    _revolve(frames, math.tau * volume.revolutions * t)
    height = frames[2, :, 2]
    frames[0, :, 2] = volume.skew * (t - 0.5) + volume.shear_x * height
    frames[1, :, 2] += volume.shear_y * height
    if is_zigzag:
        frames[0, :, 2] = 0.5 - np.arange(len(t)) % 2
    return Path(t, frames, scales)


def _bent(volume: Volume) -> Path:
    """The viewer's test path: five rings that ignore the cut, and that the end twist bends about X."""
    t = np.linspace(0, 1, 5)
    scales = 1 + (volume.scale_x - 1) * t, 1 + (volume.scale_y - 1) * t
    angle = math.pi * volume.twist_end * t
    frames = _turned(scales, np.zeros(len(t)))
    frames[2, :, 2] = t / 2
    _revolve(frames, angle)
    frames[2, :, 2] -= (1 - t) / 2
    return Path(t, frames, scales)


def _turned(scales: tuple[np.ndarray, np.ndarray], angle: np.ndarray) -> np.ndarray:
    """Frames that scale the profile, then turn it about Z."""
    cos, sin = np.cos(angle), np.sin(angle)
    frames = np.zeros((3, len(angle), 3))
    frames[0, :, 0], frames[0, :, 1] = scales[0] * cos, -scales[1] * sin
    frames[1, :, 0], frames[1, :, 1] = scales[0] * sin, scales[1] * cos
    return frames


def _revolve(frames: np.ndarray, angle: np.ndarray) -> None:
    """Turn each frame about X, in place."""
    turned = (frames[1] + 1j * frames[2]) * np.exp(1j * angle)[:, None]
    frames[1], frames[2] = turned.real, turned.imag


def _shrink(taper: float, t: np.ndarray, size: float = 1) -> np.ndarray:
    """A positive taper narrows the end, a negative one the beginning."""
    return size * min(1, 1 + taper) - size * taper * t


def _twist_rings(volume: Volume, detail: Detail) -> np.float32:
    """In 32-bit floats, as the viewer counts: exact arithmetic sometimes gives one more."""
    single = np.float32
    begin, end = (
        single(round(100 * twist)) * single(0.01) for twist in (volume.twist_begin, volume.twist_end)
    )
    return abs(end - begin) * single(3.5) * single(detail.segments / 6 - 0.5)


def _round_segments(volume: Volume, detail: Detail) -> int:
    single = np.float32
    revolutions = single(round((volume.revolutions - 1) / 0.015)) * single(0.015) + single(1)
    return int(single(int(single(detail.segments) + _twist_rings(volume, detail))) * revolutions)
