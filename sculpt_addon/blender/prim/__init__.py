"""The seven prims, live in the sidebar."""

import bpy
from bpy.props import PointerProperty

from ..feature import Feature
from . import operators, panel, properties

FEATURE = Feature(
    classes=(properties.Prim, operators.MESH_OT_prim_add, operators.VIEW3D_MT_prim_add, panel.VIEW3D_PT_prim),
    properties=((bpy.types.Mesh, "prim", PointerProperty(type=properties.Prim)),),
    start=properties.GENERATOR.add,
    stop=properties.GENERATOR.remove,
)
