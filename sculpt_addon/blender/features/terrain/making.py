"""Making regions or tiles of a terrain, in the scene."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.types import Context

from ....errors import naming
from ....formats.linkset.model import Build
from ....report import Report, Show
from ...core import scene
from ...core.properties import Options
from ...model.faces.materials import Palette
from ...model.kinds import is_terrain
from ...model.linkset.regions import region_objects
from ...model.terrain.fitting import make_regions
from ...model.terrain.land import Land
from ...model.terrain.sampling import shown_land
from ...model.terrain.tiles import Tile, make_tiles
from ...model.types import Object


def add_regions(context: Context, land: Land, options: Options, report: Report, show: Show) -> list[Object]:
    """At the 3D cursor, just as an archive of them would come in. The last is a terrain."""
    with naming(land.name):
        made = make_regions(land.unscaled(("REGION",)), options)
    build = Build(regions=made.for_archive(land.name.removesuffix(" terrain")))
    palette, objects = Palette(), []
    for number, region in enumerate(build.regions):
        show(number / len(build.regions))
        objects += region_objects(region, build, palette)
    scene.add_objects(context, list[Any](objects))
    count, heights = len(build.regions), made.heights
    result = f"{count:,} region{'s' * (count > 1)} of {made.shape[1]:,} m"
    report.info("; ".join([f"{result}, heights {heights.min():,.4g} to {heights.max():,.4g}", *made.notes]))
    report.warn(*made.warnings)
    report.figures |= {"regions": count, **made.figures}
    return [*filter(is_terrain, objects)]


def add_tiles(
    context: Context, sources: Sequence[Object], options: Options, report: Report, show: Show
) -> list[Tile]:
    """In a collection of their own, which becomes the active one, since exporters can write just that."""
    land = shown_land(context, sources)
    with naming(land.name):
        tiles = make_tiles(context, land, sources, options, report, show)
    collection, view_layer = bpy.data.collections.new(f"{land.name} tiles"), context.view_layer
    objects: list[Any] = [obj for group, levels in tiles for obj in (group, *levels) if obj]
    for obj in objects:
        collection.objects.link(obj)
    context.scene.collection.children.link(collection)
    view_layer.active_layer_collection = view_layer.layer_collection.children[collection.name]
    return tiles


def hide(objects: Sequence[Any]) -> None:
    """From the view and from renders, where they would cover what was made of them."""
    for obj in objects:
        obj.hide_set(True)
        if scene.is_local(obj):
            obj.hide_render = True


def remove(terrains: Sequence[Any]) -> None:
    bpy.data.batch_remove([*terrains, *(terrain.data for terrain in terrains)])
