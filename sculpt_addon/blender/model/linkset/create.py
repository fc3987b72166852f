"""From a build to Blender's objects."""

from collections.abc import Callable
from typing import Any

import bpy

from ....formats.linkset.model import Build, Linkset, Part
from ....geometry.rotations import euler_angles, from_quaternions
from ..part import names
from ..part.objects import write_part
from ..part.shapes import Shapes
from ..types import Object
from .regions import region_objects


def create_objects(build: Build, lod: str, linked: bool, show: Callable[[float], None]) -> list[Object]:
    """Objects that are not yet in a scene: land first, then each linkset's prims followed by its Empty.

    With `linked`, prims that are alike are linked duplicates.
    """
    shapes = Shapes(build, lod, linked)
    land = [obj for region in build.regions for obj in region_objects(region, build, shapes.palette)]
    # A lone prim stands in the linkset's place; several get an Empty there.
    entries: list[Linkset | Part] = []
    for linkset in build.linksets:
        lone = linkset.parts[0]._replace(position=linkset.position, rotation=linkset.rotation)
        entries += [lone] if len(linkset.parts) == 1 else [linkset, *linkset.parts]
    shapes.prepare((entry for entry in entries if isinstance(entry, Part)), lambda share: show(share / 2))
    return land + _link(build, _new_objects(entries, shapes, lambda share: show((1 + share) / 2)))


def _new_objects(
    entries: list[Linkset | Part], shapes: Shapes, show: Callable[[float], None]
) -> list[Object]:
    unique = names.unique_names(entry.name for entry in entries)
    angles = euler_angles(from_quaternions([entry.rotation for entry in entries])).tolist()
    objects: list[Any] = [None] * len(entries)
    blank = bpy.data.meshes.new(".blank")
    # Blender keeps its objects in a sorted list, and searches it for any that does not belong at the end.
    order = sorted(range(len(entries)), key=lambda index: unique[index].encode().lower())
    for done, index in enumerate(order):
        show(done / len(entries))
        entry = entries[index]
        objects[index] = bpy.data.objects.new(unique[index], blank if isinstance(entry, Part) else None)
        obj = objects[index]
        obj.location, obj.rotation_euler = entry.position, angles[index]
        if isinstance(entry, Part):
            write_part(obj, entry, shapes)
        else:
            obj.linkset.prim_name = entry.name
            obj.empty_display_size = min(max(entry.parts[0].size), 1)
    bpy.data.meshes.remove(blank)
    return objects


def _link(build: Build, objects: list[Object]) -> list[Object]:
    ordered, remaining = [], iter(objects)
    for linkset in build.linksets:
        head = next(remaining)
        for number in range(1, len(linkset.parts) + 1) if len(linkset.parts) > 1 else ():
            piece = next(remaining)
            piece.parent, piece.linkset.link_number = head, number
            ordered.append(piece)
        ordered.append(head)
    return ordered
