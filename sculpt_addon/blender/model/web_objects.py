"""Which objects a web model or a preview takes."""

from collections.abc import Iterable
from typing import Any

from bpy.types import Context

from ...errors import ShapeError
from ...formats.linkset.model import Summary
from ..core.surfaces import SURFACE_TYPES
from .kinds import is_companion
from .linkset.selection import family, with_parts
from .types import Object
from .upload.links import is_high, levels_of, with_highs_for_levels

HOLDERS = ("EMPTY", "ARMATURE")


def shown_objects(context: Context, objects: Iterable[Any], summary: Summary) -> list[Any]:
    """What the scene shows of the objects, and of all that their loops, Empties and armatures hold."""
    chosen, everything = with_parts(objects, context), list[Any](context.scene.objects)
    chosen += family([obj for obj in chosen if obj.type in HOLDERS], context)
    bone_shapes = {bone.custom_shape for obj in everything if obj.pose for bone in obj.pose.bones}
    shown = []
    for obj in with_highs_for_levels(chosen, everything):
        if (
            is_companion(obj)
            or obj in bone_shapes
            or not (has_surface(obj) or obj.type in (*HOLDERS, "LIGHT"))
        ):
            continue
        levels = levels_of(obj).values() if is_high(obj) else ()
        if any(each and each.visible_get() for each in (obj, *levels)):
            shown.append(obj)
        elif has_surface(obj):
            summary.add("Hidden objects, left out", obj.name)
    if not any(map(has_surface, shown)):
        raise ShapeError("No prim or mesh that can be seen is selected. Select what is to go on the web")
    return shown


def has_surface(obj: Object) -> bool:
    return obj.type in SURFACE_TYPES or obj.is_instancer
