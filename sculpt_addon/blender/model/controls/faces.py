"""The controls of the viewer's Texture tab: one for each field of FaceSettings that users set."""

import math
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty

from ....geometry.prim.face_settings import BLANK_FACE, BUMPS, MAPPINGS, SHINY
from ...core.properties import control

IMAGE_POINTERS = {"texture": "image"}  # a field that names an image -> the pointer that is stored for it
_BUMP_NAMES = {"BRIGHT": "Brightness", "DARK": "Darkness", "WOOD": "Woodgrain", "LARGETILE": "Large Tile"}
_MAPPING_TIPS = ("The texture is stretched over the face", "The texture keeps its size in metres")

FACE_CONTROLS = {  # in the panel's order
    "color": control(
        FloatVectorProperty,
        "Color",
        "Tints the texture; sRGB, as in-world",
        **{"subtype": "COLOR_GAMMA", "default": (1, 1, 1), "min": 0, "max": 1},
    ),
    "alpha": control(FloatProperty, "Alpha", "1 is solid and 0 invisible", default=1, min=0, max=1),
    "glow": control(FloatProperty, "Glow", "How much light the face gives off", min=0, max=1, step=5),
    "shiny": control(
        EnumProperty,
        "Shininess",
        "How much the face reflects",
        items=[(name, name.title(), f"Shininess {number} of 3") for number, name in enumerate(SHINY)],
    ),
    "bump": control(
        EnumProperty,
        "Bumpiness",
        "Relief from the texture, or a likeness of an in-world pattern",
        items=[(name, _BUMP_NAMES.get(name, name.title()), f"PRIM_BUMP_{name}") for name in BUMPS],
    ),
    "fullbright": control(BoolProperty, "Full Bright", "Show the face unshaded, in any light"),
    "mapping": control(
        EnumProperty,
        "Mapping",
        "How the texture is laid on the face",
        items=[(name, name.title(), tip) for name, tip in zip(MAPPINGS, _MAPPING_TIPS, strict=True)],
    ),
    "rotation": control(
        FloatProperty,
        "Rotation",
        "How far the texture is turned",
        **{"subtype": "ANGLE", "soft_min": -math.tau, "soft_max": math.tau, "step": 100},
        **{"min": -100 * math.tau, "max": 100 * math.tau},
    ),
    "repeats": control(
        FloatVectorProperty,
        "Repeats",
        "Across and up the face, or per half metre if planar. Negative flips",
        **{"size": 2, "default": (1, 1), "min": -10000, "max": 10000, "step": 10, "precision": 3},
    ),
    "offset": control(
        FloatVectorProperty,
        "Offset",
        "How far the texture is slid across and up, in repeats",
        **{"size": 2, "min": -1, "max": 1, "step": 1, "precision": 3},
    ),
}


def choices(field: str) -> list[str]:
    return [item[0] for item in FACE_CONTROLS[field].keywords.get("items", ())]


def field_value(field: str, value: Any) -> Any:
    """A control's value as FaceSettings holds it. Blender gives a choice by name or by number."""
    if names := choices(field):
        number = names.index(value) if isinstance(value, str) else value
        return names[number] if isinstance(getattr(BLANK_FACE, field), str) else number
    return tuple(value) if isinstance(getattr(BLANK_FACE, field), tuple) else value
