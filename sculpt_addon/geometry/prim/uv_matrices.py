"""Placements as (3, 3) matrices on (u, v, 1), for the pictures that lie apart from a face's texture.

A texture is turned and then repeated, about its middle. A PBR picture is repeated and then turned, about its
top left corner.
"""

import math
from typing import Any

import numpy as np

from .face_settings import BLANK_FACE, FaceSettings, TextureMap, maps_of, placing_of, with_values

_FLIP_V = np.array([(1, 0, 0), (0, -1, 1), (0, 0, 1)], float)
_DIGITS = 6


def affine(linear: Any, shift: Any = (0, 0)) -> np.ndarray:
    matrix = np.eye(3)
    matrix[:2, :2], matrix[:2, 2] = linear, shift
    return matrix


def turn(angle: float) -> np.ndarray:
    """(2, 2), anticlockwise."""
    return np.array([(math.cos(angle), -math.sin(angle)), (math.sin(angle), math.cos(angle))])


def turn_and_scale(linear: np.ndarray) -> tuple[float, np.ndarray]:
    """The angle, within a right angle of 0, and the scale before it that come nearest to `linear` (2, 2)."""
    (a, b), (c, d) = linear.tolist()
    angle = math.atan2(2 * (a * c - b * d), a * a - c * c + d * d - b * b) / 2
    return angle, np.diag(turn(-angle) @ linear)


def texture_matrix(repeats: Any, offset: Any, rotation: float) -> np.ndarray:
    linear = np.diag(repeats) @ turn(-rotation if math.isfinite(rotation) else 0)
    return affine(linear, 0.5 + np.array(offset) - linear.sum(axis=1) / 2)


def face_matrix(face: FaceSettings) -> np.ndarray:
    """What is baked into the UVs."""
    return texture_matrix(*face.placement[1:])


def map_matrix(name: str, each: TextureMap) -> np.ndarray:
    """Of the map with this flat name."""
    if not name.startswith("pbr"):
        return texture_matrix(**placing_of(each))
    return _FLIP_V @ affine(turn(-each.rotation) * each.repeats, each.offset) @ _FLIP_V


def nearest_placing(name: str, matrix: np.ndarray) -> dict[str, Any]:
    """The reverse of `map_matrix`. Pictures tile, so an offset is taken to within one repeat."""
    if name.startswith("pbr"):
        matrix = _FLIP_V @ matrix @ _FLIP_V
        angle, repeats = turn_and_scale(matrix[:2, :2])
        angle, offset = -angle, matrix[:2, 2]
    else:
        angle, repeats = turn_and_scale(matrix[:2, :2].T)
        offset = matrix[:2, 2] + matrix[:2, :2].sum(axis=1) / 2 - 0.5
    offset = np.where(np.abs(offset) > 1, offset - np.rint(offset), offset)
    pairs = (tuple((np.round(pair, _DIGITS) + 0.0).tolist()) for pair in (repeats, offset))
    return dict(zip(("repeats", "offset"), pairs, strict=True)) | {"rotation": round(angle, _DIGITS) + 0.0}


def with_maps_following(old: FaceSettings, new: FaceSettings) -> FaceSettings:
    """`new` is `old` placed anew, for UVs that have changed under it. Its maps then stay where they were."""
    if not (maps := maps_of(old)) or placing_of(old) == placing_of(new):
        return new
    change = np.linalg.pinv(face_matrix(old)) @ face_matrix(new)
    for name, each in maps.items():
        is_in_step = not name.startswith("pbr") and placing_of(each) == placing_of(old)
        placing = placing_of(new) if is_in_step else nearest_placing(name, map_matrix(name, each) @ change)
        new = with_values(new, {name: each._replace(**placing)} if each.is_set else {})
    return new


def for_baked_uvs(face: FaceSettings) -> FaceSettings:
    """The face that looks the same on a mesh whose own UVs already have its placement."""
    return with_maps_following(face, face._replace(mapping="DEFAULT", **placing_of(BLANK_FACE)))
