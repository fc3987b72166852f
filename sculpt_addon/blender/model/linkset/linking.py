"""Linking and unlinking prims, and choosing a linkset's root. As in-world, nothing moves."""

from collections.abc import Iterable, Sequence
from typing import Any

import bpy
import numpy as np
from bpy.types import Context

from ....errors import ShapeError
from ...core.frames import evaluated, world_matrices, world_matrix
from ..kinds import is_loop
from ..loop.build import release
from ..part import names
from ..stored import require_editable
from ..types import Object
from . import attachments, places, selection
from .spinning import spin_kept


def link(context: Context, active: Object, objects: Iterable[Any]) -> Object:
    """Returns the Empty. A prim brings the rest of its linkset, and an active Empty keeps its root."""
    groups = selection.linksets_of([active, *objects], context)
    own = groups.get(head := selection.head_of(active))
    if not own:
        raise ShapeError(f"{active.name} holds no prim. Select the root prim last")
    root = active if selection.can_link(active) else own[0]
    parts = list(dict.fromkeys([root, *own, *(part for group in groups.values() for part in group)]))
    if len(parts) < 2:
        raise ShapeError("Only one prim is selected. Select more prims, sculpts or linksets")
    _prepare(context, groups)
    is_new_root = root != own[0]
    if root == active and attachments.has_invisible_root(head):
        head.prim_attachment.invisible_root, is_new_root = False, True
    with spin_kept(context, parts):
        empty = _gather(context, head, parts, is_new_root)
    _remove_emptied([other for other in groups if other != empty])
    return empty


def make_root(context: Context, root: Object) -> Object:
    """The other prims keep their order. Returns the Empty."""
    ((head, parts),) = selection.linksets_of([root], context).items()
    if len(parts) < 2:
        raise ShapeError(f"{root.name} is not linked to another prim. Link it first")
    return link(context, root, [head])


def unlink(context: Context, objects: Iterable[Any]) -> list[Object]:
    """Take these prims, and all those of these Empties, out of their linksets. Returns the prims."""
    chosen = set(selection.with_children(objects, context))
    groups = {
        head: parts
        for head, parts in selection.linksets_of(chosen, context).items()
        if parts != [head] and chosen.intersection(parts)
    }
    if not groups:
        raise ShapeError("No selected prim is linked. Select a linkset, or some of its prims")
    staying = {head: [part for part in parts if part not in chosen] for head, parts in groups.items()}
    staying = {head: parts if len(parts) > 1 else [] for head, parts in staying.items()}
    leaving = [part for head, parts in groups.items() for part in parts if part not in staying[head]]
    places.require_free(part for part in leaving if part.parent)
    _prepare(context, groups)
    everyone = [part for parts in groups.values() for part in parts]
    with spin_kept(context, everyone), evaluated(context, everyone):
        worlds = dict(zip(leaving, world_matrices(leaving), strict=True))
        for head, parts in staying.items():
            if parts:
                _gather(context, head, parts, is_new_root=parts[0] != groups[head][0])
        for part in leaving:
            if part not in groups:  # a prim at the head keeps whatever carries it
                places.adopt(None, part, worlds[part])
            part.linkset.link_number = 0
    _remove_emptied(groups)
    return [part for part in leaving if part in chosen]


def _prepare(context: Context, groups: dict[Object, list[Object]]) -> None:
    """Refuses before anything has changed."""
    for head, parts in groups.items():
        for obj in (head, *parts):
            require_editable(obj)
    for loop in filter(is_loop, groups):
        release(loop)
    context.view_layer.update()


def _gather(context: Context, head: Object, parts: Sequence[Object], is_new_root: bool) -> Object:
    """Put the parts, in this order, straight under `head` if that is an Empty, or else under a new one."""
    root, is_kept = parts[0], head.type == "EMPTY"
    with evaluated(context, parts):
        worlds = world_matrices(parts)
        was, offset = attachments.frame_of(head), attachments.offset_of(head)
        empty = head if is_kept else _new_empty(head, root, places.unscaled(worlds[0]))
        if is_kept and is_new_root:
            _centre(empty, places.unscaled(worlds[0]))
        for number, (part, world) in enumerate(zip(parts, worlds, strict=True), 1):
            if part.parent != empty:
                places.adopt(empty, part, world)
            part.linkset.link_number = number
        if is_new_root or not is_kept:
            attachments.hand_over(head, was, offset, empty)
    if not is_kept or (is_new_root and not names.is_users_name(empty)):
        names.name_head(empty, names.linkset_name(map(names.in_world_name, parts)))
    return empty


def _new_empty(head: Object, root: Object, world: np.ndarray) -> Object:
    """It takes over whatever carried `head`, such as a bone."""
    empty: Any = bpy.data.objects.new("~", None)
    empty.empty_display_size = min(max(root.dimensions[:]), 1) or 1
    for collection in root.users_collection:
        collection.objects.link(empty)
    if head.parent:
        for name in ("parent", "parent_type", "parent_bone", "parent_vertices"):
            setattr(empty, name, getattr(head, name))
        bpy.context.view_layer.update()
    places.put(empty, world)
    if head.parent:
        bpy.context.view_layer.update()
    return empty


def _centre(empty: Object, frame: np.ndarray) -> None:
    """Move the Empty alone to its new root, about which the linkset turns in-world."""
    children = empty.children
    if empty.parent_type == "OBJECT" and all(map(places.is_free, (empty, *children))):
        worlds = world_matrices(children)
        scale = abs(np.linalg.det(world_matrix(empty))) ** (1 / 3) or 1
        places.put(empty, frame * (scale, scale, scale, 1))
        for child, world in zip(children, worlds, strict=True):
            places.put(child, world)


def _remove_emptied(heads: Iterable[Object]) -> None:
    parents = {obj.parent for obj in bpy.data.objects}
    bpy.data.batch_remove([head for head in heads if head.type == "EMPTY" and head not in parents])
