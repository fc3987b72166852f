"""What each pasted rule sets, apart from the shape. The rules' values have been checked."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from ...geometry.prim.face_settings import ALPHA_MODES, BUMPS, MAPPINGS, PBR_ALPHA_MODES, SHINY
from ..linkset.face_fields import animation_of
from ..linkset.model import BLANK, NO_ID, Flexi, HoverText, Light, Projector, Spin
from .constants import GLTF_RULES, TEXTURE_ANIM, UUID

Values = dict[str, Any]  # by a face's flat names


def _within(value: float, least: float, most: float) -> Any:
    return min(max(value, least), most)


def _share(value: float) -> float:
    return _within(value, 0.0, 1.0)


def _color(color: Any) -> Any:
    return tuple(map(_share, color))


def _choice(names: tuple[str, ...], number: float, usual: int = 0) -> int:
    return int(number) if 0 <= number < len(names) else usual


def _picture(name: str) -> Values:
    """A name is looked for among the images, and so is a UUID."""
    is_key = re.fullmatch(UUID, name)
    return {"texture": "" if is_key else name, "texture_id": name.lower() if is_key else ""}


def _texture(name: str, repeats: Any, offset: Any, rotation: float) -> Values:
    picture = _picture("" if name.lower() == BLANK else name) if name else {}
    return {"repeats": repeats[:2], "offset": offset[:2], "rotation": rotation} | picture


def _map(field: str, name: str, repeats: Any, offset: Any, rotation: float) -> Values:
    if name in ("", NO_ID):
        return {field: None}
    values = _texture("", repeats, offset, rotation) | _picture(name)
    return {f"{field}_{key}": value for key, value in values.items()}


def _specular(*values: Any) -> Values:
    *placed, color, gloss, environment = values
    amounts = {"gloss": int(_within(gloss, 0, 255)), "environment": int(_within(environment, 0, 255))}
    return _map("specular", *placed) | amounts | {"specular_color": _color(color)}


def _gltf(field: str, name: str, repeats: Any, offset: Any, rotation: Any, *factors: Any) -> Values:
    """Any value may be "", which changes nothing."""
    own = {"repeats": repeats[:2], "offset": offset[:2], "rotation": rotation}
    values = {f"pbr_{field}_{key}": value for key, value in own.items() if value != ""}
    if name:
        values |= {f"pbr_{field}_{key}": value for key, value in _picture(name.replace(NO_ID, "")).items()}
    for key, value in zip(GLTF_RULES[field][1], factors, strict=True):
        if value != "":
            values[f"pbr_{key}"] = _FACTORS.get(key, _share)(value)
    return values


_FACTORS: dict[str, Callable[[Any], Any]] = {
    "color": _color,
    "emission": _color,
    "alpha_mode": lambda mode: PBR_ALPHA_MODES[_choice(PBR_ALPHA_MODES, mode)],
    "double_sided": bool,
}
# Each is given the values after the face.
FACE_RULES: dict[str, Callable[..., Values]] = {
    "PRIM_TEXTURE": _texture,
    "PRIM_COLOR": lambda color, alpha: {"color": _color(color), "alpha": _share(alpha)},
    "PRIM_BUMP_SHINY": lambda shiny, bump: {"shiny": _choice(SHINY, shiny), "bump": _choice(BUMPS, bump)},
    "PRIM_FULLBRIGHT": lambda on: {"fullbright": bool(on)},
    "PRIM_TEXGEN": lambda mapping: {"mapping": MAPPINGS[mapping == 1]},
    "PRIM_GLOW": lambda glow: {"glow": _share(glow)},
    "PRIM_ALPHA_MODE": lambda mode, cutoff: {
        "alpha_mode": ALPHA_MODES[_choice(ALPHA_MODES, mode, 1)],
        "alpha_cutoff": int(_within(cutoff, 0, 255)),
    },
    "PRIM_NORMAL": partial(_map, "normal"),
    "PRIM_SPECULAR": _specular,
    "PRIM_RENDER_MATERIAL": lambda name: {"pbr": False, "pbr_id": name.replace(NO_ID, "")},
    **{name: partial(_gltf, field) for field, (name, _) in GLTF_RULES.items()},
    TEXTURE_ANIM: lambda *values: {"animation": animation_of(*map(int, values[:3]), *values[3:])},
}


def _flexi(on: int, softness: int, *values: Any) -> Flexi | None:
    gravity, drag, wind, tension, force = values
    amounts = (_within(amount, 0, 10) for amount in (drag, wind, tension))
    pushes = tuple(_within(push, -10, 10) for push in force)
    return (
        Flexi._make((int(_within(softness, 0, 3)), _within(gravity, -10, 10), *amounts, pushes))
        if on
        else None
    )


def _light(on: int, color: Any, intensity: float, radius: float, falloff: float) -> Light | None:
    return (
        Light(_color(color), _share(intensity), _within(radius, 0, 20), _within(falloff, 0, 2))
        if on
        else None
    )


def _projector(name: str, field_of_view: float, focus: float, ambiance: float) -> Projector | None:
    amounts = _within(field_of_view, 0, 3), _within(focus, -20, 20), _share(ambiance)
    return Projector("", *amounts)._replace(**_picture(name)) if name not in ("", NO_ID) else None


def _spin(axis: Any, rate: float, gain: float) -> Spin | None:
    velocity = tuple(_within(share * rate, -1e6, 1e6) for share in axis)
    return Spin(velocity) if gain and any(velocity) else None


# The field of Part that each sets, and to what.
PART_RULES: dict[str, tuple[str, Callable[..., Any]]] = {
    "PRIM_FLEXIBLE": ("flexi", _flexi),
    "PRIM_POINT_LIGHT": ("light", _light),
    "PRIM_PROJECTOR": ("projector", _projector),
    "PRIM_TEXT": (
        "hover_text",
        lambda text, color, alpha: HoverText(text, _color(color), _share(alpha)) if text else None,
    ),
    "PRIM_OMEGA": ("spin", _spin),
}
