"""Making one linkset of several prims and linksets."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from bpy.types import Context
from mathutils import Matrix

from ...core.frames import evaluated, world_matrices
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
    with evaluated(context, parts):
        places = dict(zip(parts, world_matrices(parts), strict=True))
    name = names.in_world_name(root)
    empty: Any = bpy.data.objects.new(names.shown(name), None)
    empty.linkset.prim_name = name
    location, rotation, _ = Matrix(places[root].tolist()).decompose()
    empty.matrix_basis = Matrix.LocRotScale(location, rotation, None)
    context.collection.objects.link(empty)
    for number, part in enumerate(parts, 1):
        part.parent, part.parent_type, part.linkset.link_number = empty, "OBJECT", number
        _place(part, np.linalg.solve(np.array(empty.matrix_basis, float), places[part]))
    bpy.data.batch_remove([head for head in groups if head.type == "EMPTY" and not head.children])
    return empty


def _place(part: Object, matrix: np.ndarray) -> None:
    """A place, a turn and a scale cannot hold shear, so any is kept between the part and its parent."""
    part.matrix_basis = Matrix(matrix.tolist())
    basis = np.array(part.matrix_basis, float)
    if np.abs(basis - matrix)[:3, :3].max() > 1e-4 * np.abs(matrix[:3, :3]).max():
        part.matrix_parent_inverse = Matrix((matrix @ np.linalg.pinv(basis)).tolist())
