"""From a build to Blender's objects."""

from collections.abc import Callable
from typing import Any

import bpy

from ...formats.linkset.model import Build, Linkset, Part
from ...geometry.rotations import euler_angles, from_quaternions
from ..live.sharing import mark_imported
from . import names, stored
from .regions import region_objects
from .shapes import Shape, Shapes


def create_objects(
    build: Build, lod: str = "HIGH", show: Callable[[float], None] = lambda share: None
) -> list[bpy.types.Object]:
    """Objects that are not yet in a scene: land first, then each linkset's prims followed by its Empty."""
    maker = Shapes(build, lod)
    land = [obj for region in build.regions for obj in region_objects(region, build, maker.palette)]
    # A lone prim stands in the linkset's place; several get an Empty there.
    entries: list[tuple[Linkset | Part, Shape | None]] = []
    for done, linkset in enumerate(build.linksets):
        show(0.5 * done / len(build.linksets))
        if len(linkset.parts) == 1:
            lone = linkset.parts[0]._replace(position=linkset.position, rotation=linkset.rotation)
            entries.append((lone, maker.of(lone)))
        else:
            entries += [(linkset, None), *((part, maker.of(part)) for part in linkset.parts)]
    objects = _new_objects(entries, lambda share: show(0.5 + 0.5 * share))
    mark_imported([obj for obj in objects if obj.data])
    return land + _link(build, objects)


def _new_objects(
    entries: list[tuple[Linkset | Part, Shape | None]], show: Callable[[float], None]
) -> list[Any]:
    unique = names.unique_names(entry.name for entry, _ in entries)
    angles = euler_angles(from_quaternions([entry.rotation for entry, _ in entries])).tolist()
    objects: list[Any] = [None] * len(entries)
    # Blender keeps its objects in a sorted list, and searches it for any that does not belong at the end.
    for done, index in enumerate(
        sorted(range(len(entries)), key=lambda index: unique[index].encode().lower())
    ):
        show(done / len(entries))
        entry, shape = entries[index]
        obj: Any = bpy.data.objects.new(unique[index], shape.mesh if shape else None)
        objects[index] = obj
        obj.location, obj.rotation_euler = entry.position, angles[index]
        if shape and isinstance(entry, Part):
            _describe(obj, entry, shape)
        elif isinstance(entry, Linkset):
            obj.linkset.prim_name = entry.name
            obj.empty_display_size = min(max(entry.parts[0].size), 1)
    return objects


def _describe(obj: Any, part: Part, shape: Shape) -> None:
    obj.scale = part.size
    settings = obj.linkset
    settings.prim_name, settings.stored = part.name, shape.stored
    if part.description:
        settings.description = part.description
    if part.flexi:
        for name, value in (("enabled", True), *part.flexi._asdict().items()):
            setattr(settings.flexi, name, value)
    if part.sculpt and part.sculpt.is_mesh:
        settings.is_upload = True
        if shape.asset:
            stored.hold(obj, part.sculpt.asset, shape.asset)


def _link(build: Build, objects: list[Any]) -> list[bpy.types.Object]:
    ordered, remaining = [], iter(objects)
    for linkset in build.linksets:
        head = next(remaining)
        for number in range(1, len(linkset.parts) + 1) if len(linkset.parts) > 1 else ():
            piece = next(remaining)
            piece.parent, piece.linkset.link_number = head, number
            ordered.append(piece)
        ordered.append(head)
    return ordered
