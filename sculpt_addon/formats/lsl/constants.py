"""LSL's names for numbers, and the layout of each rule in a prim parameter list."""

import math
from typing import Any

from ...geometry.prim.face_settings import ALPHA_MODES, BUMPS, MAPPINGS, PBR_ALPHA_MODES, SHINY
from ...geometry.prim.tab import SHAPES
from ...geometry.prim.volume import HOLES
from ..linkset.face_fields import MODE_BITS, ON, ROTATE, SCALE
from ..linkset.model import BLANK, NO_ID, PLYWOOD, TRANSPARENT

# A rule's number, and the values that follow it: Integer, Float, String, Vector, Rotation.
RULES = {
    "PRIM_MATERIAL": (2, "i"),
    "PRIM_PHYSICS": (3, "i"),
    "PRIM_TEMP_ON_REZ": (4, "i"),
    "PRIM_PHANTOM": (5, "i"),
    "PRIM_POSITION": (6, "v"),
    "PRIM_SIZE": (7, "v"),
    "PRIM_ROTATION": (8, "r"),
    "PRIM_TYPE": (9, "i"),  # and then TYPE_VALUES
    "PRIM_TEXTURE": (17, "isvvf"),
    "PRIM_COLOR": (18, "ivf"),
    "PRIM_BUMP_SHINY": (19, "iii"),
    "PRIM_FULLBRIGHT": (20, "ii"),
    "PRIM_FLEXIBLE": (21, "iiffffv"),
    "PRIM_TEXGEN": (22, "ii"),
    "PRIM_POINT_LIGHT": (23, "ivfff"),
    "PRIM_CAST_SHADOWS": (24, "i"),
    "PRIM_GLOW": (25, "if"),
    "PRIM_TEXT": (26, "svf"),
    "PRIM_NAME": (27, "s"),
    "PRIM_DESC": (28, "s"),
    "PRIM_ROT_LOCAL": (29, "r"),
    "PRIM_PHYSICS_SHAPE_TYPE": (30, "i"),
    "PRIM_OMEGA": (32, "vff"),
    "PRIM_POS_LOCAL": (33, "v"),
    "PRIM_LINK_TARGET": (34, "i"),
    "PRIM_SLICE": (35, "v"),
    "PRIM_SPECULAR": (36, "isvvfvii"),
    "PRIM_NORMAL": (37, "isvvf"),
    "PRIM_ALPHA_MODE": (38, "iii"),
    "PRIM_ALLOW_UNSIT": (39, "i"),
    "PRIM_SCRIPTED_SIT_ONLY": (40, "i"),
    "PRIM_SIT_TARGET": (41, "ivr"),
    "PRIM_PROJECTOR": (42, "sfff"),
    "PRIM_CLICK_ACTION": (43, "i"),
    "PRIM_GLTF_NORMAL": (45, "isvvf"),
    "PRIM_GLTF_EMISSIVE": (46, "isvvfv"),
    "PRIM_GLTF_METALLIC_ROUGHNESS": (47, "isvvfff"),
    "PRIM_GLTF_BASE_COLOR": (48, "isvvfvfifi"),
    "PRIM_RENDER_MATERIAL": (49, "is"),
}
# By the map that each begins with: the values that follow its placement.
GLTF_RULES = {
    "base": ("PRIM_GLTF_BASE_COLOR", ("color", "alpha", "alpha_mode", "alpha_cutoff", "double_sided")),
    "normal": ("PRIM_GLTF_NORMAL", ()),
    "metallic_roughness": ("PRIM_GLTF_METALLIC_ROUGHNESS", ("metallic", "roughness")),
    "emissive": ("PRIM_GLTF_EMISSIVE", ("emission",)),
}
TEXTURE_ANIM = "llSetTextureAnim"  # which has no rule, and is handled as one
ANIMATION_BITS = {"ANIM_ON": ON, "ROTATE": ROTATE, "SCALE": SCALE} | {
    name.upper(): bit for name, bit in MODE_BITS.items()
}

TYPES = (*SHAPES, "SCULPT")  # in the order of their numbers
_HOLLOW = {"hole shape": "i", "cut": "v", "hollow": "f", "twist": "v"}
_ROUND = {"hole size": "v", "top shear": "v", "profile cut": "v", "taper": "v"}
TYPE_VALUES = {
    **dict.fromkeys(TYPES[:3], _HOLLOW | {"top size": "v", "top shear": "v"}),
    "SPHERE": _HOLLOW | {"dimple": "v"},
    **dict.fromkeys(TYPES[4:7], _HOLLOW | _ROUND | {"revolutions": "f", "radius offset": "f", "skew": "f"}),
    "SCULPT": {"map": "s", "stitching": "i"},
}
STITCHINGS = {"SPHERE": 1, "TORUS": 2, "PLANE": 3, "CYLINDER": 4}
INVERT, MIRROR = 64, 128

TEXTURES = {
    "TEXTURE_BLANK": BLANK,
    "TEXTURE_PLYWOOD": PLYWOOD,
    "TEXTURE_TRANSPARENT": TRANSPARENT,
    "TEXTURE_MEDIA": "8b5fec65-8d8d-9dc5-cda8-8fdf2716e361",
}
UUID = r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"

CONSTANTS: dict[str, Any] = {
    **{name: number for name, (number, _) in RULES.items()},
    **{
        prefix + name: number
        for prefix, names in (
            ("PRIM_TYPE_", TYPES),
            ("PRIM_TEXGEN_", MAPPINGS),
            ("PRIM_SHINY_", SHINY),
            ("PRIM_BUMP_", BUMPS),
            ("PRIM_ALPHA_MODE_", ALPHA_MODES),
            ("PRIM_GLTF_ALPHA_MODE_", PBR_ALPHA_MODES),
        )
        for number, name in enumerate(names)
    },
    **{f"PRIM_HOLE_{name}": number for name, number in HOLES.items()},
    **{f"PRIM_SCULPT_TYPE_{name}": number for name, number in STITCHINGS.items()},
    **TEXTURES,
    **ANIMATION_BITS,
    "TEXTURE_DEFAULT": PLYWOOD,
    "PRIM_SCULPT_FLAG_INVERT": INVERT,
    "PRIM_SCULPT_FLAG_MIRROR": MIRROR,
    "ALL_SIDES": -1,
    "TRUE": 1,
    "FALSE": 0,
    "NULL_KEY": NO_ID,
    "ZERO_VECTOR": (0.0, 0.0, 0.0),
    "ZERO_ROTATION": (0.0, 0.0, 0.0, 1.0),
    "PI": math.pi,
    "TWO_PI": math.tau,
    "PI_BY_TWO": math.pi / 2,
    "DEG_TO_RAD": math.pi / 180,
    "RAD_TO_DEG": 180 / math.pi,
    "SQRT2": math.sqrt(2),
}
