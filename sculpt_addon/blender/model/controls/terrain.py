"""The settings that make regions and tiles of a terrain, for the export and for the panel's operators."""

from typing import Any

from bpy.props import EnumProperty, FloatProperty, IntProperty, IntVectorProperty

from ...core.properties import control

HIGHEST_WATER = 255  # metres, that a .raw file holds
OF_ONE_FILE: Any = {"SKIP_SAVE"}  # what suited the last file would spoil the next
_OUTLINES = (
    ("FIT", "Fit", "Keep all of the ground and its proportions, and put sea beside it"),
    ("FILL", "Fill", "Keep its proportions, and cut off the ends that do not fit"),
    ("STRETCH", "Stretch", "Keep all of it, and stretch it to the region's shape"),
)

SPLIT = control(
    IntVectorProperty,
    "Tiles",
    "How many tiles or regions to make, east and north. 0 follows the other; two 0s keep it whole",
    size=2,
    min=0,
    max=256,
    soft_max=16,
    subtype="XYZ",
)
REGION_CONTROLS = {
    "region_size": control(
        IntProperty,
        "Region Size",
        "The side of each region in metres, a multiple of 256. 0 keeps a region's own, and is otherwise 256",
        min=0,
        max=4096,
        step=256,
    ),
    "outline": control(
        EnumProperty, "Outline", "What to do if the ground has another shape than the region", items=_OUTLINES
    ),
    "sea_level": control(
        FloatProperty,
        "Sea Level",
        "The height in the terrain's own metres that meets the region's water. At 0, ground that has no sea "
        "is lowered to just above the water",
        min=-1e6,
        max=1e6,
        step=1000,
        precision=1,
    ),
    "peak_height": control(
        FloatProperty,
        "Highest Point",
        "The height of the region's highest point, in metres. 0 keeps the heights in proportion",
        min=0,
        max=4000,
        soft_max=500,
        step=100,
        precision=1,
    ),
    "water_height": control(
        IntProperty,
        "Water Height",
        "The height of the region's water, in metres. If it is not given, a region keeps its own",
        default=20,
        min=0,
        max=HIGHEST_WATER,
    ),
}


def whole_metres(water_height: float) -> int:
    return min(max(round(water_height), 0), HIGHEST_WATER)
