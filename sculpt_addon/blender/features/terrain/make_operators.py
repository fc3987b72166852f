"""The operators that make regions and tiles of a terrain."""

from typing import Any

from bpy.props import FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Event

from ....report import Report
from ...core import jobs, scene
from ...core.interface import draw_properties, show_in_solid_view
from ...core.operators import LongJob, Operator
from ...core.properties import mixin
from ...core.view import bring_into_view
from ...model.controls.terrain import REGION_CONTROLS, SPLIT
from ...model.kinds import active_data, has, is_water
from .choosing import chosen_ground, offer_own_water, own_heights

_OF_ONE_PLACE = {"sea_level": {"SKIP_SAVE"}, "water_height": {"SKIP_SAVE"}}
_REGION = {name: declare(options=_OF_ONE_PLACE.get(name, set())) for name, declare in REGION_CONTROLS.items()}


class _OfGround(LongJob, Operator):
    """Asks for its settings first, since the work may be long."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.selected_objects or context.object, "Select the terrain first")

    def invoke(self, context: Context, event: Event) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self, width=320)

    def ground(self, context: Context, report: Report) -> list[Any]:
        scene.leave_edit_mode(context)
        return chosen_ground(context, report)


class OBJECT_OT_terrain_make_region(_OfGround, mixin(_REGION)):  # type: ignore[misc]
    """Fit the selected ground and its heights to a region with water, or to several. The ground is hidden"""

    bl_idname = "object.terrain_make_region"
    bl_label = "Make Region"

    split: SPLIT(name="Regions")
    hint: StringProperty(options={"HIDDEN", "SKIP_SAVE"})  # a property, since a redo has another selection

    def invoke(self, context: Context, event: Event) -> set[Any]:
        offer_own_water(self, context)
        self.hint = own_heights(context)
        if has(active_data(context), "height_field", "source") != "REGION":  # show what 0 would stand for
            given: Any = self.properties
            given.region_size = given.region_size or 256
            given.split = given.split if any(given.split) else (1, 1)
        return _OfGround.invoke(self, context, event)

    def run(self, context: Context) -> None:
        from ...model.terrain.sampling import shown_land
        from .making import add_regions, hide

        sources = self.ground(context, report := Report())
        with scene.rollback(), jobs.progress(context, self.bl_label) as show:
            terrains = add_regions(context, shown_land(context, sources), self.given, report, show)
        waters = [
            child for obj in sources for child in obj.children if is_water(child) and child.visible_get()
        ]
        hide(sources + waters)
        show_in_solid_view(context, "TEXTURE")
        bring_into_view(list[Any](terrains), always=True)
        self.tell(report)

    def draw(self, context: Context) -> None:
        draw_properties(self.layout, self, "split", *REGION_CONTROLS)
        if self.hint:
            self.layout.label(text=self.hint, icon="RNDCURVE", translate=False)
        self.layout.label(text="What is left at 0 is chosen to suit", icon="INFO")


class OBJECT_OT_terrain_split(_OfGround):
    """Split the selected ground into tiles with levels of detail that meet without cracks. It is hidden"""

    bl_idname = "object.terrain_split"
    bl_label = "Split Into Tiles"

    split: SPLIT(default=(4, 0))
    levels: IntProperty(
        name="Levels", description="The levels of detail that each tile gets", default=3, min=1, max=8
    )
    max_error: FloatProperty(
        name="Max Error",
        description="The metres that the finest level may be off by. 0 leaves it to Max Triangles",
        min=0,
        max=1e9,
        precision=3,
        options={"SKIP_SAVE"},
    )
    max_triangles: IntProperty(
        name="Max Triangles",
        description="The triangles of the finest level, in all the tiles together. 0 leaves it to Max Error",
        min=0,
        max=8_000_000,
    )
    error_growth: FloatProperty(
        name="Error Growth",
        description="How many times the error of the level before it each level may have",
        default=2.5,
        min=1.1,
        max=16,
        step=10,
        precision=1,
    )

    def run(self, context: Context) -> None:
        from .making import add_tiles, hide

        sources = self.ground(context, report := Report())
        with scene.rollback(), jobs.progress(context, self.bl_label) as show:
            tiles = add_tiles(context, sources, self.given, report, show)
        scene.select_only(context, list[Any]([tile.levels[0] for tile in tiles]))
        hide([*sources, *(obj for tile in tiles for obj in tile.levels[1:])])
        self.tell(report)

    def draw(self, context: Context) -> None:
        draw_properties(self.layout, self, "split", "max_error", "max_triangles", "levels", "error_growth")
        self.layout.label(text="What is left at 0 is chosen to suit", icon="INFO")
