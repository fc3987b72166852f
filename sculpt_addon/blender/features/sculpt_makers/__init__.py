"""Making sculpts from base shapes, curves and paintings, and seeing them as they will be in-world."""

from ...core.feature import Feature
from . import checks, operators, panel

FEATURE = Feature(
    classes=(
        operators.MESH_OT_sculpt_add,
        operators.OBJECT_OT_sculpt_from_curve,
        operators.IMPORT_MESH_OT_sculpt_painting,
        operators.IO_FH_sculpt_painting,
        checks.OBJECT_OT_sculpt_preview,
        checks.OBJECT_OT_sculpt_preview_remove,
        checks.OBJECT_OT_sculpt_snap,
        panel.VIEW3D_MT_sculpt_add,
        panel.VIEW3D_PT_sculpt_tools,
    ),
)
