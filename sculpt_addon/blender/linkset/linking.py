"""Making one linkset of several prims and linksets."""

from collections.abc import Iterable
from typing import Any

import bpy
from mathutils import Matrix

from . import names, selection


def link(context: bpy.types.Context, root: Any, objects: Iterable[bpy.types.Object]) -> bpy.types.Object:
    """Returns the new Empty. As in-world, a prim brings the rest of its linkset, and nothing moves."""
    context.view_layer.update()
    heads = dict.fromkeys(selection.head_of(obj) for obj in (root, *objects))
    groups = selection.grouped(
        filter(selection.is_piece, selection.with_pieces([*heads, *objects], context.scene))
    )
    pieces = dict.fromkeys(
        [root, *groups[selection.head_of(root)], *(piece for group in groups.values() for piece in group)]
    )
    places = {piece: piece.matrix_world.copy() for piece in pieces}
    name = names.in_world_name(root)
    empty: Any = bpy.data.objects.new(names.shown(name), None)
    empty.linkset.prim_name = name
    location, rotation, _ = places[root].decompose()
    empty.matrix_basis = Matrix.LocRotScale(location, rotation, None)
    context.collection.objects.link(empty)
    for number, piece in enumerate(pieces, 1):
        piece.parent, piece.linkset.link_number = empty, number
        piece.matrix_basis = empty.matrix_basis.inverted() @ places[piece]
    bpy.data.batch_remove([head for head in groups if head.type == "EMPTY" and not head.children])
    return empty
