"""One of our materials in glTF, as Blender's exporter writes it, but with no picture decoded."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ....formats.glb import Json
from ....formats.linkset.pbr_material import TRANSFORM
from ....formats.web.looks import BASE, SURFACE, TINT, UNLIT
from ....formats.web.scene import Picture, Texture
from ....geometry.colors import to_linear
from ....geometry.prim.face_settings import FaceSettings, is_placed_apart, textures_of
from ...core.images import image_called
from ...model.faces import looks
from ...model.faces.reading import gltf_transforms, look_in
from ...model.faces.shading import has_alpha
from ...model.types import Material

_UNMOVED = {"offset": [0, 0], "scale": [1, 1], "rotation": 0}


def gltf_material(material: Material, picture_called: Callable[[str], Picture]) -> Json:
    look = looks.within_limits(look_in(material) or FaceSettings())
    transforms = gltf_transforms(material) if is_placed_apart(look) else {}
    infos: dict[str, Json] = {}
    for name, image in textures_of(look).items():
        is_moved = transforms.get(name, _UNMOVED) != _UNMOVED
        infos[name] = {"index": Texture(picture_called(image))}
        infos[name] |= {"extensions": {TRANSFORM: transforms[name]}} if is_moved else {}
    fields = _pbr(look, infos) if look.pbr else _legacy(look, infos)
    fields[SURFACE][TINT] = [*looks.tint_of(look), looks.opacity_of(look)]
    if (mode := looks.alpha_mode_of(look)) in ("BLEND", "MASK"):
        fields["alphaMode"] = mode
        fields["alphaCutoff"] = look.pbr.alpha_cutoff if look.pbr else look.alpha_cutoff / 255
    return _without_gaps(fields)


def _legacy(look: FaceSettings, infos: dict[str, Json]) -> Json:
    base = infos.get("texture")
    if look.fullbright and not look.glow:
        return {SURFACE: {BASE: base, "metallicFactor": 0}, "extensions": {UNLIT: {}}}
    roughness, metallic = looks.shine_of(look)
    fields: Json = {
        SURFACE: {BASE: base, "metallicFactor": metallic, "roughnessFactor": roughness},
        "normalTexture": infos.get("normal_texture"),
        "extensions": {},
    }
    if look.specular:
        fields["extensions"]["KHR_materials_specular"] = {
            "specularColorFactor": (2 * to_linear(np.array(look.specular_color))).tolist(),
            "specularColorTexture": infos.get("specular_texture"),
        }
    if look.glow:
        _emit(fields, looks.tint_of(look), look.glow + look.fullbright, base)
    elif base and looks.alpha_mode_of(look) == "EMISSIVE" and has_alpha(image_called(look.texture)):
        lit = Texture(replace(base["index"].picture, is_times_alpha=True))
        _emit(fields, looks.tint_of(look), 1, base | {"index": lit})
    return fields


def _pbr(look: FaceSettings, infos: dict[str, Json]) -> Json:
    pbr, base, packed = look.pbr, infos.get("pbr_base_texture"), infos.get("pbr_metallic_roughness_texture")
    assert pbr
    shine = {
        "metallicFactor": pbr.metallic,
        "roughnessFactor": pbr.roughness,
        "metallicRoughnessTexture": packed,
    }
    fields: Json = {
        SURFACE: {BASE: base} | shine,
        "normalTexture": infos.get("pbr_normal_texture"),
        "occlusionTexture": packed,
        "doubleSided": pbr.double_sided or None,
        "extensions": {},
    }
    if any(pbr.emission):
        _emit(fields, pbr.emission, 1 + look.glow, infos.get("pbr_emissive_texture"))
    elif look.glow:
        _emit(fields, pbr.color, look.glow, base)
    return fields


def _emit(fields: Json, color: tuple[float, ...], strength: float, info: Json | None) -> None:
    emitted = np.array(color) * strength
    most = max(float(emitted.max()), 1)
    fields |= {"emissiveFactor": (emitted / most).tolist(), "emissiveTexture": info}
    if most > 1:
        fields["extensions"]["KHR_materials_emissive_strength"] = {"emissiveStrength": most}


def _without_gaps(fields: Json) -> Json:
    return {
        key: _without_gaps(value) if isinstance(value, dict) else value
        for key, value in fields.items()
        if value is not None and (key, value) != ("extensions", {})
    }
