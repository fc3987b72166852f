"""What a face can take from a material of the user's: a PBR material, and a plain look for older viewers."""

from typing import Any, NamedTuple

import numpy as np

from ....formats.records import from_json
from ....geometry.colors import to_srgb
from ....geometry.prim.face_settings import (
    LOOK,
    FaceSettings,
    Pbr,
    TextureMap,
    is_placed_apart,
    maps_of,
    placing_of,
    textures_of,
    value_of,
    with_values,
    without_stale_ids,
)
from ....geometry.prim.refit import remapped
from ....geometry.prim.uv_matrices import face_matrix, map_matrix, nearest_placing
from ...core.formulas import is_group
from ..controls.faces import PICTURES
from ..kinds import has
from ..types import Material
from . import looks, shading, store
from .materials import draws, is_ours
from .node_groups import NORMAL_MAP
from .node_reader import ALPHA, NodeReader, Term, feeder_of

_VISIBLE_ERROR = 0.01  # of a picture's width
_BEYOND_PBR = ("Transmission Weight", "Subsurface Weight", "Coat Weight", "Sheen Weight")


class Reading(NamedTuple):
    face: FaceSettings
    is_whole: bool = True  # and not merely the nearest that a face can show


def face_shown(material: Material | None, face: FaceSettings) -> Reading:
    """`face` as it looks with `material` in its slot."""
    if material is None or draws(material, face):
        return Reading(face)
    shown, is_whole = _with_look(face, material), True
    if not is_ours(material):
        shown, is_whole = _with_nodes(shown, material)
    for name in ("texture", *(f"{each}_texture" for each in maps_of(shown))):  # a picture keeps its id
        is_same = value_of(shown, name) == value_of(face, name) and (
            name == "texture" or value_of(shown, name)
        )
        if is_same or name == "texture":
            shown = with_values(shown, {f"{name}_id": value_of(face, f"{name}_id") if is_same else ""})
    return Reading(without_stale_ids(face, shown), is_whole)


def look_in(material: Material) -> FaceSettings | None:
    """What we made the material for, if we made it."""
    if not (text := has(material, "prim_face", "look")):
        return None
    return with_values(from_json(FaceSettings, text), store.image_names(material.prim_face))


def gltf_transforms(material: Material) -> dict[str, dict[str, Any]]:
    """Where one of our materials now puts each picture, by names such as "texture"."""
    reader, transforms = NodeReader(material), {}
    nodes = {node.label: node for node in material.node_tree.nodes if node.type == "TEX_IMAGE"}
    for name, (label, _) in PICTURES.items():
        if label in nodes:
            placing = nearest_placing("pbr", reader.mapping_of(nodes[label]))
            transforms[name] = {
                "offset": [*placing["offset"]],
                "scale": [*placing["repeats"]],
                "rotation": placing["rotation"],
            }
    return transforms


def _with_look(face: FaceSettings, material: Material) -> FaceSettings:
    if (look := look_in(material)) is None:
        return face._replace(animation=None)
    fields = ("pbr", "animation", "glow") if look.pbr else LOOK
    shown = face._replace(**{field: getattr(look, field) for field in fields})
    if look.animation:
        return shown
    # The material moves its maps from the UVs that it expects, and it is given this face's.
    change = np.linalg.pinv(face_matrix(look)) @ face_matrix(face)
    for name, each in maps_of(look).items():
        placing = placing_of(face)
        if is_placed_apart(look):
            is_same = placing_of(look) == placing_of(face)
            placing = placing_of(each) if is_same else nearest_placing(name, map_matrix(name, each) @ change)
        shown = with_values(shown, {name: each._replace(**placing)})
    return shown


def _with_nodes(face: FaceSettings, material: Material) -> Reading:
    """One of ours of which only the colour, the picture or the alpha was changed stays plain."""
    nodes, look = NodeReader(material), look_in(material)
    is_pbr = nodes.principled and (look is None or look.pbr or _has_other_surface(nodes.principled, look))
    pbr = _PbrReader(nodes, face).read(not material.use_backface_culling) if is_pbr else None
    color, alpha = nodes.color, nodes.alpha
    nodes.is_whole &= alpha.picture is None or (
        alpha.channel == ALPHA and _is_same(alpha.picture, color.picture)
    )
    plain = face._replace(
        texture=color.picture.image.name_full if color.picture else "",
        color=tuple(to_srgb(color.factor).round(5).tolist()),
        alpha=_share(alpha.factor) if alpha.cutoff is None else 1.0,
        pbr=pbr,
        **_alpha_mode(color, alpha, face),
    )
    if look is None:
        plain = plain._replace(normal=None, specular=None)
    if color.picture and not face.animation:
        plain, error = remapped(plain, nodes.mapping_of(color.picture)[:2])
        nodes.is_whole &= error < _VISIBLE_ERROR or bool(pbr)
    return Reading(plain, bool(nodes.is_whole))


def _alpha_mode(color: Term, alpha: Term, face: FaceSettings) -> dict[str, Any]:
    if alpha.picture and alpha.cutoff is not None:
        return {"alpha_mode": "MASK", "alpha_cutoff": round(255 * _share(alpha.cutoff / (alpha.factor or 1)))}
    if color.picture and not alpha.picture and shading.has_alpha(color.picture.image):
        return {"alpha_mode": "EMISSIVE" if face.alpha_mode == "EMISSIVE" else "NONE"}
    return {"alpha_mode": "BLEND"} if alpha.picture else {}


def _has_other_surface(shader: Any, look: FaceSettings) -> bool:
    """Than the one that we gave it."""
    shine = zip((shader.inputs["Roughness"], shader.inputs["Metallic"]), looks.shine_of(look), strict=True)
    return (
        any(
            not look.specular if each.is_linked else abs(each.default_value - ours) > 1e-3
            for each, ours in shine
        )
        or (shader.inputs["Normal"].is_linked and not look.normal)
        or (shader.inputs["Emission Strength"].default_value > 0 and not look.glow)
    )


class _PbrReader:
    def __init__(self, nodes: NodeReader, face: FaceSettings) -> None:
        self.nodes, self.face, self.inputs = nodes, face, nodes.principled.inputs

    def read(self, double_sided: bool) -> Pbr:
        nodes, inputs = self.nodes, self.inputs
        color, alpha = nodes.color, nodes.alpha
        roughness = nodes.number_in(inputs["Roughness"], unknown=0.5)
        metallic = nodes.number_in(inputs["Metallic"], unknown=0.0)
        strength = nodes.number_in(inputs["Emission Strength"], unknown=0.0).factor
        emission = nodes.color_in(inputs["Emission Color"]) if strength else Term(np.zeros(3))
        emitted = emission.factor * strength
        nodes.is_whole &= not any(
            inputs[name].is_linked or inputs[name].default_value for name in _BEYOND_PBR
        )
        is_clear = alpha.factor < 1 or (alpha.picture and shading.has_alpha(alpha.picture.image))
        return Pbr(
            self._map("pbr_base", color.picture),
            self._map("pbr_normal", self._normal()),
            self._packed(roughness, metallic),
            self._map("pbr_emissive", emission.picture),
            color=_color(color.factor),
            alpha=_share(alpha.factor),
            metallic=_share(metallic.factor),
            roughness=_share(roughness.factor),
            emission=_color(emitted / max(emitted.max(), 1)),
            alpha_mode="MASK" if alpha.cutoff is not None else "BLEND" if is_clear else "OPAQUE",
            alpha_cutoff=0.5 if alpha.cutoff is None else round(_share(alpha.cutoff), 5),
            double_sided=double_sided,
        )

    def _normal(self) -> Any:
        node, _ = feeder_of(self.inputs["Normal"])
        if node and node.type == "GROUP" and is_group(node.node_tree, NORMAL_MAP):
            return self.nodes.color_in(node.inputs["Color"]).picture
        if node is None or node.type != "NORMAL_MAP" or node.space != "TANGENT":
            self.nodes.is_whole &= node is None
            return None
        self.nodes.is_whole &= self.nodes.number_in(node.inputs["Strength"]) == Term(1.0)
        return self.nodes.color_in(node.inputs["Color"]).picture

    def _packed(self, roughness: Term, metallic: Term) -> TextureMap:
        """In-world the red is occlusion, so only a picture that the face had already is taken as it is."""
        name, terms = "pbr_metallic_roughness", (roughness, metallic)
        each = self._map(name, roughness.picture or metallic.picture)
        if roughness.picture and metallic.picture:
            places = [self.nodes.mapping_of(term.picture) for term in terms]
            self.nodes.is_whole &= np.allclose(places[0], places[1])
        channels = tuple(
            (term.picture.image.name_full, term.channel) if term.picture else ("", 0) for term in terms
        )
        had = textures_of(self.face).get(f"{name}_texture")
        if not each.texture or channels == ((had, 1), (had, 2)):
            return each
        return each._replace(texture="", channels=(("", 0), *channels))

    def _map(self, name: str, picture: Any) -> TextureMap:
        if picture is None:
            return TextureMap()
        own = value_of(self.face, name)._replace(texture=picture.image.name_full, texture_id="")
        if self.face.animation:  # whose nodes are still ours
            return own
        matrix = self.nodes.mapping_of(picture) @ face_matrix(self.face)
        if np.abs(map_matrix(name, own) - matrix).max() > 1e-4:
            own = own._replace(**nearest_placing(name, matrix))
        self.nodes.is_whole &= np.abs(map_matrix(name, own) - matrix)[:2, :2].max() < _VISIBLE_ERROR
        return own


def _is_same(picture: Any, other: Any) -> bool:
    return other is not None and picture.image == other.image


def _share(value: float) -> float:
    return round(min(max(float(value), 0.0), 1.0), 6)


def _color(values: np.ndarray) -> Any:
    return tuple(map(_share, values))
