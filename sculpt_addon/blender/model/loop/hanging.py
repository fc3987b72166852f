"""A loop's pieces as the panels of a skirt: how long they are, and whether they sway from the waist."""

import math
from typing import Any

import numpy as np
from mathutils import Euler, Matrix

from ....errors import ShapeError
from ....formats.linkset.model import Flexi
from ....geometry.prim.face_settings import FaceSettings, textures_of
from ....geometry.prim.uv_matrices import with_maps_following
from ...core.scene import is_local
from .. import stored
from ..faces.store import faces_of
from ..kinds import is_prim
from ..live import obstacle
from ..prim import set_volume
from ..sections import write_section
from ..types import Loop, Pattern
from ..volumes import volume_of
from .arrangement import patterns_in_turn, turn_of
from .patterns import sections_of


def length_of(settings: Loop) -> float:
    """Of the first kind of piece, along the side that is nearest to upright."""
    return next((abs(each.size[_up(settings, each)[0]]) for each in patterns_in_turn(settings)), 0.0)


def set_length(settings: Loop, length: float) -> None:
    """Other kinds of piece keep their proportion to the first."""
    if not (old := length_of(settings)):
        return
    for pattern in patterns_in_turn(settings):
        axis = _up(settings, pattern)[0]
        pattern.size[axis] *= length / old
        if pattern.source and is_local(pattern.source):
            pattern.source.scale[axis] *= length / old
        else:
            pattern.property_unset("source")


def can_sway(settings: Loop) -> bool:
    """Only a prim with a straight path can be flexible."""
    kinds = patterns_in_turn(settings)
    return bool(kinds) and all(is_prim(each.mesh) and not volume_of(each.mesh).is_round for each in kinds)


def is_flexible(settings: Loop) -> bool:
    return any(sections_of(pattern)["flexi"] for pattern in patterns_in_turn(settings))


def set_flexible(settings: Loop, is_on: bool) -> None:
    if is_on and not can_sway(settings):
        raise ShapeError("Only a box, cylinder or prism can be flexible. Use one as the piece")
    for pattern in patterns_in_turn(settings):
        record = (sections_of(pattern)["flexi"] or Flexi()) if is_on else None
        stored.write(pattern, "flexi", record)
        if pattern.source and is_local(pattern.source):
            write_section(pattern.source, "flexi", record)
    if is_on:
        hang_from_waist(settings)


def hang_from_waist(settings: Any) -> None:
    """A flexible prim is anchored at its -Z end, so panels that stand upright are turned over.

    Their pictures and tapers are turned back. One long panel curves by itself, where tiers would come apart.
    """
    settings.tiers = 1
    kinds = patterns_in_turn(settings)
    if not all(_up(settings, pattern) == (2, True) for pattern in kinds):
        return
    turn = Matrix.Rotation(math.pi, 3, "X") @ Euler(settings.turn).to_matrix()
    settings.turn = turn.to_euler()
    for mesh in {pattern.mesh for pattern in kinds}:
        if is_prim(mesh) and not (stored.refusal(mesh) or obstacle(mesh, same_numbers=True)):
            faces = tuple(map(_turned_over, faces_of(mesh)))
            volume = volume_of(mesh)
            set_volume(mesh, volume._replace(scale_x=2 - volume.scale_x, scale_y=2 - volume.scale_y), faces)


def _turned_over(face: FaceSettings) -> FaceSettings:
    turned = face._replace(rotation=math.remainder(face.rotation + math.pi, math.tau))
    return with_maps_following(face, turned) if textures_of(face) else face


def _up(settings: Loop, pattern: Pattern) -> tuple[int, bool]:
    """The piece's own axis that is nearest to upright, and whether it points up."""
    heights = turn_of(settings, pattern, 0)[2]
    axis = int(np.abs(heights).argmax())
    return axis, bool(heights[axis] > 0)
