"""PBR materials: the asset, which wraps a glTF file with one material, and a face's override of it."""

import json
from collections.abc import Callable
from typing import Any
from uuid import UUID

import llsd

from ...geometry.prim.face_settings import PBR_ALPHA_MODES, PBR_MAPS, Pbr, TextureMap
from .binary_llsd import format_binary, parse_binary
from .llsd_values import real, share, uuid
from .model import NO_ID

TRANSFORM = "KHR_texture_transform"
_BANNER = b"<? LLSD/Binary ?>\n"
_MOST_VALUES = 1000
_REMOVED = "ffffffff-ffff-ffff-ffff-ffffffffffff"
_SLOTS = ("baseColorTexture", "normalTexture", "metallicRoughnessTexture", "emissiveTexture")
_INNER = (
    "baseColorTexture",
    "metallicRoughnessTexture",
    "baseColorFactor",
    "metallicFactor",
    "roughnessFactor",
)
# By their keys in an override: those in glTF.
_FACTORS = {
    "bc": "baseColorFactor",
    "ec": "emissiveFactor",
    "mf": "metallicFactor",
    "rf": "roughnessFactor",
    "am": "alphaMode",
    "ac": "alphaCutoff",
    "ds": "doubleSided",
}
_PLACING = {"o": "offset", "s": "scale", "r": "rotation"}


def read_asset(data: bytes) -> Pbr:
    """Call this and the other readers inside `interpreting`."""
    wrapper, _ = parse_binary(data.partition(b"\n")[2] if data.startswith(b"<?") else data, _MOST_VALUES)
    return read_gltf(wrapper["data"])


def read_gltf(text: str) -> Pbr:
    """Its images' URIs are UUIDs."""
    document = json.loads(text)
    material = document["materials"][0]
    material |= material.get("pbrMetallicRoughness", {})
    changes = {key: material[name] for key, name in _FACTORS.items() if name in material}
    changes["am"] = PBR_ALPHA_MODES.index(changes.get("am", "OPAQUE"))
    infos = [material.get(slot, {}) for slot in _SLOTS]
    sources = (info and document["textures"][info["index"]].get("source") for info in infos)
    changes["tex"] = [type(source) is int and document["images"][source].get("uri") for source in sources]
    transforms = (info.get("extensions", {}).get(TRANSFORM, {}) for info in infos)
    changes["ti"] = [
        {key: each[name] for key, name in _PLACING.items() if name in each} for each in transforms
    ]
    return _changed(Pbr(), changes)


def overridden(pbr: Pbr, override: str) -> Pbr:
    return _changed(pbr, llsd.parse_notation(override.encode("latin-1"))) if override else pbr


def asset_bytes(pbr: Pbr) -> bytes:
    text = json.dumps(gltf_document(pbr, lambda key: {"uri": key}), separators=(",", ":"))
    return _BANNER + format_binary({"data": text, "type": "GLTF 2.0", "version": "1.1"})


def gltf_document(pbr: Pbr, image: Callable[[str], dict[str, Any]]) -> dict[str, Any]:
    """Without the maps' placement, which in-world is the face's. `image` is given a texture's id."""
    values = {_FACTORS[key]: value for key, value in _factors(pbr).items()} | {"alphaMode": pbr.alpha_mode}
    if pbr.alpha_mode != "MASK":
        del values["alphaCutoff"]
    keys = list(dict.fromkeys(each.texture_id for each in pbr[:4] if each.texture_id))
    for slot, each in zip(_SLOTS, pbr[:4], strict=True):
        if each.texture_id:
            values[slot] = {"index": keys.index(each.texture_id)}
    if _SLOTS[2] in values:
        values["occlusionTexture"] = values[_SLOTS[2]]
    inner = {name: values.pop(name) for name in _INNER if name in values}
    document = {"asset": {"version": "2.0"}, "materials": [values | {"pbrMetallicRoughness": inner}]}
    pictures = {"images": [*map(image, keys)], "textures": [{"source": n} for n in range(len(keys))]}
    return document | (pictures if keys else {})


def override_text(base: Pbr, pbr: Pbr) -> str:
    """What makes `pbr` of `base`; empty if they differ by no more than rounding."""
    changes = _differences(_factors(base), _factors(pbr))
    maps = list(zip(base[:4], pbr[:4], strict=True))
    textures = [
        None if old.texture_id == new.texture_id else UUID(new.texture_id or _REMOVED) for old, new in maps
    ]
    transforms = [_differences(_placing(old), _placing(new)) for old, new in maps]
    changes |= {key: values for key, values in (("tex", textures), ("ti", transforms)) if any(values)}
    return llsd.format_notation(changes).decode() if changes else ""


def _factors(pbr: Pbr) -> dict[str, Any]:
    shares = {"mf": pbr.metallic, "rf": pbr.roughness, "ac": pbr.alpha_cutoff}
    return {key: _tidy(value) for key, value in shares.items()} | {
        "bc": [*map(_tidy, (*pbr.color, pbr.alpha))],
        "ec": [*map(_tidy, pbr.emission)],
        "am": PBR_ALPHA_MODES.index(pbr.alpha_mode),
        "ds": bool(pbr.double_sided),
    }


def _placing(each: TextureMap) -> dict[str, Any]:
    return {"o": [*map(_tidy, each.offset)], "s": [*map(_tidy, each.repeats)], "r": _tidy(each.rotation)}


def _tidy(value: float) -> float:
    return round(float(value), 6)


def _differences(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in new.items() if value != old[key]}


def _changed(pbr: Pbr, changes: Any) -> Pbr:
    values = _factors(pbr) | {key: value for key, value in changes.items() if value is not None}
    red, green, blue, alpha = map(share, values["bc"])
    emission: Any = tuple(share(values["ec"][channel]) for channel in range(3))
    textures, transforms = ([*values.get(key, ()), *[None] * 4] for key in ("tex", "ti"))
    maps = map(_changed_map, pbr[:4], textures, transforms)
    return Pbr(
        **dict(zip(PBR_MAPS, maps, strict=True)),
        color=(red, green, blue),
        alpha=alpha,
        metallic=share(values["mf"]),
        roughness=share(values["rf"]),
        emission=emission,
        alpha_mode=PBR_ALPHA_MODES[values["am"]],
        alpha_cutoff=share(values["ac"]),
        double_sided=bool(values["ds"]),
    )


def _changed_map(each: TextureMap, texture: object, transform: Any) -> TextureMap:
    key, values = str(uuid(texture)), _placing(each) | (transform or {})
    (right, above), (across, up) = map(real, values["o"]), map(real, values["s"])
    key = {NO_ID: each.texture_id, _REMOVED: ""}.get(key, key)
    return TextureMap("", (across, up), (right, above), real(values["r"]), key)
