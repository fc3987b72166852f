"""Builds as scripts for in-world, and scripts' lists as prims."""

import bpy
from bpy.props import IntProperty

from ...core.feature import Feature
from . import operators, panel

FEATURE = Feature(
    classes=(*operators.CLASSES, panel.VIEW3D_PT_prim_lsl),
    properties=(
        (
            bpy.types.WindowManager,
            "prim_lsl_next",
            IntProperty(
                description="The script to copy next; 0 when all have been copied", options={"HIDDEN"}
            ),
        ),
    ),
)
