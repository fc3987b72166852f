"""Reading a mesh's base colour at any spot, by following its materials' nodes. Colours here are linear."""

from functools import cache
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....errors import FileError, PrimwrightError, ShapeError
from ....geometry.colors import sample_picture, to_linear
from ...core import images, meshes
from ...model.types import Object

_UNPAINTED = (0.8, 0.8, 0.8)  # as Blender draws a face with no material
_ADVICE = "To get it, select both the mesh and the sculpt, and press Bake"


class Spots(NamedTuple):
    corners: np.ndarray  # (N, 3): those of each spot's triangle
    weights: np.ndarray  # (N, 3)


class ColorReader:
    def __init__(self, source: Object, mesh: bpy.types.Mesh) -> None:
        self.problems: set[str] = set()
        self._mesh: Any = mesh
        self._materials = meshes.shown_materials(source, mesh)
        self._pixels = cache(images.read_pixels)
        self._corner_values = cache(self._read_corner_values)

    def read(self, slot: int, spots: Spots) -> np.ndarray:
        """(N, 3) or, for a plain colour, (3,)."""
        material = self._materials[min(slot, len(self._materials) - 1)] if self._materials else None
        socket = _color_socket(material)
        if socket is not None and socket.is_linked:
            try:
                return self._value(socket, spots)[..., :3]
            except PrimwrightError as error:
                self.problems.add(f"{material.name} is carried over as a plain colour, because {error}")
                return np.array(material.diffuse_color[:3])
        plain = socket.default_value if socket else material.diffuse_color if material else _UNPAINTED
        painted = self._mesh.color_attributes.active_color_name
        if (
            painted in self._mesh.color_attributes and np.ptp(plain[:3]) == 0
        ):  # painted, with no node to show it
            return self._attribute(painted, spots)[:, :3]
        return np.array(plain[:3])

    def _value(self, socket: Any, spots: Spots) -> np.ndarray:
        """(N, K), or (K,) if it is the same everywhere."""
        if not socket.is_linked:
            return np.array(socket.default_value, ndmin=1)
        node, output = socket.links[0].from_node, socket.links[0].from_socket
        if node.type == "REROUTE":
            return self._value(node.inputs[0], spots)
        if node.type in {"RGB", "VALUE"}:
            return np.array(output.default_value, ndmin=1)
        if node.type in {"TEX_IMAGE", "VERTEX_COLOR", "ATTRIBUTE"} and output.identifier in {
            "Color",
            "Alpha",
        }:
            colors = self._picture(node, spots) if node.type == "TEX_IMAGE" else self._painted(node, spots)
            return colors[:, 3:] if output.identifier == "Alpha" else colors[:, :3]
        if node.type == "UVMAP" or (node.type == "TEX_COORD" and output.identifier == "UV"):
            return self._uvs(getattr(node, "uv_map", ""), spots)
        if node.type == "MAPPING" and node.vector_type == "POINT":
            uvs, shift, turn, scale = (self._value(each, spots) for each in node.inputs)
            turned = (uvs[..., :2] * scale[..., :2]) @ [1, 1j] * np.exp(1j * turn[..., 2])
            return np.stack([turned.real, turned.imag], axis=-1) + shift[..., :2]
        if node.type in {"MIX", "MIX_RGB"} and node.blend_type in {"MIX", "MULTIPLY"}:
            share, a, b = (self._value(each, spots)[..., :3] for each in node.inputs if each.enabled)
            return a + share.mean(axis=-1, keepdims=True).clip(0, 1) * (
                (b if node.blend_type == "MIX" else a * b) - a
            )
        raise ShapeError(f"its {node.bl_label} node cannot be read. {_ADVICE}")

    def _picture(self, node: Any, spots: Spots) -> np.ndarray:
        if node.image is None or node.projection != "FLAT":
            raise FileError(f"an Image Texture node has no flat picture. {_ADVICE}")
        vector = node.inputs["Vector"]
        uvs = self._value(vector, spots) if vector.is_linked else self._uvs("", spots)
        uvs = np.broadcast_to(uvs[..., :2], (len(spots.corners), 2))
        colors = sample_picture(
            self._pixels(node.image), uvs, node.extension, node.interpolation != "Closest"
        )
        if not node.image.is_float and node.image.colorspace_settings.name == "sRGB":
            colors[:, :3] = to_linear(colors[:, :3])
        return colors

    def _painted(self, node: Any, spots: Spots) -> np.ndarray:
        layers = self._mesh.color_attributes
        name = (
            node.attribute_name if node.type == "ATTRIBUTE" else node.layer_name or layers.default_color_name
        )
        if name not in layers:
            raise ShapeError("the mesh lacks the colour attribute that it names")
        return self._attribute(name, spots)

    def _uvs(self, name: str, spots: Spots) -> np.ndarray:
        layers = self._mesh.uv_layers
        if not layers:
            raise ShapeError("it has a picture, but the mesh has no UVs. Unwrap it first")
        layer = layers.get(name) or next((each for each in layers if each.active_render), layers[0])
        return self._attribute(layer.name, spots)

    def _attribute(self, name: str, spots: Spots) -> np.ndarray:
        return np.einsum("nk,nki->ni", spots.weights, self._corner_values(name)[spots.corners])

    def _read_corner_values(self, name: str) -> np.ndarray:
        attribute = self._mesh.attributes[name]
        is_uv = attribute.data_type == "FLOAT2"
        values = meshes.read_array(attribute.data, "vector" if is_uv else "color", 2 if is_uv else 4)
        return values[meshes.read_faces(self._mesh)[0]] if attribute.domain == "POINT" else values


def _color_socket(material: bpy.types.Material | None) -> Any:
    """The colour input of the first shader behind the material's output, or None."""
    output: Any = material and material.node_tree and material.node_tree.get_output_node("ALL")
    sockets = [output.inputs["Surface"]] if output else []
    seen = set()
    for socket in sockets:
        if socket.type == "RGBA" or (socket.is_linked and socket.links[0].from_socket.type == "RGBA"):
            return socket
        node = socket.links[0].from_node if socket.is_linked else None
        if node and node not in seen and node.type != "BSDF_TRANSPARENT":
            seen.add(node)
            sockets += [
                each for each in node.inputs if each.type == "SHADER" or each.name in {"Base Color", "Color"}
            ]
    return None
