"""The controls of the viewer's Features tab: a prim's settings that can be turned on as a whole."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, IntProperty

from ....formats.linkset.model import Flexi
from ...core.properties import Control, control


class Section(NamedTuple):
    record: Any  # the NamedTuple that a Part holds while the section is on. It gives the defaults
    switch: Control  # becomes `enabled`
    controls: Mapping[str, Control]  # one for each of the record's fields


# By the name of the field of Part, which is also the name in `obj.linkset`.
SECTIONS = {
    "flexi": Section(
        Flexi,
        control(BoolProperty, "Flexible", "The prim bends and sways in-world. Blender draws it at rest"),
        {
            "softness": control(IntProperty, "Softness", "How many joints the path has", min=0, max=3),
            "gravity": control(
                FloatProperty, "Gravity", "How much it droops", min=-10, max=15.5, soft_max=10
            ),
            "drag": control(FloatProperty, "Drag", "How much the air slows it", min=0, max=12.7, soft_max=10),
            "wind": control(
                FloatProperty, "Wind", "How much the wind moves it", min=0, max=25.5, soft_max=10
            ),
            "tension": control(FloatProperty, "Tension", "How stiff it is", min=0, max=12.7, soft_max=10),
            "force": control(
                FloatVectorProperty,
                "Force",
                "A steady push along the region's axes",
                **{"subtype": "XYZ", "soft_min": -10, "soft_max": 10},
            ),
        },
    ),
}
