"""What a face's settings come to: its tint, opacity and shine, and the words for them."""

import numpy as np

from ....formats.files import without_picture_ending
from ....geometry.colors import to_linear, to_srgb
from ....geometry.prim.face_settings import BUMPS, SHINY, FaceSettings

_SHINES = ((1.0, 0.0), (0.5, 0.15), (0.3, 0.35), (0.15, 0.6))  # roughness and metallic
# The viewer's highlight has an exponent of 368 times the gloss squared. So divided, Blender's is as wide.
SHARPNESS = 368 / 3.35
_SOLID = 0.999


def shine_of(face: FaceSettings) -> tuple[float, float]:
    """Roughness and metallic, where the maps' alpha is solid."""
    if not face.specular:
        return _SHINES[face.shiny % len(_SHINES)]
    return (1 + SHARPNESS * (face.gloss / 255) ** 2) ** -0.25, face.environment / 255


def alpha_mode_of(face: FaceSettings) -> str:
    """Any transparency of the face's own makes the viewer blend."""
    if face.pbr:
        return "NONE" if face.pbr.alpha_mode == "OPAQUE" else face.pbr.alpha_mode
    return "BLEND" if face.alpha < _SOLID else face.alpha_mode


def tint_of(face: FaceSettings) -> tuple[float, ...]:
    return face.pbr.color if face.pbr else tuple(to_linear(np.array(face.color)).clip(0, 1).tolist())


def opacity_of(face: FaceSettings) -> float:
    return 1.0 if alpha_mode_of(face) == "NONE" else (face.pbr or face).alpha


def describe(face: FaceSettings) -> str:
    """For a material's name, such as "brick #FF8000 50%"."""
    face = within_limits(face)
    pbr = face.pbr
    texture, alpha = pbr.base.texture if pbr else face.texture, opacity_of(face)
    channels = to_srgb(np.array(pbr.color)) if pbr else face.color
    color = "#" + "".join(f"{round(255 * channel):02X}" for channel in channels)
    notes = [
        (pbr, "PBR"),
        (texture, without_picture_ending(texture)[:36]),
        (color != "#FFFFFF", color),
        (alpha < 1, f"{alpha:.0%}"),
        (face.alpha_mode != "BLEND", {"NONE": "opaque"}.get(face.alpha_mode, face.alpha_mode.lower())),
        (face.fullbright, "bright"),
        (face.glow, f"glow {face.glow:.0%}"),
        (face.shiny, f"{SHINY[face.shiny].lower()} shine"),
        (0 < face.bump < len(BUMPS), f"{BUMPS[face.bump % len(BUMPS)].lower()} bump"),
        (face.normal or face.specular, "maps"),
        (face.animation, "animated"),
    ]
    return " ".join(note for applies, note in notes if applies)


def within_limits(face: FaceSettings) -> FaceSettings:
    """Files can hold any number, or none."""
    red, green, blue, alpha, glow = (
        min(it, 1) if it > 0 else 0 for it in (*face.color, face.alpha, face.glow)
    )
    return face._replace(color=(red, green, blue), alpha=alpha, glow=glow, shiny=face.shiny % len(SHINY))
