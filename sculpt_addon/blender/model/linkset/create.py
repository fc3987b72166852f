"""From a build to Blender's objects."""

from collections.abc import Callable
from itertools import count
from typing import Any, cast

import bpy

from ....formats.linkset.model import Build, Linkset, Part
from ....geometry.rotations import euler_angles, from_quaternions
from ...core.text import blenders_order
from ..part import names
from ..part.objects import write_part
from ..part.shapes import Shapes
from ..types import Object
from .regions import region_objects
from .roots import keep_attachment


def create_objects(build: Build, lod: str, linked: bool, show: Callable[[float], None]) -> list[Object]:
    """Objects that are not yet in a scene: land first, then each linkset's prims followed by its Empty.

    With `linked`, prims that are alike are linked duplicates.
    """
    shapes = Shapes(build, lod)
    land = [obj for region in build.regions for obj in region_objects(region, build, shapes.palette)]
    # A lone prim stands in the linkset's place; several get an Empty there.
    entries: list[Linkset | Part] = []
    for linkset in build.linksets:
        lone = linkset.parts[0]._replace(position=linkset.position, rotation=linkset.rotation)
        entries += [lone] if len(linkset.parts) == 1 else [linkset, *linkset.parts]
    named = dict(zip(names.unique_names(map(_name, entries)), entries, strict=True))
    parts = {name: entry for name, entry in named.items() if isinstance(entry, Part)}
    # A picture takes about as long as forty prims.
    pictures, first = count(), 0.7 * len(build.assets) / (len(build.assets) + len(parts) / 40 + 1)
    shapes.pictures.tick = lambda: show(first * min(next(pictures) / len(build.assets), 1))
    shapes.prepare(parts, linked, lambda share: show(first + (0.7 - first) * share))
    return land + _link(build, _new_objects(named, shapes, lambda share: show(0.7 + 0.3 * share)))


def _name(entry: Linkset | Part) -> str:
    if isinstance(entry, Linkset) and names.is_default(entry.name):
        return names.linkset_name(part.name for part in entry.parts)
    return entry.name


def _new_objects(
    entries: dict[str, Linkset | Part], shapes: Shapes, show: Callable[[float], None]
) -> list[Object]:
    turns = euler_angles(from_quaternions([entry.rotation for entry in entries.values()])).tolist()
    angles, blank = dict(zip(entries, turns, strict=True)), bpy.data.meshes.new("~")
    objects: dict[str, Any] = {}
    for name in sorted(entries, key=blenders_order):
        show(len(objects) / len(entries))
        entry = entries[name]
        obj = objects[name] = cast(
            Object, bpy.data.objects.new(name, blank if isinstance(entry, Part) else None)
        )
        obj.location, obj.rotation_euler = entry.position, angles[name]
        if isinstance(entry, Part):
            write_part(obj, entry, shapes)
        else:
            obj.linkset.prim_name = _name(entry)
            obj.empty_display_size = min(max(entry.parts[0].size), 1)
    bpy.data.meshes.remove(blank)
    return [objects[name] for name in entries]


def _link(build: Build, objects: list[Object]) -> list[Object]:
    ordered, remaining = [], iter(objects)
    for linkset in build.linksets:
        head = next(remaining)
        if linkset.attachment:
            keep_attachment(head, linkset.attachment)
        for number in range(1, len(linkset.parts) + 1) if len(linkset.parts) > 1 else ():
            piece = next(remaining)
            piece.parent, piece.linkset.link_number = head, number
            ordered.append(piece)
        ordered.append(head)
    return ordered
