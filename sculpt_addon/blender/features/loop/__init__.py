"""Skirts, necklaces and chains: copies of a piece round an ellipse, under one picture."""

from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ...core.feature import Feature
from ...core.scene import updated_objects
from ...model.kinds import is_loop
from . import operators, panel


@persistent
def follow_loops(scene: Scene, depsgraph: Depsgraph) -> None:
    """For the edits that Blender makes without asking us: sizes, materials, modifiers and duplicates."""
    updated = updated_objects(depsgraph)
    if touched := [obj for obj in updated if obj.is_property_set("prim_loop_piece") or is_loop(obj)]:
        from ...model.loop.update import follow_edits

        follow_edits(touched)


FEATURE = Feature(
    classes=(*operators.CLASSES, *panel.CLASSES), handlers=(("depsgraph_update_post", follow_loops),)
)
