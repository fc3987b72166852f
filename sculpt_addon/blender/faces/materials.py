"""The one material builder. Faces that look alike share a material, so ours are never changed while shared.

A material that the user has changed or renamed is theirs from then on: it is neither reused nor replaced.
"""

import itertools
import re
from typing import Any

import bpy

from ...geometry.prim.face_settings import BUMPS, SHINY, FaceSettings
from ..checksums import checksum
from ..text import MAX_NAME_BYTES, shortened
from . import shading, store

_WATCHED_INPUTS = (
    *("Base Color", "Metallic", "Roughness", "IOR", "Alpha", "Specular IOR Level", "Subsurface Weight"),
    *("Transmission Weight", "Coat Weight", "Sheen Weight", "Emission Color", "Emission Strength"),
)


class Palette:
    """The materials of one import, each looked up once. Named by look alone, more faces can share each."""

    def __init__(self, is_named_by_look: bool = True) -> None:
        self.is_named_by_look = is_named_by_look
        self._materials: dict[tuple[str, str, str], Any] = {}

    def material(self, face: FaceSettings, label: str = "") -> Any:
        label = "" if self.is_named_by_look else label
        key = label, face.texture, look_of(face)
        if key not in self._materials:
            self._materials[key] = material_for(label, face)
        return self._materials[key]


def material_for(label: str, face: FaceSettings, spare: Any = None) -> Any:
    """A material that draws `face`, named after `label`. `spare`, which nothing else uses, may become it."""
    name = _name(label, _within_limits(face))
    for number in itertools.count():
        material = bpy.data.materials.get((f"{name}.{number:03}" if number else name, None))
        if material is None:
            break
        if draws(material, face):
            return material
    material = spare or bpy.data.materials.new(name)
    if spare:
        material.name = name
    image = store.image_of(face)
    shading.paint(material, _within_limits(face), image)
    origin = material.prim_face
    origin.look, origin.image, origin.checksum = look_of(face), image, _checksum(material, image)
    return material


def look_of(face: FaceSettings) -> str:
    """All that a face's material shows, besides the texture."""
    values = (*face.color, face.alpha, face.shiny, face.fullbright, face.bump, face.glow)
    return " ".join(f"{value:.4g}" for value in values)


def draws(material: Any, face: FaceSettings) -> bool:
    """Whether `material` is one of ours, made for a face that looks like this."""
    origin = material.prim_face
    return (
        origin.look == look_of(face)
        and getattr(origin.image, "name", "") == face.texture
        and is_ours(material)
    )


def is_ours(material: Any) -> bool:
    origin = material.prim_face
    return bool(origin.checksum) and origin.checksum == _checksum(material, origin.image)


def _within_limits(face: FaceSettings) -> FaceSettings:
    """Files can hold any number, or none."""
    red, green, blue, alpha, glow = (
        min(it, 1) if it > 0 else 0 for it in (*face.color, face.alpha, face.glow)
    )
    return face._replace(color=(red, green, blue), alpha=alpha, glow=glow, shiny=face.shiny % len(SHINY))


def _checksum(material: Any, image: Any) -> str:
    """Of what users commonly change, chosen to read the same in every release of Blender."""
    tree = material.node_tree
    if tree is None:
        return ""
    facts = [re.sub(r"\.\d+$", "", material.name), len(tree.links), material.use_backface_culling]
    numbers = [*material.diffuse_color]
    for node in sorted(tree.nodes, key=lambda node: node.type):
        facts += node.type, node.mute
        if node.type == "TEX_IMAGE":
            facts += node.image == image, node.interpolation, node.extension, node.projection
        for socket in _watched_sockets(node):
            value = socket.default_value
            numbers += [value] if isinstance(value, float) else value
    return checksum(repr((facts, [round(number, 5) for number in numbers])).encode())


def _watched_sockets(node: Any) -> list[Any]:
    if node.type == "BSDF_PRINCIPLED":
        inputs = node.inputs
        return [inputs[name] for name in _WATCHED_INPUTS]
    if node.type == "MIX":
        return [socket for socket in node.inputs if socket.identifier in ("Factor_Float", "B_Color")]
    if node.type == "EMISSION":
        return [node.inputs["Color"], node.inputs["Strength"]]
    if node.type in ("MATH", "MIX_SHADER"):
        return [node.inputs[int(node.type == "MATH")]]
    return [node.inputs["Scale"]] if "Scale" in node.inputs else []


def _name(label: str, face: FaceSettings) -> str:
    """Such as "0 Top, brick #FF8000 50%"."""
    color = "#" + "".join(f"{round(255 * channel):02X}" for channel in face.color)
    notes = [
        (face.texture, re.sub(r"\.\w+$", "", face.texture)[:36]),
        (color != "#FFFFFF", color),
        (face.alpha < 1, f"{face.alpha:.0%}"),
        (face.fullbright, "bright"),
        (face.glow, f"glow {face.glow:.0%}"),
        (face.shiny, f"{SHINY[face.shiny].lower()} shine"),
        (0 < face.bump < len(BUMPS), f"{BUMPS[face.bump % len(BUMPS)].lower()} bump"),
    ]
    look = " ".join(note for applies, note in notes if applies)
    name = ", ".join(filter(None, (label, look))) or "Blank"
    return shortened(name, MAX_NAME_BYTES - len(".001"))
