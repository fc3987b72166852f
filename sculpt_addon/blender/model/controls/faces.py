"""The controls of the viewer's Texture tab: one for each value of a face that users set, by its flat name."""

import math
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty

from ....geometry.prim.face_settings import (
    ALPHA_MODES,
    ANIMATIONS,
    BLANK_FACE,
    BUMPS,
    MAP_PLACING,
    MAPPINGS,
    MAPS,
    PBR_ALPHA_MODES,
    SHINY,
    value_of,
)
from ...core.properties import Control, control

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


def _setting(field: str, kind: Any, name: str, description: str, **options: object) -> tuple[str, Control]:
    return field, control(kind, name, description, default=value_of(BLANK_FACE, field), **options)


def _items(names: tuple[str, ...], *tips: str) -> list[tuple[str, str, str]]:
    return [(name, name.title(), tip) for name, tip in zip(names, tips, strict=True)]


_SHARE: dict[str, Any] = {"min": 0, "max": 1}
_BYTE: dict[str, Any] = {"min": 0, "max": 255}
_ALPHA_TIPS = (
    "The picture's alpha is ignored",
    "The picture's alpha makes it see-through",
    "Pixels whose alpha is below the cutoff are left out, and the rest are solid",
    "The picture's alpha makes it full bright",
)
_ANIMATION_TIPS = (
    "Show the cells of a grid in turn. With no columns or no rows, slide the picture sideways",
    "Turn the picture. Start, Length and Rate are in radians",
    "Change the repeats, from Start onwards",
)
_ALPHA_USE = "What the picture's alpha does"
_CUTOFF = "The least alpha that is drawn"
FACE_CONTROLS |= dict(
    [
        _setting(
            "alpha_mode", EnumProperty, "Alpha Mode", _ALPHA_USE, items=_items(ALPHA_MODES, *_ALPHA_TIPS)
        ),
        _setting("alpha_cutoff", IntProperty, "Cutoff", _CUTOFF, **_BYTE),
        _setting(
            "specular_color",
            FloatVectorProperty,
            "Color",
            "Tints the highlights; sRGB",
            subtype="COLOR_GAMMA",
            **_SHARE,
        ),
        _setting("gloss", IntProperty, "Glossiness", "How small and sharp the highlights are", **_BYTE),
        _setting(
            "environment", IntProperty, "Environment", "How much the face mirrors its surroundings", **_BYTE
        ),
        (
            "pbr",
            control(BoolProperty, "PBR Material", "Show a PBR material. Old viewers show the plain texture"),
        ),
        _setting(
            "pbr_color", FloatVectorProperty, "Color", "Tints the base colour", subtype="COLOR", **_SHARE
        ),
        _setting("pbr_alpha", FloatProperty, "Alpha", "1 is solid and 0 invisible", **_SHARE),
        _setting(
            "pbr_alpha_mode",
            EnumProperty,
            "Alpha Mode",
            _ALPHA_USE,
            items=_items(PBR_ALPHA_MODES, *_ALPHA_TIPS[:3]),
        ),
        _setting("pbr_alpha_cutoff", FloatProperty, "Cutoff", _CUTOFF, **_SHARE),
        _setting("pbr_metallic", FloatProperty, "Metallic", "1 is metal, and 0 is anything else", **_SHARE),
        _setting("pbr_roughness", FloatProperty, "Roughness", "0 is polished, and 1 is matte", **_SHARE),
        _setting(
            "pbr_emission",
            FloatVectorProperty,
            "Emission",
            "The colour that it shows with no light",
            subtype="COLOR",
            **_SHARE,
        ),
        _setting("pbr_double_sided", BoolProperty, "Double Sided", "Draw the face from behind too"),
        (
            "animation",
            control(BoolProperty, "Animation", "Play the texture. A prim does so on one face or on all"),
        ),
        _setting(
            "animation_kind", EnumProperty, "Kind", "What changes", items=_items(ANIMATIONS, *_ANIMATION_TIPS)
        ),
        _setting("animation_columns", IntProperty, "Columns", "How many frames lie side by side", **_BYTE),
        _setting("animation_rows", IntProperty, "Rows", "How many frames lie above each other", **_BYTE),
        _setting(
            "animation_start", FloatProperty, "Start", "The first frame, from 0 at the top left", step=100
        ),
        _setting(
            "animation_length",
            FloatProperty,
            "Length",
            "How many frames play; 0 for all",
            soft_min=0,
            step=100,
        ),
        _setting("animation_rate", FloatProperty, "Rate", "Frames a second", step=10),
        _setting("animation_loop", BoolProperty, "Loop", "Start again at the end"),
        _setting("animation_reverse", BoolProperty, "Reverse", "Play backwards"),
        _setting("animation_ping_pong", BoolProperty, "Ping Pong", "Play forwards and then back"),
        _setting("animation_smooth", BoolProperty, "Smooth", "Glide, instead of jumping from frame to frame"),
    ]
)
FACE_CONTROLS |= {f"{name}_{field}": FACE_CONTROLS[field] for name in MAPS for field in MAP_PLACING}
# By the flat names of the pictures.
PICTURES = {
    "texture": ("Texture", "The picture on the face"),
    "normal_texture": ("Normal Map", "Relief, with green upwards. Its alpha scales the glossiness"),
    "specular_texture": ("Specular Map", "The highlights' colour. Its alpha scales the environment"),
    "pbr_base_texture": ("Base Color", "The material's colour and alpha"),
    "pbr_normal_texture": ("Normal", "Relief, with green upwards"),
    "pbr_metallic_roughness_texture": ("Metallic-Roughness", "Occlusion, roughness and metal as R, G and B"),
    "pbr_emissive_texture": ("Emissive", "Where it shows with no light, times Emission"),
}


def choices(field: str) -> list[str]:
    return [item[0] for item in FACE_CONTROLS[field].keywords.get("items", ())]


def field_value(field: str, value: Any) -> Any:
    """A control's value as FaceSettings holds it. Blender gives a choice by name or by number."""
    if names := choices(field):
        number = names.index(value) if isinstance(value, str) else value
        return names[number] if isinstance(value_of(BLANK_FACE, field), str) else number
    return tuple(value) if isinstance(value_of(BLANK_FACE, field), tuple) else value
