"""The part that is another's mirror image, for an export and for Mirror."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....formats.linkset.model import PLANT_CODES, Part
from ....formats.linkset.seats import reflected
from ....geometry.prim.mirror import FLIP_X, mirror_of, mirrored_faces
from ....geometry.prim.refit import Faces, Refit, flipped_across
from ....geometry.prim.roles import face_roles
from ....geometry.prim.volume import Volume

VISIBLE_ERROR = 0.02  # of a picture's width


class MirrorImage(NamedTuple):
    part: Part  # but for its size, which goes with its place
    reflection: np.ndarray  # (3, 3) that gives its points those of the original
    numbers: Sequence[int]  # the original's face for each of its faces
    error: float = 0.0  # of its textures' placement, as in a Refit


def prim_image(part: Part, axis: int, size: Sequence[float]) -> MirrorImage | None:
    """By a flip along `axis` if that will do. None if no prim has the mirrored shape."""
    if part.extras.pcode in PLANT_CODES:
        return None
    # Asked last, since that mirror turns the prim about X.
    is_circular = not mirror_of(part.volume, axis, False) and math.isclose(size[1], size[2], rel_tol=1e-5)
    if not (mirror := mirror_of(part.volume, axis, is_circular)):
        return None
    is_planar = any(face.mapping == "PLANAR" for face in part.faces)
    faces, error = _faces(part.volume, axis, is_circular, part.faces, tuple(size) if is_planar else (1, 1, 1))
    had = part.sides or face_roles(part.volume)
    image = part._replace(volume=mirror.volume, faces=faces, sides=tuple(had[n] for n in mirror.numbers))
    return MirrorImage(_with_seat(image, mirror.reflection), mirror.reflection, mirror.numbers, error)


def flagged_image(part: Part) -> MirrorImage:
    """Of a sculpt or a mesh. The flag takes the UVs along with the points, but not planar mapping."""
    assert part.sculpt
    faces = tuple(flipped_across(face) if face.mapping == "PLANAR" else face for face in part.faces)
    image = part._replace(faces=faces, sculpt=part.sculpt.mirrored())
    return MirrorImage(_with_seat(image, FLIP_X), FLIP_X, range(len(faces)))


def _with_seat(image: Part, reflection: np.ndarray) -> Part:
    """Only an imported prim can have one."""
    return image._replace(extras=reflected(image.extras, reflection)) if image.origin else image


@lru_cache(maxsize=2048)
def _faces(volume: Volume, axis: int, is_circular: bool, faces: Faces, size: tuple[float, ...]) -> Refit:
    mirror = mirror_of(volume, axis, is_circular)
    assert mirror
    return mirrored_faces(volume, mirror, faces, size)
