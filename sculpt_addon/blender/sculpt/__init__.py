"""Sculpt maps: import, live settings and export."""

import bpy

from ..feature import Feature
from .operators import EXPORT_MESH_OT_sculpt_map, IMPORT_MESH_OT_sculpt_map, IO_FH_sculpt_map
from .panel import OBJECT_OT_sculpt_reset_nurbs, VIEW3D_PT_sculpt
from .properties import GENERATOR, SculptSettings

FEATURE = Feature(
    classes=(
        SculptSettings,
        IMPORT_MESH_OT_sculpt_map,
        EXPORT_MESH_OT_sculpt_map,
        IO_FH_sculpt_map,
        OBJECT_OT_sculpt_reset_nurbs,
        VIEW3D_PT_sculpt,
    ),
    properties=[
        (owner, "sculpt", bpy.props.PointerProperty(name="Sculpt", type=SculptSettings))
        for owner in (bpy.types.Mesh, bpy.types.Curve)
    ],
    start=GENERATOR.add,
    stop=GENERATOR.remove,
)
