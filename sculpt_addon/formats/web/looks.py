"""Materials with their tints taken out, so that faces which differ only in colour share a draw call."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ...geometry.vectors import area_vectors, length
from ...geometry.web.primitive import COLOR, NORMAL, UV, Primitive
from ..glb import Json
from ..linkset.pbr_material import TRANSFORM
from .pictures import Packed, Use
from .scene import Picture, Texture, textures_in, with_textures

SURFACE, BASE, TINT, UNLIT = (
    "pbrMetallicRoughness",
    "baseColorTexture",
    "baseColorFactor",
    "KHR_materials_unlit",
)
_COLOR_SLOTS = (BASE, "emissiveTexture", "specularColorTexture", "sheenColorTexture")
_ALPHA_SLOTS = ("specularTexture", "sheenRoughnessTexture")
_SOLID, _CUT_OUT = 0.999, 0.4
_NEAREST = ("magFilter", 9728)
_MOST_MEASURED = 2000  # triangles


def mode_of(material: Json) -> str:
    return str(material.get("alphaMode", "OPAQUE"))


def tint_of(material: Json) -> np.ndarray:
    return np.array(material.get(SURFACE, {}).get(TINT, (1, 1, 1, 1)), np.float32)


def uses_of(material: Json, primitive: Primitive, matrix: np.ndarray) -> Iterator[tuple[Picture, Use]]:
    """For a copy of the primitive at `matrix` (4, 4)."""
    if not (found := textures_in(material)) or (mode_of(material) == "BLEND" and not tint_of(material)[3]):
        return
    triangles = primitive.triangles[:: 1 + len(primitive.triangles) // _MOST_MEASURED]
    area = length(area_vectors(primitive.positions[triangles] @ matrix[:3, :3].T)).sum()
    sides = np.diff(primitive.attributes[UV][triangles], axis=1)
    repeats = np.abs(np.linalg.det(sides)).sum() / 2
    for slot, info in found:
        across, up = info.get("extensions", {}).get(TRANSFORM, {}).get("scale", (1, 1))
        has_alpha = mode_of(material) != "OPAQUE" if slot == BASE else slot in _ALPHA_SLOTS
        covered = float(area / max(repeats * abs(across * up), 0.01))
        yield (
            info["index"].picture,
            Use(covered, has_alpha, slot not in _COLOR_SLOTS, _NEAREST in info["index"].sampler),
        )


class Looks:
    def __init__(self, materials: list[Json], packed: Mapping[Picture, Packed]) -> None:
        self.all: list[Json] = []
        self._materials, self._packed = materials, packed
        self._numbers: dict[str, int] = {}
        self._textures: dict[Texture, int] = {}

    def dressed(self, primitive: Primitive) -> Primitive | None:
        """With a look in place of its material, and its tint on its vertices. None if it cannot be seen."""
        source = self._materials[primitive.look]
        look = with_textures(source, lambda _, info: info if info["index"].picture in self._packed else None)
        colors, surface = primitive.attributes[COLOR] * tint_of(look), look.setdefault(SURFACE, {})
        surface.pop(TINT, None)
        base = self._packed[surface[BASE]["index"].picture] if BASE in surface else None
        if base and base.color is not None:
            colors, base, _ = colors * base.color, None, surface.pop(BASE)
        if (alpha := _alpha_fields(look, colors[:, 3], base)) is None:
            return None
        look = {
            key: value for key, value in look.items() if key not in ("alphaMode", "alphaCutoff", "extras")
        } | alpha
        if not alpha:
            colors[:, 3] = 1
        idle: dict[str, object] = {} if textures_in(look) else {UV: (0.0, 0.0)}
        if UNLIT in look.get("extensions", ()):
            idle[NORMAL] = (0.0, 0.0, 0.0)
        primitive = primitive.with_values({COLOR: colors.clip(0, 1).astype(np.float32)} | idle)
        return replace(primitive, look=self._number(look))

    def _number(self, look: Json) -> int:
        key = json.dumps(
            look | {"name": ""},
            sort_keys=True,
            default=lambda each: self._textures.setdefault(each, len(self._textures)),
        )
        if self._numbers.setdefault(key, len(self.all)) == len(self.all):
            self.all.append(look)
        return self._numbers[key]

    def are_blended(self) -> np.ndarray:
        return np.array([mode_of(each) == "BLEND" for each in self.all], bool)

    def are_opaque(self) -> np.ndarray:
        is_glass = ["KHR_materials_transmission" in each.get("extensions", ()) for each in self.all]
        return np.array([mode_of(each) == "OPAQUE" for each in self.all], bool) & ~np.array(is_glass, bool)

    def are_double_sided(self) -> np.ndarray:
        return np.array([each.get("doubleSided", False) for each in self.all], bool)


def _alpha_fields(material: Json, alphas: np.ndarray, base: Packed | None) -> Json | None:
    """The cheapest way to draw the same, or None if nothing would show. A cut-out needs no sorting."""
    mode, cutoff = mode_of(material), material.get("alphaCutoff", 0.5)
    least, most = (
        alphas.min() * (base.least_alpha if base else 1),
        alphas.max() * (base.most_alpha if base else 1),
    )
    if mode == "OPAQUE" or least >= (cutoff if mode == "MASK" else _SOLID):
        return {}
    if most == 0 or (mode == "MASK" and most < cutoff):
        return None
    if mode == "MASK":
        return {"alphaMode": mode, "alphaCutoff": cutoff}
    if base and base.is_cut_out and alphas.min() >= _SOLID:
        return {"alphaMode": "MASK", "alphaCutoff": _CUT_OUT}
    return {"alphaMode": mode}
