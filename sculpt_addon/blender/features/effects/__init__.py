"""The Features panel, and lights, hover text and spin that follow their prims."""

from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ...core.feature import Feature
from ...core.formulas import MARK
from ...core.scene import is_local, updated_objects
from ...model.kinds import has
from . import panel

_CLEAR_LAYERS = 1024  # the most that Cycles allows. A ray pays only for those that it meets


def _has_effects(obj: Any) -> bool:
    return obj.is_property_set("linkset") and ((own := obj.linkset).is_followed or own.is_companion)


@persistent
def follow_prims(scene: Scene, depsgraph: Depsgraph) -> None:
    is_regrouped = depsgraph.id_type_updated("COLLECTION") and any(
        MARK in data for data in (*bpy.data.lights, *bpy.data.curves)
    )
    objects = [*filter(_has_effects, updated_objects(depsgraph))]
    if objects or is_regrouped:
        from ...model.effects.showing import follow

        follow(objects, is_regrouped)
    if depsgraph.id_type_updated("MATERIAL") and _stops_early(scene):
        _see_through(scene, (each.id.original for each in depsgraph.updates))


@persistent
def follow_file(*_: object) -> None:
    """For what was saved before it could be drawn."""
    if objects := [*filter(_has_effects, list[Any](bpy.data.objects))]:
        from ...model.effects.showing import follow

        follow(objects)
    for scene in filter(_stops_early, bpy.data.scenes):
        _see_through(scene, bpy.data.materials)


def _stops_early(scene: Any) -> bool:
    """Whether Cycles has its default, with which a ray turns black at the ninth clear face."""
    cycles = getattr(scene, "cycles", None)
    return bool(cycles) and not cycles.is_property_set("transparent_max_bounces") and is_local(scene)


def _see_through(scene: Any, blocks: Any) -> None:
    if ours := [block for block in blocks if has(block, "prim_face", "look")]:
        from ...model.faces.shading import is_see_through

        if any(map(is_see_through, ours)):
            scene.cycles.transparent_max_bounces = _CLEAR_LAYERS


FEATURE = Feature(
    classes=(panel.OBJECT_OT_prim_projector_open, panel.VIEW3D_PT_prim_features),
    handlers=(("depsgraph_update_post", follow_prims), ("load_post", follow_file)),
)
