"""Height fields: terrain in, and back out."""

from ...core.feature import Feature
from .color_operator import OBJECT_OT_terrain_color
from .export_operator import EXPORT_MESH_OT_height_field
from .import_operator import IMPORT_MESH_OT_height_field, IO_FH_height_field
from .make_operators import OBJECT_OT_terrain_make_region, OBJECT_OT_terrain_split
from .panel import VIEW3D_PT_height_field

FEATURE = Feature(
    classes=(
        IMPORT_MESH_OT_height_field,
        IO_FH_height_field,
        OBJECT_OT_terrain_color,
        EXPORT_MESH_OT_height_field,
        OBJECT_OT_terrain_make_region,
        OBJECT_OT_terrain_split,
        VIEW3D_PT_height_field,
    ),
)
