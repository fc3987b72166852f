"""Metaballs, and what Geometry Nodes instance, which Blender's glTF exporter leaves out."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import bpy
from bpy.types import Context

from ..core import meshes
from ..core.jobs import unbroken
from .types import Object
from .upload.instances import Instance, has_nodes, has_own_surface, instances


class Scattered(NamedTuple):
    plain: list[Object]  # those of the objects that the exporter can write
    models: dict[str, Object]  # by name: a passing object for each mesh that is instanced
    instances: list[Instance[Object]]  # of `models`


@contextmanager
def scattered(context: Context, objects: Sequence[Object]) -> Iterator[Scattered]:
    made: list[Any] = []

    def model(shown: Object) -> Any:
        made.append(mesh := meshes.plain_copy(shown.data))
        meshes.set_materials(mesh, meshes.shown_materials(shown, shown.data))
        made.append(bpy.data.objects.new("Instance", mesh))
        return made[-1]

    with unbroken():
        try:
            found = [*instances(context, {*filter(_makes_meshes, objects)}, model)]
            plain = [
                obj for obj in objects if obj.type != "META" and (has_own_surface(obj) or not has_nodes(obj))
            ]
            yield Scattered(plain, {each.mesh.name: each.mesh for each in found}, found)
        finally:
            bpy.data.batch_remove(made)


def _makes_meshes(obj: Object) -> bool:
    return obj.type == "META" or (has_nodes(obj) and not obj.is_instancer)
