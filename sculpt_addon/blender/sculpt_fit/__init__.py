"""Fit: a sculpt that follows an ordinary mesh."""

import bpy
from bpy.props import PointerProperty

from ..feature import Feature
from . import operators, panel, properties

FEATURE = Feature(
    classes=(
        properties.FitError,
        operators.OBJECT_OT_sculpt_fit,
        operators.OBJECT_OT_sculpt_fit_clear_colors,
        panel.VIEW3D_PT_sculpt_fit,
    ),
    properties=((bpy.types.Mesh, "sculpt_fit", PointerProperty(type=properties.FitError)),),
)
