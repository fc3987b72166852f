import bpy
from bpy.props import PointerProperty

from ..feature import Feature
from ..interface import menu_entry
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
    menus=(
        (
            "TOPBAR_MT_file_import",
            menu_entry("import_mesh.height_field", "Height Field (.png, .tif, .r32, .raw...)"),
        ),
        ("TOPBAR_MT_file_export", menu_entry("export_mesh.height_field", "Height Field (.r32, .raw, .png)")),
    ),
)
