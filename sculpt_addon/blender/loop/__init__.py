"""Skirts, necklaces and chains: copies of a piece round an ellipse, under one picture."""

import bpy
from bpy.props import BoolProperty, PointerProperty

from ..feature import Feature
from ..live import LISTENERS
from . import handlers, operators, panel
from .properties import Loop, Pattern, Piece

FEATURE = Feature(
    classes=(Pattern, Piece, Loop, *operators.CLASSES, *panel.CLASSES),
    properties=(
        (bpy.types.Object, "prim_loop", PointerProperty(type=Loop, options={"HIDDEN"})),
        (bpy.types.Object, "prim_loop_piece", PointerProperty(type=Piece, options={"HIDDEN"})),
        (
            bpy.types.Mesh,
            "prim_loop_member",
            BoolProperty(description="A loop's other meshes may follow this one", options={"HIDDEN"}),
        ),
    ),
    handlers=(
        ("depsgraph_update_post", handlers.notice_edits),
        *((event, handlers.finish_waiting) for event in ("undo_post", "redo_post")),
    ),
    start=lambda: LISTENERS.append(handlers.notice_change),
    stop=lambda: LISTENERS.remove(handlers.notice_change),
)
