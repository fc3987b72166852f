"""Which linksets a choice of objects stands for."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from bpy.types import Context

from ...core.text import natural_order
from ..kinds import has, is_companion, is_part, is_terrain, is_water, loop_of
from ..types import Object


def with_parts(objects: Iterable[Any], context: Context) -> list[Any]:
    """What an export of `objects` takes. A click on a loop selects one piece, which stands for them all."""
    return with_children([loop_of(obj) or obj for obj in objects], context)


def with_children(objects: Iterable[Any], context: Context) -> list[Any]:
    """`objects`, and everything in the scene below those that are Empties.

    A prim brings the hidden prims below it, since nobody can select those.
    """
    children, found = _children(context), dict.fromkeys(objects)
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


def can_link(obj: Object) -> bool:
    """Whether it is a part, or a mesh that an archive makes one of. An upload's lower levels ride on it."""
    if is_part(obj):
        return True
    is_level = has(obj.parent, "mesh_upload", "is_high")
    return obj.type == "MESH" and not (is_terrain(obj) or is_water(obj) or is_level)


def linksets_of(objects: Iterable[Any], context: Context) -> dict[Any, list[Any]]:
    """As `grouped`, for the whole of each linkset that one of the objects heads, holds or belongs to."""
    objects = [obj for obj in objects if obj.type == "EMPTY" or can_link(obj)]
    empties = [obj for obj in objects if obj.type == "EMPTY"]
    heads = {head_of(obj) for obj in (*objects, *(with_children(empties, context) if empties else ()))}
    linked = [obj for obj in list[Any](context.scene.objects) if obj.parent or obj in heads]
    return grouped(obj for obj in linked if head_of(obj) in heads and can_link(obj))


def family(heads: Iterable[Any], context: Context) -> list[Any]:
    """The objects, and all in the scene below them but what draws lights and text. Parents come first."""
    children = _children(context)
    found = list(dict.fromkeys(heads))
    for obj in found:
        found += [child for child in children.pop(obj, []) if not is_companion(child)]
    return sorted(dict.fromkeys(found), key=depth)


def depth(obj: Object) -> int:
    return depth(obj.parent) + 1 if obj.parent else 0


def _children(context: Context) -> dict[Any, list[Any]]:
    children = defaultdict(list)
    for obj in context.scene.objects:
        children[obj.parent].append(obj)
    return children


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
