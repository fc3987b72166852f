"""Which linksets a choice of objects stands for."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from bpy.types import Context

from ...core.text import natural_order
from ..kinds import has, is_part
from ..types import Object


def with_parts(objects: Iterable[Any], context: Context) -> list[Any]:
    """`objects`, and everything in the scene below those that are Empties.

    A prim brings the hidden prims below it, since nobody can select those.
    """
    children: dict[Any, list[Any]] = defaultdict(list)
    for obj in context.scene.objects:
        children[obj.parent].append(obj)
    found = dict.fromkeys(objects)
    waiting = [obj for obj in found if obj.type == "EMPTY"]
    while waiting:
        below = children.pop(waiting.pop(), [])
        found |= dict.fromkeys(below)
        waiting += below
    waiting = [obj for obj in found if obj in children and is_part(obj)]
    while waiting:
        below = [obj for obj in children.pop(waiting.pop(), []) if is_part(obj) and not obj.visible_get()]
        found |= dict.fromkeys(below)
        waiting += below
    return list(found)


def grouped(parts: Iterable[Any]) -> dict[Any, list[Any]]:
    """The parts in link order, by the object at the head of their linkset."""
    groups = defaultdict(list)
    for part in parts:
        groups[head_of(part)].append(part)
    for head, members in groups.items():
        members.sort(
            key=lambda part: (
                part != head,
                has(part, "linkset", "link_number") or float("inf"),
                natural_order(part.name),
            )
        )
    return dict(sorted(groups.items(), key=lambda group: natural_order(group[0].name)))


def head_of(part: Object) -> Any:
    """The nearest Empty above, or else the topmost prim, which may be the part itself."""
    while part.type != "EMPTY" and part.parent and (part.parent.type == "EMPTY" or is_part(part.parent)):
        part = part.parent
    return part
