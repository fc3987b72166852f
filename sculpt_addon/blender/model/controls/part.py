"""The controls of the viewer's Features tab: a prim's settings that can be turned on as a whole."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bpy.props import BoolProperty, FloatProperty, FloatVectorProperty, IntProperty, StringProperty

from ....formats.linkset.model import Flexi, HoverText, Light, Projector, Spin
from ...core.properties import Control, control


class Section(NamedTuple):
    record: Any  # the NamedTuple that a Part holds while the section is on. It gives the defaults
    switch: Control  # becomes `enabled`
    controls: Mapping[str, Control]  # one for each of the record's fields


_SHARE: dict[str, Any] = {"min": 0, "max": 1}
# By the name of the field of Part, which is also the name in `obj.linkset`.
SECTIONS = {
    "flexi": Section(
        Flexi,
        control(BoolProperty, "Flexible", "The prim bends and sways in-world. Blender draws it as it hangs"),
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
    "light": Section(
        Light,
        control(BoolProperty, "Light", "The prim lights what is near it, and casts no shadows"),
        {
            "color": control(FloatVectorProperty, "Color", "Of the light", subtype="COLOR", **_SHARE),
            "intensity": control(FloatProperty, "Intensity", "How bright it is", subtype="FACTOR", **_SHARE),
            "radius": control(
                FloatProperty, "Radius", "How far it reaches, in metres", soft_min=0, soft_max=20, step=10
            ),
            "falloff": control(FloatProperty, "Falloff", "How soon it dims", soft_min=0, soft_max=2),
        },
    ),
    "projector": Section(
        Projector,
        control(BoolProperty, "Projector", "The prim's light throws a picture along its -Z"),
        {
            "texture": control(StringProperty, "Picture", "What is projected; without one, plain light"),
            "field_of_view": control(
                FloatProperty,
                "Field of View",
                "How wide the beam is",
                subtype="ANGLE",
                soft_min=0,
                soft_max=3,
            ),
            "focus": control(
                FloatProperty, "Focus", "Blurs the picture in-world", soft_min=-20, soft_max=20, step=10
            ),
            "ambiance": control(
                FloatProperty, "Ambiance", "Adds light in the beam's shadows in-world", soft_min=0, soft_max=1
            ),
            "texture_id": control(StringProperty, "UUID", "The picture's id in-world"),
        },
    ),
    "hover_text": Section(
        HoverText,
        control(BoolProperty, "Hover Text", "Words that float above the prim, and fade from 8 to 12 m away"),
        {
            "text": control(StringProperty, "Text", "In-world it is cut after 254 bytes"),
            "color": control(
                FloatVectorProperty, "Color", "Of the text; sRGB", subtype="COLOR_GAMMA", **_SHARE
            ),
            "alpha": control(
                FloatProperty, "Alpha", "1 is solid and 0 invisible", subtype="FACTOR", **_SHARE
            ),
        },
    ),
    "spin": Section(
        Spin,
        control(BoolProperty, "Spin", "The prim turns as time passes. A root turns its whole linkset"),
        {
            "velocity": control(
                FloatVectorProperty,
                "Per Second",
                "How far it turns about each of its linkset's axes, or of the region's if it is a root",
                **{"subtype": "EULER", "step": 100},
            )
        },
    ),
}
