"""The asset that holds a face's alpha mode and its normal and specular maps: an LLSD map."""

from typing import Any
from uuid import UUID

import llsd

from ...geometry.prim.face_settings import ALPHA_MODES, BLANK_FACE, FaceSettings, TextureMap
from .extra_params import as_byte, finite
from .llsd_values import uuid
from .model import NO_ID

_STEPS = 10_000
_MAPS = {"normal": "Norm", "specular": "Spec"}
_BYTES = {"alpha_cutoff": "AlphaMaskCutoff", "gloss": "SpecExp", "environment": "EnvIntensity"}


def read_material(values: Any) -> dict[str, Any]:
    """Fields of FaceSettings. Call it inside `interpreting`."""
    red, green, blue = (int(channel) % 256 / 255 for channel in values.get("SpecColor", (255,) * 3)[:3])
    mode = int(values.get("DiffuseAlphaMode", 1))
    return (
        {field: int(values.get(key, getattr(BLANK_FACE, field))) % 256 for field, key in _BYTES.items()}
        | {field: _map(values, prefix) for field, prefix in _MAPS.items()}
        | {
            "specular_color": (red, green, blue),
            "alpha_mode": dict(enumerate(ALPHA_MODES)).get(mode, "BLEND"),
        }
    )


def material_bytes(face: FaceSettings) -> bytes:
    values: dict[str, Any] = {key: int(getattr(face, field)) for field, key in _BYTES.items()}
    values["DiffuseAlphaMode"] = ALPHA_MODES.index(face.alpha_mode)
    values["SpecColor"] = [*map(as_byte, face.specular_color), 255]
    for field, prefix in _MAPS.items():
        each = getattr(face, field)
        each = each if each and each.texture_id else TextureMap(texture_id=NO_ID)
        values[f"{prefix}Map"] = UUID(each.texture_id)
        for key, amount in zip(_keys(prefix), (*each.repeats, *each.offset, each.rotation), strict=True):
            values[key] = min(max(round(amount * _STEPS), -(2**31)), 2**31 - 1)
    return llsd.format_xml(dict(sorted(values.items()))).partition(b"?>")[2]


def _keys(prefix: str) -> list[str]:
    return [prefix + name for name in ("RepeatX", "RepeatY", "OffsetX", "OffsetY", "Rotation")]


def _map(values: Any, prefix: str) -> TextureMap | None:
    key = str(uuid(values.get(f"{prefix}Map")))
    amounts = (values.get(name, _STEPS * ("Repeat" in name)) / _STEPS for name in _keys(prefix))
    across, up, right, above, rotation = finite(amounts)
    return None if key == NO_ID else TextureMap("", (across, up), (right, above), rotation, key)
