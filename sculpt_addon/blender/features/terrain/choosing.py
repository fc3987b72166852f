"""Which objects are the ground."""

from typing import Any

from bpy.types import Context

from ....errors import ShapeError
from ...core.surfaces import SURFACE_TYPES
from ...model.kinds import is_companion, is_part, is_terrain, is_water
from ...model.types import Object


def chosen_ground(context: Context, use_selection: bool = True) -> list[Object]:
    """Water stands for its terrain, and builds on a terrain are not ground. The active object comes first.

    Of the whole scene, only the terrains count if there are any.
    """
    active: Any = context.view_layer.objects.active
    objects: list[Any] = [obj for obj in context.view_layer.objects if obj.visible_get()]
    if use_selection:
        objects = [obj for obj in objects if obj.select_get()] or [active] * bool(active)
    objects = [obj.parent if is_water(obj) and is_terrain(obj.parent) else obj for obj in objects]
    ground = [obj for obj in dict.fromkeys(objects) if obj.type in SURFACE_TYPES and not is_companion(obj)]
    if any(map(is_terrain, ground)):
        ground = [obj for obj in ground if is_terrain(obj) or (use_selection and not _stands_on_it(obj))]
    if not ground:
        raise ShapeError(f"No mesh is {'selected' if use_selection else 'shown'}. Select the terrain")
    return sorted(ground, key=lambda obj: obj != active)


def offer_own_water(operator: Any, context: Context) -> None:
    """Before a dialog opens, so that it shows the water height that will be used."""
    terrain = next(filter(is_terrain, list[Any]([context.object, *context.selected_objects])), None)
    if terrain and not operator.properties.is_property_set("water_height"):
        operator.water_height = terrain.data.height_field.water_height


def _stands_on_it(obj: Object) -> bool:
    return is_part(obj) or is_water(obj)
