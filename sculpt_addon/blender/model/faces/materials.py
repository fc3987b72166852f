"""The one material builder. Faces that look alike share a material, so ours are never changed while shared.

A material that the user has changed or renamed is theirs from then on: it is neither reused nor replaced.
"""

import itertools
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import bpy

from ....formats.records import from_json, to_json
from ....geometry.prim.face_settings import BLANK_FACE, FaceSettings, look_of, textures_of
from ...core.checksums import checksum
from ...core.text import MAX_NAME_BYTES, blenders_order, shortened
from .. import stored
from ..kinds import has
from ..types import Material
from . import looks, shading, store

_NUMBER = re.compile(r"\.\d+$")
_WATCHED_INPUTS = (
    *("Base Color", "Metallic", "Roughness", "IOR", "Alpha", "Specular IOR Level", "Subsurface Weight"),
    *("Transmission Weight", "Coat Weight", "Sheen Weight", "Emission Color", "Emission Strength"),
)


class Palette:
    """Finds and makes the materials of many faces, with one look through the file."""

    def __init__(self, is_named_by_look: bool = True, images: store.Images | None = None) -> None:
        self.is_named_by_look = is_named_by_look  # and not by number too, so that more faces can share each
        self.images = images
        self._earlier = {material.name: material for material in bpy.data.materials if not material.library}
        self._materials: dict[tuple[str, FaceSettings], Material] = {}
        self._latest: dict[tuple[bool, ...], Material] = {}  # by which of the fields are blank

    def prepare(self, faces: Iterable[FaceSettings]) -> None:
        """Make these faces' materials, named by look, in the order that is quickest."""
        for look in sorted(
            dict.fromkeys(map(look_of, faces)), key=lambda look: blenders_order(_name("", look))
        ):
            self.material(look)

    def material(self, face: FaceSettings, label: str = "") -> Material:
        key = label, look = "" if self.is_named_by_look else label, look_of(face)
        if key not in self._materials:
            name = _name(label, look)
            self._materials[key] = _find(name, look, self._earlier.get) or self._make(name, look)
        return self._materials[key]

    def _make(self, name: str, look: FaceSettings) -> Material:
        """From a copy of the most similar one, which takes the fewest changes."""
        kind = tuple(value == blank for value, blank in zip(look, BLANK_FACE, strict=True))
        material = self._latest[kind].copy() if kind in self._latest else bpy.data.materials.new(name)
        self._latest[kind] = _paint(material, name, look, self.images)
        return self._latest[kind]


def material_for(label: str, face: FaceSettings, spare: Material | None = None) -> Material:
    """A material that draws `face`, named after `label`. `spare`, which nothing else uses, may become it."""
    name = _name(label, look := look_of(face))
    found = _find(name, look, lambda name: bpy.data.materials.get((name, None)))
    return found or _paint(spare or bpy.data.materials.new(name), name, look)


@lru_cache(maxsize=1024)
def look_text(look: FaceSettings) -> str:
    """As a material keeps it: to four digits, and with no blank field, so that a new field changes none."""
    return to_json(_rounded(store.without_images(look)))


def _rounded(value: Any) -> Any:
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_rounded, value))
    return value if value is None or isinstance(value, str) else float(f"{value:.4g}")


def _find(name: str, look: FaceSettings, called: Callable[[str], Any]) -> Material | None:
    for number in itertools.count():
        material = called(f"{name}.{number:03}" if number else name)
        if material is None or draws(material, look):
            break
    return material


def _paint(material: Any, name: str, look: FaceSettings, known: store.Images | None = None) -> Material:
    if re.sub(_NUMBER, "", material.name) != name:
        material.name = name
    images = store.images_of([look], known)
    shading.paint(material, look, images)
    origin = material.prim_face
    store.point_at_images(origin, look, images)
    origin.look, origin.checksum, material.prim_version = look_text(look), _checksum(material), stored.VERSION
    return material


def _name(label: str, look: FaceSettings) -> str:
    name = ", ".join(filter(None, (label, looks.describe(look)))) or "Blank"
    return shortened(name, MAX_NAME_BYTES - len(".001"))


def draws(material: Material, face: FaceSettings) -> bool:
    """Whether `material` is one of ours, made for a face that looks like this."""
    text, look = has(material, "prim_face", "look"), look_of(face)
    return (
        bool(text)
        and material.prim_version > 1
        and from_json(FaceSettings, text) == from_json(FaceSettings, look_text(look))  # 3 may be written 3.0
        and store.image_names(material.prim_face) == textures_of(look)
        and is_ours(material)
    )


def is_ours(material: Material) -> bool:
    return bool(made := has(material, "prim_face", "checksum")) and made == _checksum(material)


def _checksum(material: Material) -> str:
    """Of what users commonly change, chosen to read the same in every release of Blender."""
    tree: Any = material.node_tree
    if tree is None:
        return ""
    facts = [re.sub(_NUMBER, "", material.name), len(tree.links), material.use_backface_culling]
    numbers = [*material.diffuse_color]
    images = [material.prim_face.image, *store.images_in(material.prim_face).values()]
    for node in sorted(tree.nodes, key=lambda node: node.type):
        facts += node.type, node.mute
        if node.type == "TEX_IMAGE":
            facts += node.image in images, node.interpolation, node.extension, node.projection
        for socket in _watched_sockets(node):
            value = socket.default_value
            numbers += [value] if isinstance(value, float) else value[:]
    return checksum(repr((facts, [round(number, 5) for number in numbers])).encode())


def _watched_sockets(node: bpy.types.Node) -> list[Any]:
    if node.type == "BSDF_PRINCIPLED":
        inputs = node.inputs
        return [inputs[name] for name in _WATCHED_INPUTS]
    if node.type == "MIX":
        return [socket for socket in node.inputs if socket.identifier in ("Factor_Float", "B_Color")]
    if node.type == "EMISSION":
        return [node.inputs["Color"], node.inputs["Strength"]]
    if node.type in ("MATH", "MIX_SHADER"):
        return [node.inputs[int(node.type == "MATH")]]
    if node.type == "MAPPING":  # ours change with the frame if they have drivers
        return [] if node.id_data.animation_data else node.inputs[1:]
    return [node.inputs["Scale"]] if "Scale" in node.inputs else []
