"""The Faces panel and its operators, the numbers in the view, and planar mapping that follows the size."""

import bpy
from bpy.app.handlers import persistent
from bpy.props import BoolProperty
from bpy.types import Depsgraph, Scene

from ...core.feature import Feature
from ...core.overlays import redraw
from ...core.scene import metres_per_unit, updated_objects
from ...model.kinds import has
from . import choosing, operators, outlines, overlay, panel, picking, tools

_units: dict[int, float] = {}  # each scene's unit scale when it was last updated


@persistent
def follow_size(scene: Scene, depsgraph: Depsgraph) -> None:
    objects, unit = updated_objects(depsgraph), metres_per_unit()
    if objects:
        outlines.forget()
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


def _start() -> None:
    overlay.NUMBERS.start()
    outlines.OUTLINES.start()
    bpy.utils.register_tool(picking.PickTool, separator=True)


def _stop() -> None:
    bpy.utils.unregister_tool(picking.PickTool)
    outlines.OUTLINES.stop()
    overlay.NUMBERS.stop()


_NUMBERS = BoolProperty(
    name="Face Numbers", description="Draw each face's number on the selected prims", update=redraw
)

FEATURE = Feature(
    classes=(
        *operators.CLASSES,
        *tools.CLASSES,
        choosing.OBJECT_OT_prim_texture_choose,
        picking.VIEW3D_OT_prim_face_pick,
        panel.VIEW3D_MT_prim_faces,
        panel.VIEW3D_PT_prim_faces,
    ),
    properties=(
        (bpy.types.WindowManager, "prim_face_numbers", _NUMBERS),
        (bpy.types.WindowManager, "prim_faces_copied", tools.COPIED),
    ),
    handlers=(("depsgraph_update_post", follow_size), ("frame_change_post", follow_frame)),
    start=_start,
    stop=_stop,
)
