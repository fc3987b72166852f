"""The Face Maps panels and their overlay."""

import bpy
from bpy.props import BoolProperty

from ...core.feature import Feature
from . import operators, overlay, panel

_SHOW = BoolProperty(
    name="Show as Colors",
    description="Paint each face map in the 3D view. The meshes, renders and exports do not change",
    update=overlay.on_toggle,
)

FEATURE = Feature(
    classes=(*operators.CLASSES, *panel.CLASSES),
    properties=((bpy.types.WindowManager, "show_face_maps", _SHOW),),
    handlers=(
        ("depsgraph_update_post", overlay.forget_changed),
        ("frame_change_post", overlay.forget_changed),
        ("load_post", overlay.forget_all),
        ("undo_post", overlay.forget_all),
        ("redo_post", overlay.forget_all),
    ),
    start=overlay.PAINT.start,
    stop=overlay.stop,
)
