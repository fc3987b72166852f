"""Whole builds and regions, in from their files and back out to OpenSimulator."""

import bpy
from bpy.props import PointerProperty

from ..feature import Feature
from ..interface import menu_entry
from . import operators, panel, properties

FEATURE = Feature(
    classes=(
        properties.LinksetFlexi,
        properties.LinksetHeldAsset,
        properties.LinksetObject,
        properties.LinksetImage,
        operators.IMPORT_SCENE_OT_linkset,
        operators.IO_FH_linkset,
        operators.EXPORT_SCENE_OT_linkset,
        operators.OBJECT_OT_linkset_link,
        operators.OBJECT_OT_linkset_select,
        panel.VIEW3D_PT_linkset,
    ),
    properties=(
        (bpy.types.Object, "linkset", PointerProperty(type=properties.LinksetObject)),
        (bpy.types.Image, "linkset", PointerProperty(type=properties.LinksetImage)),
    ),
    menus=(
        (
            "TOPBAR_MT_file_import",
            menu_entry("import_scene.linkset", "Linkset or Region (.oar, .iar, .oxp, .xml)"),
        ),
        ("TOPBAR_MT_file_export", menu_entry("export_scene.linkset", "Linkset or Region (.oar, .xml)")),
    ),
)
