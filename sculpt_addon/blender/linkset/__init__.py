"""Whole builds and regions, in from their files and back out to OpenSimulator."""

import bpy
from bpy.props import PointerProperty

from ..feature import Feature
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
)
