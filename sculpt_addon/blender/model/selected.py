"""The prims and the faces that the Prim and Faces panels edit: those of the selection, as in the viewer."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, cast

from bpy.types import Context

from ...geometry.prim.face_settings import ALL_SIDES
from .kinds import has, has_faces
from .stored import refusal
from .types import Object

MOST_COMPARED = 300  # at each redraw, and after an import a whole region is selected
Chosen = dict[Object, list[int]]  # face numbers, or ALL_SIDES alone


def selected(context: Context, is_wanted: Callable[[Any], bool]) -> Iterator[Object]:
    """The objects whose data is wanted, the active one first. With none selected, the active one alone."""
    active: Any = context.view_layer.objects.active
    is_alone = active and is_wanted(active.data)
    if is_alone and active.select_get():
        yield active
    for obj in cast(
        Any, context.view_layer.objects.selected
    ):  # not listed, since most callers want the first
        if obj != active and is_wanted(obj.data):
            is_alone = False
            yield obj
    if is_alone and not active.select_get():
        yield active


def first_selected(context: Context, is_wanted: Callable[[Any], bool]) -> Any:
    """The one whose values a panel shows, or None."""
    return next(selected(context, is_wanted), None)


def counted(count: int, noun: str) -> str:
    return f"Over {MOST_COMPARED} {noun}s" if count > MOST_COMPARED else f"{count} {noun}{'s' * (count != 1)}"


def is_editable(obj: Object) -> bool:
    return not (refusal(obj.data) or obj.data.is_editmode)


def chosen_faces(context: Context) -> Iterator[tuple[Object, list[int]]]:
    """Those that were clicked, or else the panel's face on each selected prim that has it."""
    if picked := picked_faces(context):
        yield from picked.items()
        return
    number, role = chosen_side(context)
    for obj in selected(context, has_faces):
        roles = _roles(obj) if role else []
        if role in roles or number < len(roles):
            yield obj, [roles.index(role) if role in roles else number]


def chosen_side(context: Context) -> tuple[int, str]:
    """Its number on the first prim, and its role. Other prims give the same side if they have it."""
    role, first = has(context.scene, "selected_faces", "side"), first_selected(context, has_faces)
    roles = _roles(first) if role and first else []
    return (roles.index(role), role) if role in roles else (ALL_SIDES, "")


def choose_side(context: Context, number: int) -> None:
    choice: Any = context.scene.selected_faces
    choice.picked = ""
    choice.side = "" if number == ALL_SIDES else _roles(first_selected(context, has_faces))[number]


def picked_faces(context: Context) -> Chosen:
    """The latest first. They hold for as long as their prims are the selection."""
    text = has(context.scene, "selected_faces", "picked")
    picked = json.loads(text) if text else {}
    objects = {}
    for obj in selected(context, has_faces) if picked else ():
        if obj.name_full not in picked:
            return {}
        objects[obj.name_full] = obj
    chosen = {
        objects[name]: [roles.index(role) for role in own if role in roles]
        for name, own in picked.items()
        if name in objects and (roles := _roles(objects[name]))
    }
    return {obj: numbers for obj, numbers in chosen.items() if numbers}


def pick_faces(context: Context, chosen: Mapping[Object, Sequence[int]]) -> None:
    choice: Any = context.scene.selected_faces
    picked = {obj.name_full: [_roles(obj)[number] for number in numbers] for obj, numbers in chosen.items()}
    choice.side, choice.picked = "", json.dumps(picked) if picked else ""


def changed_parts(old: Any, new: Any) -> Callable[[Any], Any]:
    """What an edit of one prim's value does to another's. Of a pair or a size, only the part that moved."""
    if not isinstance(new, tuple):
        return lambda own: new
    moved = [abs(before - after) > 1e-6 * max(abs(after), 1) for before, after in zip(old, new, strict=True)]
    return lambda own: tuple(
        after if has_moved or not any(moved) else part
        for part, after, has_moved in zip(own, new, moved, strict=True)
    )


def _roles(obj: Object) -> list[str]:
    from .faces.store import sides_of

    return list(sides_of(obj.data))
