"""Which objects are the ground."""

from typing import Any

from bpy.types import Context

from ....errors import ShapeError
from ....report import Report
from ...core.surfaces import SURFACE_TYPES
from ...model.controls.terrain import whole_metres
from ...model.kinds import active_data, has, is_companion, is_part, is_terrain, is_water
from ...model.types import Object


def chosen_ground(context: Context, report: Report, use_selection: bool = True) -> list[Object]:
    """The terrains, or else any meshes. Water stands for its terrain. The active object comes first."""
    active: Any = context.view_layer.objects.active
    objects: list[Any] = [obj for obj in context.view_layer.objects if obj.visible_get()]
    if use_selection:
        objects = [obj for obj in objects if obj.select_get()] or [active] * bool(active)
    objects = [obj.parent if is_water(obj) and is_terrain(obj.parent) else obj for obj in objects]
    ground = [obj for obj in dict.fromkeys(objects) if obj.type in SURFACE_TYPES and not is_companion(obj)]
    if terrains := [*filter(is_terrain, ground)]:
        others = [obj.name for obj in ground if not (is_terrain(obj) or is_part(obj) or is_water(obj))]
        if others and use_selection:
            names = others[0] + f" and {len(others) - 1:,} more" * bool(others[1:])
            report.warn(f"Only terrains count, so {names} had no part in it. Join a mesh to make it ground")
        ground = terrains
    if not ground:
        raise ShapeError(f"No mesh is {'selected' if use_selection else 'shown'}. Select the terrain")
    return sorted(ground, key=lambda obj: obj != active)


def selected_terrains(context: Context) -> list[Any]:
    """The active one first."""
    chosen: list[Any] = [context.object, *context.selected_objects]
    return list(filter(is_terrain, dict.fromkeys(chosen)))


def is_elevation_model(context: Context) -> bool:
    return bool(has(active_data(context), "height_field", "source") == "ELEVATION")


def own_heights(context: Context) -> str:
    """The range of the selected real places in their files' metres, in which Sea Level is given. Or ""."""
    heights = [
        corner[2] / obj.data.height_field.z_scale
        for obj in selected_terrains(context)
        if obj.data.height_field.source == "ELEVATION"
        for corner in obj.bound_box
    ]
    return f"The place's own heights are {min(heights):,.0f} to {max(heights):,.0f} m" if heights else ""


def offer_own_water(operator: Any, context: Context) -> None:
    """Before a dialog opens, so that it shows the water height that will be used."""
    from ...model.terrain.water import shown_water

    terrain = next(iter(selected_terrains(context)), None)
    if terrain and not operator.properties.is_property_set("water_height"):
        shown = shown_water(terrain)
        operator.water_height = (
            terrain.data.height_field.water_height if shown is None else whole_metres(shown)
        )
