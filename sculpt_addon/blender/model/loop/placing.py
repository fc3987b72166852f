"""Putting a piece in its place. What the user moved or turned by hand is added to that."""

from collections.abc import Sequence
from typing import Any

from mathutils import Euler, Quaternion, Vector

from ..types import Object

_ROUNDING = 1e-5


def put(piece: Object, location: Sequence[float], angles: Sequence[float]) -> None:
    step, turn = _by_hand(piece) or (None, None)
    piece.prim_loop_piece.place = (*location, *angles)
    piece.location = location if step is None else Vector(location) + step
    piece.rotation_euler = angles if turn is None else (Euler(angles).to_quaternion() @ turn).to_euler()


def is_moved(piece: Object) -> bool:
    return _by_hand(piece) is not None


def put_back(piece: Object) -> None:
    if is_moved(piece):
        place = piece.prim_loop_piece.place
        piece.location, piece.rotation_euler = place[:3], place[3:]


def _by_hand(piece: Any) -> tuple[Vector, Quaternion] | None:
    """A step in the loop's space, and a turn in the piece's own."""
    mark = piece.prim_loop_piece
    place = mark.place[:]
    if place == piece.location[:] + piece.rotation_euler[:] or not mark.is_property_set("place"):
        return None
    step = piece.location - Vector(place[:3])
    turn = Euler(place[3:]).to_quaternion().rotation_difference(piece.rotation_euler.to_quaternion())
    return (step, turn) if max(step.length, Vector(turn[1:]).length) > _ROUNDING else None
