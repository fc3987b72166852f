"""Which linksets a choice of objects stands for."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import bpy

from ..sculpt.properties import settings_of
from ..text import natural_order


def is_piece(obj: Any) -> bool:
    """Whether the object can go in-world: a prim, a sculpt or an imported mesh."""
    if settings_of(obj):
        return True
    return obj.type == "MESH" and (obj.data.prim.is_prim or obj.linkset.is_upload)


def is_build(obj: Any) -> bool:
    """Whether the object is a piece, or an Empty that may hold pieces."""
    return obj is not None and (obj.type == "EMPTY" or is_piece(obj))


def with_pieces(objects: Iterable[bpy.types.Object], scene: Any) -> list[Any]:
    """`objects`, and everything in the scene below those that are Empties."""
    children = defaultdict(list)
    for obj in scene.objects:
        children[obj.parent].append(obj)
    found = dict.fromkeys(objects)
    waiting = [obj for obj in found if obj.type == "EMPTY"]
    while waiting:
        below = children.pop(waiting.pop(), [])
        found |= dict.fromkeys(below)
        waiting += below
    return list(found)


def grouped(pieces: Iterable[Any]) -> dict[Any, list[Any]]:
    """The pieces in link order, by the object at the head of their linkset."""
    groups = defaultdict(list)
    for piece in pieces:
        groups[head_of(piece)].append(piece)
    for head, members in groups.items():
        members.sort(
            key=lambda piece: (
                piece != head,
                piece.linkset.link_number or float("inf"),
                natural_order(piece.name),
            )
        )
    return dict(sorted(groups.items(), key=lambda group: natural_order(group[0].name)))


def head_of(piece: Any) -> Any:
    """The nearest Empty above, or else the topmost prim, which may be the piece itself."""
    while piece.type != "EMPTY" and piece.parent and (piece.parent.type == "EMPTY" or is_piece(piece.parent)):
        piece = piece.parent
    return piece
