"""What a terrain mesh remembers of its file, so that it can be written back."""

from typing import Any

import bpy
from bpy.props import EnumProperty, FloatProperty, IntProperty, StringProperty

from ..controls.terrain import HIGHEST_WATER, whole_metres
from ..kinds import is_water


def _move_water(record: Any, context: bpy.types.Context) -> None:
    for obj in list[Any](bpy.data.objects):
        is_its_water = obj.parent and obj.parent.data == record.id_data and is_water(obj)
        if is_its_water and whole_metres(obj.location.z) != record.water_height:
            obj.location.z = record.water_height


class HeightFieldRecord(bpy.types.PropertyGroup):
    source: EnumProperty(
        name="Source",
        description="The kind of file that the mesh came from",
        items=(
            ("NONE", "None", "The mesh was not imported as a height field", 0),
            ("REGION", "Region", "A region's terrain file", 1),
            ("ELEVATION", "Elevation", "Other heights in metres", 2),
            ("PICTURE", "Picture", "Values from 0 to 1", 3),
            ("FRACTIONS", "Fractions", "A .r32 file of values from 0 to 1", 4),
        ),
    )
    columns: IntProperty(name="Columns", description="The file's samples from west to east", min=0)
    rows: IntProperty(name="Rows", description="The file's samples from south to north", min=0)
    width: FloatProperty(name="Width", description="From the first column to the last", unit="LENGTH")
    depth: FloatProperty(name="Depth", description="From the first row to the last", unit="LENGTH")
    z_scale: FloatProperty(
        name="Vertical Scale", description="What the file's values were multiplied by", default=1
    )
    water_height: IntProperty(
        name="Water Height",
        description="The height of the region's water, in metres",
        default=20,
        min=0,
        max=HIGHEST_WATER,
        update=_move_water,
    )
    place: StringProperty(name="Place", description="Where the file's grid lies on the globe, as JSON")
    layout: StringProperty(name="Layout", description="How a file with no header held its samples, as JSON")
