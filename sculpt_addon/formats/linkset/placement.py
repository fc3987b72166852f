"""Checking the places that files give, and arranging builds that have none."""

import math
from collections.abc import Sequence

import numpy as np

from ...geometry.rotations import from_quaternions
from .model import ORIGIN, UNTURNED, Linkset, Part, Rotation, Summary, Vector

_FARTHEST = 1e9
_SMALLEST = 1e-4  # a scale of zero cannot be undone
_GAP = 0.5


def sound(values: Sequence[float], default: Vector, name: str, summary: Summary) -> Vector:
    """`values`, unless a physics fault left something in them that is not a number."""
    if len(values) != len(default):
        raise ValueError(f"{len(values)} numbers stand where {len(default)} belong")
    if sum(map(abs, values)) < _FARTHEST:
        return tuple(values)
    summary.add("Places, turns or sizes that were not numbers, reset", name)
    return default


def sound_size(values: Sequence[float], name: str, summary: Summary) -> Vector:
    size = sound(values, (0.5, 0.5, 0.5), name, summary)
    return size if min(size) >= _SMALLEST else tuple(max(abs(side), _SMALLEST) for side in size)


def sound_rotation(values: Sequence[float], name: str, summary: Summary) -> Rotation:
    x, y, z, w = sound(values, UNTURNED, name, summary)
    length = math.hypot(x, y, z, w)
    return (x / length, y / length, z / length, w / length) if length > 1e-6 else UNTURNED


def linked(parts: Sequence[Part]) -> Linkset:
    """From parts whose first, the root, holds the place of the whole."""
    root = parts[0]
    return Linkset(
        (root._replace(position=ORIGIN, rotation=UNTURNED), *parts[1:]), root.position, root.rotation
    )


def moved(linksets: Sequence[Linkset], by: Sequence[float]) -> list[Linkset]:
    return [
        linkset._replace(position=tuple(at + step for at, step in zip(linkset.position, by, strict=True)))
        for linkset in linksets
    ]


def about_first(linksets: Sequence[Linkset]) -> list[Linkset]:
    """With the first root at the origin."""
    return moved(linksets, [-at for at in linksets[0].position]) if linksets else []


def side_by_side(items: Sequence[Sequence[Linkset]]) -> list[Linkset]:
    """Standing on the ground in rows that run east, the tallest at the back. A lone item is at the origin."""
    if len(items) < 2:
        return about_first(items[0]) if items else []
    boxes = [bounds(item) for item in items]
    row_length = math.sqrt(2 * sum(np.prod((high - low)[:2] + _GAP) for low, high in boxes))
    placed: list[Linkset] = []
    x = y = next_y = 0.0
    for item, (low, high) in sorted(
        zip(items, boxes, strict=True), key=lambda pair: round(np.ptp(pair[1], axis=0)[2], 1)
    ):
        width, depth, _ = (high - low).tolist()
        if x > row_length:
            x, y = 0.0, next_y
        placed += moved(item, ((x, y, 0) - low).tolist())
        x, next_y = x + width + _GAP, max(next_y, y + depth + _GAP)
    return placed


def bounds(linksets: Sequence[Linkset]) -> tuple[np.ndarray, np.ndarray]:
    """The low and high corners of a box round the parts."""
    corners = []
    for linkset in linksets:
        turn = from_quaternions([linkset.rotation])[0]
        centres = np.array([part.position for part in linkset.parts]) @ turn.T + linkset.position
        axes = np.abs(turn @ from_quaternions([part.rotation for part in linkset.parts]))
        reach = np.einsum("nij,nj->ni", axes, np.array([_reach(part) for part in linkset.parts]))
        corners += [centres - reach, centres + reach]
    return np.concatenate(corners).min(axis=0), np.concatenate(corners).max(axis=0)


def _reach(part: Part) -> np.ndarray:
    """Half the size, and more where a shear or a twist takes the shape out of its box."""
    volume = part.volume
    if part.sculpt:
        return np.multiply(part.size, 0.5)
    side = 0.71 if volume.twist_begin or volume.twist_end else 0.5
    return np.multiply(part.size, (side + abs(volume.shear_x), side + abs(volume.shear_y), 0.5))
