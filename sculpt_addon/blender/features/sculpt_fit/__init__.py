"""Fit: a sculpt that follows an ordinary mesh."""

from ...core.feature import Feature
from . import operators, panel

FEATURE = Feature(
    classes=(
        operators.OBJECT_OT_sculpt_fit,
        operators.OBJECT_OT_sculpt_fit_clear_colors,
        panel.VIEW3D_PT_sculpt_fit,
    )
)
