"""What a face can take from a material of the user's: its colour, its picture and its alpha."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ....formats.records import from_json
from ....geometry.colors import to_srgb
from ....geometry.prim.face_settings import LOOK, FaceSettings
from ....geometry.prim.refit import remapped
from ..controls.faces import IMAGE_POINTERS
from ..kinds import has
from ..types import Material
from . import store
from .materials import draws, is_ours

_MOST_DEPTH = 32  # links can be made to run in a circle


class Reading(NamedTuple):
    face: FaceSettings
    is_whole: bool = True  # and not merely the nearest that a face can show


def face_shown(material: Material | None, face: FaceSettings) -> Reading:
    """`face` as it looks with `material` in its slot."""
    if material is None or draws(material, face):
        return Reading(face)
    shown, is_whole = _with_look(face, material), True
    if not is_ours(material):
        shown, is_whole = _NodeReader(material).applied_to(shown)
    return Reading(shown if shown.texture == face.texture else shown._replace(texture_id=""), is_whole)


def _with_look(face: FaceSettings, material: Material) -> FaceSettings:
    """With the look that we made the material for, if we made it."""
    if not (text := has(material, "prim_face", "look")):
        return face
    look = from_json(FaceSettings, text)
    images: dict[str, Any] = dict(zip(IMAGE_POINTERS, store.image_names(material.prim_face), strict=True))
    return face._replace(**{field: getattr(look, field) for field in LOOK} | images)


class _NodeReader:
    """Follows the nodes back from the output, as far as they are a picture times a colour."""

    def __init__(self, material: Any) -> None:
        self.is_whole = True
        self.picture: Any = None  # the Image Texture node
        self.plain: Any = material.diffuse_color[:3]
        alpha: float = material.diffuse_color[3]
        has_nodes = material.node_tree and (bpy.app.version >= (5, 0, 0) or material.use_nodes)
        output = material.node_tree.get_output_node("EEVEE") if has_nodes else None
        self.color, self.alpha = self._shader(output.inputs["Surface"], 0) if output else (self.plain, alpha)

    def applied_to(self, face: FaceSettings) -> Reading:
        color = tuple(to_srgb(np.array(self.color)).round(5).tolist())
        texture = self.picture.image.name_full if self.picture else ""
        face = face._replace(texture=texture, color=color, alpha=min(max(self.alpha, 0.0), 1.0))
        if self.picture:
            face, error = remapped(face, self._mapping(self.picture.inputs["Vector"], 0)[:2])
            self.is_whole &= error < 0.01 and self.picture.projection == "FLAT"
        return Reading(face, self.is_whole)

    def _shader(self, socket: Any, depth: int) -> tuple[Any, float]:
        """The linear colour and the alpha."""
        node, _ = _source(socket, depth)
        if node and node.type == "BSDF_TRANSPARENT":
            return self.plain, 0.0
        if node and node.type == "MIX_SHADER":
            (first, low), (second, high) = (self._shader(each, depth + 1) for each in node.inputs[1:])
            share = 1.0 if low == high else self._number(node.inputs[0], depth + 1)
            self.is_whole &= not (low and high) or np.allclose(first, second)
            return second if high else first, low + (high - low) * share
        color = node and (node.inputs.get("Base Color") or node.inputs.get("Color"))
        if not color:
            self.is_whole = False
            return self.plain, 1.0
        alpha = node.inputs.get("Alpha")
        return self._color(color, depth + 1), self._number(alpha, depth + 1) if alpha else 1.0

    def _color(self, socket: Any, depth: int) -> np.ndarray:
        """(3,), by which any picture is multiplied."""
        node, output = _source(socket, depth)
        if node is None or node.type in ("RGB", "VALUE"):
            return np.resize(np.array((output or socket).default_value), 3)
        if node.type == "TEX_IMAGE" and node.image and output.identifier == "Color":
            self.is_whole &= self.picture in (None, node)
            self.picture = self.picture or node
            return np.ones(3)
        if node.type in ("MIX", "MIX_RGB") and output.type == "RGBA":
            factor, *inputs = (each for each in node.inputs if each.enabled)
            share = min(max(self._number(factor, depth + 1), 0), 1)
            if node.blend_type == "MIX" and share in (0, 1) and not factor.is_linked:
                return self._color(inputs[int(share)], depth + 1)
            first, second = (self._color(each, depth + 1) for each in inputs)
            is_product = node.blend_type == "MULTIPLY"
            self.is_whole &= not factor.is_linked and (
                is_product or (node.blend_type == "MIX" and not self.picture)
            )
            return first + share * ((first * second if is_product else second) - first)
        self.is_whole = False  # an adjustment, at best, of what comes into it
        inner = next((each for each in node.inputs if each.type == "RGBA" and each.is_linked), None)
        return self._color(inner, depth + 1) if inner else np.array(self.plain)

    def _number(self, socket: Any, depth: int) -> float:
        """By which any picture's own alpha is multiplied."""
        node, output = _source(socket, depth)
        if node is None or node.type == "VALUE":
            return float((output or socket).default_value)
        if node.type == "MATH" and node.operation == "MULTIPLY":
            return self._number(node.inputs[0], depth + 1) * self._number(node.inputs[1], depth + 1)
        self.is_whole &= node.type == "TEX_IMAGE" and output.identifier == "Alpha"
        return 1.0

    def _mapping(self, socket: Any, depth: int) -> np.ndarray:
        """(3, 3): what Mapping nodes do to the UVs."""
        node, output = _source(socket, depth)
        if node is None or node.type != "MAPPING":
            self.is_whole &= node is None or output.identifier == "UV"
            return np.eye(3)
        vector, kind = node.inputs["Vector"], node.vector_type
        self.is_whole &= [each for each in node.inputs if each.is_linked] == [vector]
        shift, angles, scale = (each.default_value for each in node.inputs[1:])
        cos, sin = np.cos(angles[2]), np.sin(angles[2])
        matrix = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) * (scale[0], scale[1], 1)
        matrix[:2, 2] = shift[:2] if kind in ("POINT", "TEXTURE") else 0
        return (np.linalg.pinv(matrix) if kind == "TEXTURE" else matrix) @ self._mapping(vector, depth + 1)


def _source(socket: Any, depth: int) -> tuple[Any, Any]:
    """The node and the output that feed `socket`, past reroutes and muted nodes, or two None."""
    for _ in range(depth, _MOST_DEPTH):
        link = next((link for link in socket.links if link.is_valid and not link.is_muted), None)
        if link is None:
            break
        node, output = link.from_node, link.from_socket
        if node.type != "REROUTE" and not node.mute:
            return node, output
        passing = (each.from_socket for each in node.internal_links if each.to_socket == output)
        if (socket := next(passing, None) if node.mute else node.inputs[0]) is None:
            break
    return None, None
