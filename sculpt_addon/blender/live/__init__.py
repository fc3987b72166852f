"""What prims and sculpts share: a mesh that follows its settings, and never at the cost of hand edits."""

import bpy
from bpy.props import PointerProperty, StringProperty

from ..feature import Feature
from . import handlers, operators, sharing, state
from .panel import draw_state
from .state import LISTENERS, Generator

__all__ = ["FEATURE", "LISTENERS", "Generator", "draw_state", "sharing"]

FEATURE = Feature(
    classes=(state.LiveState, *operators.CLASSES),
    properties=(
        (bpy.types.Mesh, "prim_live", PointerProperty(type=state.LiveState, options={"HIDDEN"})),
        (
            bpy.types.Object,
            "prim_import",
            StringProperty(description="Tells apart imported prims that share a mesh", options={"HIDDEN"}),
        ),
    ),
    handlers=(("depsgraph_update_post", handlers.follow_edit_mode),),
)
