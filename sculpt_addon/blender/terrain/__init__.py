import bpy
from bpy.props import PointerProperty

from ..feature import Feature
from .record import HeightFieldRecord

_RECORD = PointerProperty(type=HeightFieldRecord)  # type: ignore[func-returns-value]

FEATURE = Feature(classes=(HeightFieldRecord,), properties=((bpy.types.Mesh, "height_field", _RECORD),))
