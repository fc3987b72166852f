"""Copying whole linksets, with the prims that Blender's Duplicate misses: those hidden or not selected."""

from collections.abc import Iterable, Iterator
from typing import Any

from bpy.types import ID, Context

from ....errors import ShapeError
from ...core.scene import is_local
from ..kinds import has, is_loop
from ..loop.patterns import patterns_of, renew_key
from ..loop.update import held_back
from ..types import Object
from . import selection


def duplicate(context: Context, objects: Iterable[Any], linked: bool) -> dict[Object, Object]:
    """Each original's copy, in its place and collections. With `linked`, they share their meshes."""
    heads = selection.linksets_of(objects := list(objects), context)
    if not heads:
        raise ShapeError("No prim, sculpt or linkset is selected. Select one")
    originals = selection.family([*heads, *objects], context)
    copies: dict[Any, Any] = {obj: obj.copy() for obj in originals}
    if not linked:
        actions = [obj.animation_data.action for obj in originals if obj.animation_data]
        blocks = dict.fromkeys([*(obj.data for obj in originals), *actions])
        copies |= {block: block.copy() for block in blocks if block}
    top = context.scene.collection
    for collection in [each for each in {top, *top.children_recursive} if is_local(each)]:
        for obj in [obj for obj in collection.objects if obj in copies]:
            collection.objects.link(copies[obj])
    for obj in (obj for obj in originals if not copies[obj].users):  # from a library's collection
        context.collection.objects.link(copies[obj])
    for obj in originals:
        _point_at_copies(copy := copies[obj], copies)
        if has(copy, "linkset", "origin"):
            copy.linkset.is_copy = True
        if is_loop(copy):
            renew_key(copy.prim_loop)
            for pattern in patterns_of(copy.prim_loop):
                _part_pattern(copy, pattern, copies, linked)
    context.view_layer.update()
    for obj in [obj for obj in list[Any](context.view_layer.objects) if obj in copies and obj.hide_get()]:
        copies[obj].hide_set(True)
    return {obj: copies[obj] for obj in originals}


def _point_at_copies(copy: Any, copies: dict[Any, Any]) -> None:
    if copy.parent in copies:
        inverse, kind, bone = copy.matrix_parent_inverse.copy(), copy.parent_type, copy.parent_bone
        copy.parent = copies[copy.parent]
        copy.matrix_parent_inverse, copy.parent_type, copy.parent_bone = inverse, kind, bone
    if copy.data in copies:
        copy.data = copies[copy.data]
    for struct in _pointing(copy):
        for field in struct.bl_rna.properties:
            value = getattr(struct, field.identifier) if field.type == "POINTER" else None
            if isinstance(value, ID) and value in copies and not field.is_readonly:
                setattr(struct, field.identifier, copies[value])


def _pointing(obj: Any) -> Iterator[Any]:
    """Whatever an object has that may point at another."""
    yield from (*obj.modifiers, *obj.constraints)
    if has(obj, "mesh_upload", "is_high"):
        yield obj.mesh_upload
    if obj.animation_data:
        yield obj.animation_data
        for curve in obj.animation_data.drivers:
            yield from (target for variable in curve.driver.variables for target in variable.targets)


def _part_pattern(loop: Object, pattern: Any, copies: dict[Any, Any], linked: bool) -> None:
    """As after Shift+D, a loop's copy follows the object that it was made of only if that is copied too."""
    with held_back(loop.prim_loop):
        pattern.source = copies.get(pattern.source)
    if not linked:
        pattern.mesh = copies.get(pattern.mesh) or pattern.mesh.copy()
