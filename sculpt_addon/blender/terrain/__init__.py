"""Height fields: terrain in, and back out."""

import bpy
from bpy.props import PointerProperty

from ..feature import Feature
from .export_operator import EXPORT_MESH_OT_height_field, VIEW3D_PT_height_field
from .import_operator import IMPORT_MESH_OT_height_field, IO_FH_height_field
from .record import HeightFieldRecord

FEATURE = Feature(
    classes=(
        HeightFieldRecord,
        IMPORT_MESH_OT_height_field,
        IO_FH_height_field,
        EXPORT_MESH_OT_height_field,
        VIEW3D_PT_height_field,
    ),
    properties=((bpy.types.Mesh, "height_field", PointerProperty(type=HeightFieldRecord)),),
)
