"""Changing a face's repeats, offset and rotation so that its picture stays where it is shown."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..surface import Surface
from .detail import Lod
from .face_fit import fit_faces
from .face_settings import FaceSettings, maps_of
from .normals import prim_normals
from .placement import placed, planar_uvs
from .sweep import prim_surface
from .uv_matrices import with_maps_following
from .volume import Volume

Faces = tuple[FaceSettings, ...]
_NOISE = 1e-4  # of a picture's width
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


class Corners(NamedTuple):
    """The L face corners of a unit-size shape."""

    positions: np.ndarray  # (L, 3)
    normals: np.ndarray  # (L, 3)
    uvs: np.ndarray  # (L, 2) under default mapping
    numbers: np.ndarray  # (L,) the face of each

    @classmethod
    def of(cls, volume: Volume, lod: Lod = "HIGH") -> "Corners":
        surface = prim_surface(volume, lod)
        assert surface.uvs is not None
        positions = surface.positions[surface.corners]
        return cls(positions, prim_normals(volume, lod), surface.uvs, surface.corner_numbers())

    def shown(self, faces: Faces, size: Sequence[float]) -> np.ndarray:
        """(L, 2) the UVs that these faces give the shape at `size`."""
        return placed(self.uvs, planar_uvs(self.positions, self.normals, size), self.numbers, faces)


class Refit(NamedTuple):
    faces: Faces
    error: float = 0.0  # how far the worst face's corners are on average from their UVs, in picture widths


def refitted(corners: Corners, faces: Faces, size: Sequence[float], target: np.ndarray) -> Refit:
    """The faces that come nearest to the UVs `target` (L, 2) at `size`. Those that fit already stay."""
    planar = planar_uvs(corners.positions, corners.normals, size)
    result, worst = list(faces), 0.0
    for number, face in enumerate(faces):
        if (own := corners.numbers == number).any():
            start = planar if face.mapping == "PLANAR" else corners.uvs
            fitted, error = _refitted(face, start[own].astype(float), target[own].astype(float))
            result[number] = with_maps_following(face, fitted)
            if face.animation and fitted != face:  # which sets some of the placement itself
                error = max(error, _animation_error(face, fitted))
            worst = max(worst, error if face.texture or maps_of(face) else 0)
    return Refit(tuple(result), worst)


def resized(volume: Volume, faces: Faces, mapped: Sequence[float], size: Sequence[float]) -> Refit:
    """The faces with which a prim of `size` looks like one of the size `mapped`, stretched."""
    corners = Corners.of(volume)
    return refitted(corners, faces, size, corners.shown(faces, mapped))


def corner_order(built: Surface, now: Surface) -> np.ndarray | None:
    """(L,) the corner of `now` for each of `built`, if they have the same faces, facing either way."""
    if len(built.corners) != len(now.corners) or not np.array_equal(built.face_starts, now.face_starts):
        return None
    polygons = np.repeat(np.arange(len(built.face_starts)), built.face_sizes)
    order = np.empty(len(polygons), int)
    order[np.lexsort((built.corners, polygons))] = np.lexsort((now.corners, polygons))
    return order if np.array_equal(now.corners[order], built.corners) else None


def remapped(face: FaceSettings, mapping: np.ndarray) -> tuple[FaceSettings, float]:
    """The face whose UVs are this one's after the transform `mapping` (2, 3), and the error of that."""
    return _refitted(face, _SQUARE, _placed(face, _SQUARE) @ mapping[:, :2].T + mapping[:, 2])


def flipped_across(face: FaceSettings) -> FaceSettings:
    """For a mapping whose u now runs the other way."""
    flipped = face._replace(repeats=(-face.repeats[0], face.repeats[1]), rotation=0 - face.rotation)
    return with_maps_following(face, flipped)


def _animation_error(old: FaceSettings, new: FaceSettings) -> float:
    """An animation that sets the repeats undoes any flip or stretch that was made with them."""
    assert old.animation
    kind, columns, rows = old.animation.kind, old.animation.columns, old.animation.rows
    sets_repeats = kind == "SCALE" or (kind == "FRAMES" and columns and rows)
    return math.dist(old.repeats, new.repeats) if sets_repeats else 0.0


def _placed(face: FaceSettings, start: np.ndarray) -> np.ndarray:
    return placed(start, start, np.zeros(len(start), int), [face]).astype(float)


def _refitted(face: FaceSettings, start: np.ndarray, target: np.ndarray) -> tuple[FaceSettings, float]:
    error = float(np.abs(_placed(face, start) - target).max())
    if error < _NOISE or not np.isfinite([error, face.rotation, *face.repeats]).all():
        return face, 0.0
    best, least = face, math.inf
    for angle in _angles(face.rotation, start, target):
        turned = _placed(FaceSettings(rotation=angle), start) - 0.5
        repeats, offset, misses = zip(*map(_line, turned.T, target.T - 0.5, face.repeats), strict=True)
        if (miss := float(np.mean(misses))) < least - _NOISE / 10:
            best = face._replace(repeats=repeats, offset=offset, rotation=angle)
            least, error = miss, float(np.max(misses, axis=0).mean())
        if least < _NOISE / 10:
            break
    return best, error


def _angles(own: float, start: np.ndarray, target: np.ndarray) -> Iterator[float]:
    """Mirroring and resizing mostly leave the user's own numbers, up to a sign, so those come first."""
    yield from dict.fromkeys((own, 0 - own, own + math.pi / 2, math.pi / 2 - own))
    yield float(fit_faces(start, target, np.zeros(len(start), int), np.ones(len(start)), 1).rotations[0])


def _line(x: np.ndarray, y: np.ndarray, repeat: float) -> tuple[float, float, np.ndarray]:
    """The slope and offset that take `x` to `y`, and each miss. A few stray corners do not pull it aside."""
    centred = x - x.mean()
    slopes = np.array([repeat, -repeat, centred @ y / (centred @ centred + 1e-14)])
    rests = y - slopes[:, None] * x
    offsets = np.median(rests, axis=1)
    misses = np.abs(rests - offsets[:, None])
    best = np.argmin(misses.mean(axis=1) + np.arange(3) * _NOISE / 100)
    offset = round(float(offsets[best]), 6)
    whole = round(offset) if abs(offset) > 1 else 0  # a picture tiles, and offsets end at 1
    return float(slopes[best]), offset - whole + 0.0, misses[best]
