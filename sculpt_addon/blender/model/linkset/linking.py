"""Making one linkset of several prims and linksets."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.types import Context
from mathutils import Matrix

from ..kinds import is_part
from ..part import names
from ..types import Object
from . import selection


def link(context: Context, root: Object, objects: Iterable[Any]) -> bpy.types.Object:
    """Returns the new Empty. As in-world, a prim brings the rest of its linkset, and nothing moves."""
    context.view_layer.update()
    heads = dict.fromkeys(selection.head_of(obj) for obj in (root, *objects))
    groups = selection.grouped(filter(is_part, selection.with_parts([*heads, *objects], context)))
    parts = dict.fromkeys(
        [root, *groups[selection.head_of(root)], *(part for group in groups.values() for part in group)]
    )
    places = {part: part.matrix_world.copy() for part in parts}
    name = names.in_world_name(root)
    empty: Any = bpy.data.objects.new(names.shown(name), None)
    empty.linkset.prim_name = name
    location, rotation, _ = places[root].decompose()
    empty.matrix_basis = Matrix.LocRotScale(location, rotation, None)
    context.collection.objects.link(empty)
    for number, part in enumerate(parts, 1):
        part.parent, part.linkset.link_number = empty, number
        part.matrix_basis = empty.matrix_basis.inverted() @ places[part]
    bpy.data.batch_remove([head for head in groups if head.type == "EMPTY" and not head.children])
    return empty
