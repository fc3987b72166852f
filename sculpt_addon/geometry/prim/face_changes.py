"""What a change to some of a face's values does to the others."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..colors import to_linear
from .face_settings import (
    Animation,
    FaceSettings,
    Pbr,
    TextureMap,
    placing_of,
    value_of,
    with_values,
    without_stale_ids,
)
from .uv_matrices import face_matrix, map_matrix, nearest_placing

_SWITCHES, _IDS = {"pbr", "animation"}, {"pbr_id", "pbr_override"}


def changed(old: FaceSettings, values: Mapping[str, Any]) -> FaceSettings:
    """`values` go by their flat names. "pbr" and "animation" may also be True or False."""
    implied: dict[str, Any] = {}
    if not old.pbr and (values.get("pbr") or any(name.startswith("pbr_") for name in values.keys() - _IDS)):
        implied["pbr"] = _as_pbr(old)
    for name, value in values.items():
        if name.endswith("texture") and (not value or value != value_of(old, name)):
            implied[f"{name}_id"] = ""
    face = with_values(
        old, implied | {name: value for name, value in values.items() if name not in _SWITCHES}
    )
    for name in ("normal", "specular"):
        if (each := getattr(face, name)) and not each.is_set and f"{name}_texture" in values:
            face = with_values(face, {name: None})
        elif each and not (
            getattr(old, name) or name in values
        ):  # a new map lies as the texture does, unless told otherwise
            placing = {f"{name}_{field}": value for field, value in placing_of(face).items()}
            face = with_values(face, {key: values.get(key, value) for key, value in placing.items()})
    for name in _SWITCHES & values.keys():
        value = values[name]
        face = with_values(
            face, {name: getattr(face, name) or Animation() if value is True else value or None}
        )
    return without_stale_ids(old, face)._replace(**{name: values[name] for name in _IDS & values.keys()})


def _as_pbr(face: FaceSettings) -> Pbr:
    """One that looks much like the face."""
    placing = nearest_placing("pbr", face_matrix(face))
    base = TextureMap(face.texture, texture_id=face.texture_id if face.texture else "", **placing)
    unset, normal = TextureMap(**placing), face.normal
    if normal:
        normal = normal._replace(**nearest_placing("pbr", map_matrix("normal", normal)))
    red, green, blue = to_linear(np.array(face.color)).round(6).tolist()
    is_masked = face.alpha_mode == "MASK" and face.alpha == 1
    return Pbr(
        *(base, normal or unset, unset, unset),
        color=(red, green, blue),
        alpha=face.alpha,
        metallic=0.0,
        roughness=0.5,
        alpha_mode="MASK" if is_masked else "BLEND" if face.alpha < 1 else "OPAQUE",
        alpha_cutoff=face.alpha_cutoff / 255 if is_masked else 0.5,
    )
