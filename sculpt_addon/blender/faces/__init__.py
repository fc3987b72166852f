"""Numbered faces: their settings, their materials and where their textures lie."""

import bpy
from bpy.props import BoolProperty, CollectionProperty, PointerProperty

from ..feature import Feature
from ..overlays import redraw
from . import handlers, operators, overlay, panel, properties

FEATURE = Feature(
    classes=(*properties.CLASSES, *operators.CLASSES, panel.VIEW3D_PT_prim_faces),
    properties=(
        (bpy.types.Mesh, "prim_faces", PointerProperty(type=properties.Faces)),
        (bpy.types.Object, "prim_materials", CollectionProperty(type=properties.SideMaterial)),
        (bpy.types.Material, "prim_face", PointerProperty(type=properties.MaterialOrigin)),
        (
            bpy.types.WindowManager,
            "prim_face_numbers",
            BoolProperty(
                name="Face Numbers",
                description="Draw each face's number on the selected prims",
                update=redraw,
            ),
        ),
    ),
    handlers=(("depsgraph_update_post", handlers.follow_size),),
    start=overlay.NUMBERS.start,
    stop=overlay.NUMBERS.stop,
)
