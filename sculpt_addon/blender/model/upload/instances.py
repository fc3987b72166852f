"""The meshes that objects show besides their own."""

from collections.abc import Callable, Container, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from bpy.types import Context

from ....errors import naming
from ...core.surfaces import SURFACE_TYPES
from ..kinds import is_companion
from ..types import Object
from .links import is_lower

T = TypeVar("T")


class Instance(NamedTuple, Generic[T]):
    instancer: Object
    source: Object  # the instancer again, for a mesh that its nodes made
    mesh: T
    matrix: np.ndarray  # (4, 4) in the world


def has_own_surface(obj: Object) -> bool:
    """Blender lists all that Geometry Nodes make of a curve or a text as its instances."""
    return obj.type == "MESH" or (obj.type in SURFACE_TYPES and not (has_nodes(obj) or is_companion(obj)))


def has_nodes(obj: Object) -> bool:
    return any(modifier.type == "NODES" and modifier.show_viewport for modifier in obj.modifiers)


def instances(
    context: Context, instancers: Container[Object], read: Callable[[Object], T]
) -> Iterator[Instance[T]]:
    """`read` is given each distinct mesh once, as an evaluated object. Go through them `unbroken`."""
    known: dict[tuple[int, Object], T] = {}
    for each in context.evaluated_depsgraph_get().object_instances if instancers else ():
        shown, holder = list[Any]((each.object, each.parent))
        if each.is_instance and shown.type == "MESH" and holder.original in instancers:
            key = shown.data.as_pointer(), (source := shown.original)
            if is_companion(source) or is_lower(source):
                continue
            if key not in known:
                with naming(source.name):
                    known[key] = read(shown)
            yield Instance(holder.original, source, known[key], np.array(each.matrix_world, float))
