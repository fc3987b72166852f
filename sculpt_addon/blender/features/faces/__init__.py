"""The Faces panel and its operators, the numbers in the view, and planar mapping that follows the size."""

import bpy
from bpy.app.handlers import persistent
from bpy.props import BoolProperty
from bpy.types import Depsgraph, Scene

from ...core.feature import Feature
from ...core.overlays import redraw
from ...core.scene import metres_per_unit, updated_objects
from ...model.kinds import has
from . import operators, overlay, panel

_units: dict[int, float] = {}  # each scene's unit scale when it was last updated


@persistent
def follow_size(scene: Scene, depsgraph: Depsgraph) -> None:
    objects, unit = updated_objects(depsgraph), metres_per_unit()
    if _units.get(scene.session_uid, 1) != unit:
        objects, _units[scene.session_uid] = scene.objects[:], unit
    if planar := [obj for obj in objects if has(obj.data, "prim_faces", "has_planar")]:
        from ...model.faces import sizes

        for obj in {obj.data: obj for obj in planar}.values():
            sizes.follow(obj, sizes.size_of(obj.evaluated_get(depsgraph)))  # a render animates only its copy


@persistent
def follow_frame(scene: Scene, depsgraph: Depsgraph) -> None:
    """A render has a thread of its own, from which a mesh may change only while nothing is drawing it."""
    if depsgraph.mode != "RENDER" or bpy.app.background or scene.render.use_lock_interface:
        follow_size(scene, depsgraph)


_NUMBERS = BoolProperty(
    name="Face Numbers", description="Draw each face's number on the selected prims", update=redraw
)

FEATURE = Feature(
    classes=(*operators.CLASSES, panel.VIEW3D_PT_prim_faces),
    properties=((bpy.types.WindowManager, "prim_face_numbers", _NUMBERS),),
    handlers=(("depsgraph_update_post", follow_size), ("frame_change_post", follow_frame)),
    start=overlay.NUMBERS.start,
    stop=overlay.NUMBERS.stop,
)
