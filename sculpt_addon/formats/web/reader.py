"""Adding what Blender's glTF exporter wrote to a scene. What stands still loses its node."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from ...geometry.frames import transform
from ...geometry.rotations import from_quaternions
from ...geometry.web.primitive import COLOR, FACE_MAP, UV, Primitive
from .. import gltf
from ..glb import GlbReader, Json
from .scene import LIGHTS, Channel, Copy, Node, Picture, Scene, Shape, Skin, Texture, with_textures

_AT_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
_DRAWN = ("POSITION", "NORMAL", "TEXCOORD_", "JOINTS_", "WEIGHTS_", COLOR)
_PLAIN = {
    "pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.8, 0.8, 1], "metallicFactor": 0},
    "doubleSided": True,
}


class Source(NamedTuple):
    """What is known of the object that a node is named after."""

    linkset: str
    cell: float = 0.0
    is_instancer: bool = False


def add_exported(scene: Scene, data: bytes, sources: Mapping[str, Source]) -> None:
    _Reader(scene, GlbReader(data), sources).read()


class _Reader:
    def __init__(self, scene: Scene, file: GlbReader, sources: Mapping[str, Source]) -> None:
        self.scene, self.file, self.sources, self.document = scene, file, sources, file.document
        self.nodes: dict[int, Node] = {}
        self.shape, self.skin, self.picture = cache(self._shape), cache(self._skin), cache(self._picture)
        self.first_material = len(scene.materials)
        # The exporter writes every bone's every property, though most never change.
        self.changing = {
            _target(each)
            for clip in self.all("animations")
            for each in clip["channels"]
            if not self._stays_at_rest(*_target(each), clip["samplers"][each["sampler"]])
        }
        self.moving = {node for node, _ in self.changing}
        self.moving |= {joint for skin in self.all("skins") for joint in skin["joints"]}

    def all(self, kind: str) -> list[Json]:
        return list(self.document.get(kind, ()))

    def read(self) -> None:
        self.scene.materials += [
            with_textures(each, self._texture) for each in (*self.all("materials"), _PLAIN)
        ]
        for index in self.document["scenes"][0].get("nodes", ()):
            self._add(index, None, None, np.eye(4), Source(self.document["nodes"][index].get("name", "")))
        for index, node in self.nodes.items():
            if "skin" in (fields := self.document["nodes"][index]):
                node.skin = self.skin(fields["skin"])
        for clip in self.all("animations"):
            channels = [
                self._channel(*_target(each), clip["samplers"][each["sampler"]])
                for each in clip["channels"]
                if _target(each) in self.changing
            ]
            self.scene.animations.append((clip.get("name", ""), channels))

    def _add(
        self, index: int, parent: Node | None, frame: Node | None, matrix: np.ndarray, above: Source
    ) -> None:
        """`matrix` is the parent's place within `frame`."""
        fields = self.document["nodes"][index]
        name = fields.get("name", "")
        source = above if above.is_instancer else self.sources.get(name, Source(above.linkset))
        node = self.nodes[index] = Node(
            {key: fields[key] for key in _AT_REST if key in fields} | {"name": name}, parent, source.linkset
        )
        mesh = self.document["meshes"][fields["mesh"]] if "mesh" in fields else None
        if mesh and "targets" in mesh["primitives"][0]:
            names = mesh.get("extras", {}).get("targetNames", [])
            node.shape_keys = {"weights": mesh["weights"], "extras": {"targetNames": names}}
        if light := fields.get("extensions", {}).get(LIGHTS):
            node.light = self.document["extensions"][LIGHTS]["lights"][light["light"]]
        if text := fields.get("extras", {}).get(gltf.HOVER_TEXT):
            node.fields["extras"] = {gltf.HOVER_TEXT: text}
        if node.light or text or not (mesh or "children" in fields or above.is_instancer):
            self.scene.nodes.append(node)
        if index in self.moving or node.shape_keys or "skin" in fields:
            frame, matrix = node, np.eye(4)
        else:
            shift, turn, scale = (fields.get(*each) for each in _AT_REST.items())
            matrix = matrix @ transform(from_quaternions(turn)[0] * scale, shift)
        if mesh:
            self.scene.copies.append(
                Copy(self.shape(fields["mesh"], source.cell), matrix, frame, name, source.linkset)
            )
        if node.shape_keys or "skin" in fields:  # whose own frame holds nothing but its mesh
            frame = Node({"name": f"{name} children"}, node, source.linkset)
        for child in fields.get("children", ()):
            self._add(child, node, frame, matrix, source)

    def _shape(self, index: int, cell: float) -> Shape:
        mesh = self.document["meshes"][index]
        tables = self.document["asset"].get("extras", {}) | mesh.get("extras", {})
        return Shape(
            [self._primitive(each, tables | each.get("extras", {})) for each in mesh["primitives"]], cell
        )

    def _primitive(self, fields: Json, tables: Json) -> Primitive:
        accessors = fields["attributes"]
        attributes = {
            name: self.file.array(each) for name, each in accessors.items() if name.startswith(_DRAWN)
        }
        for attribute, name in tables.get(gltf.GROUP_NAMES, {}).items():
            if attribute in accessors:
                attributes[self.scene.group_attribute(name)] = self.file.array(accessors[attribute])
        if gltf.FACE_MAPS in accessors:
            table = self.scene.face_map_indices(tables[gltf.FACE_MAP_NAMES])
            attributes[FACE_MAP] = table[self.file.array(accessors[gltf.FACE_MAPS]).astype(np.int64)]
        if (colors := attributes.get(COLOR)) is not None:
            attributes[COLOR] = np.pad(colors, ((0, 0), (0, 4 - colors.shape[1])), constant_values=1)
        indices = self.document["accessors"][fields["indices"]]
        primitive = Primitive(
            attributes,
            self.file.stored(indices, indices["count"]).astype(np.int64).reshape(-1, 3),
            self.first_material + fields.get("material", len(self.all("materials"))),
            tuple(
                {name: self.file.array(each) for name, each in target.items()}
                for target in fields.get("targets", ())
            ),
        )
        plain = {UV: (0.0, 0.0), COLOR: (1.0, 1.0, 1.0, 1.0), FACE_MAP: (-1,)}
        return primitive.with_values({name: value for name, value in plain.items() if name not in attributes})

    def _texture(self, _slot: str, info: Json) -> Json | None:
        texture = self.document["textures"][info["index"]]
        if (image := texture.get("extensions", {}).get("EXT_texture_webp", texture).get("source")) is None:
            return None
        sampler = self.document["samplers"][texture["sampler"]]
        return info | {"index": Texture(self.picture(image), tuple(sorted(sampler.items())))}

    def _picture(self, index: int) -> Picture:
        image = self.document["images"][index]
        return Picture(image.get("name", ""), bytes(self.file.view(image["bufferView"])))

    def _skin(self, index: int) -> Skin:
        skin = self.document["skins"][index]
        return Skin(
            [self.nodes[joint] for joint in skin["joints"]], self.file.array(skin["inverseBindMatrices"])
        )

    def _channel(self, node: int, path: str, sampler: Json) -> Channel:
        times, values = self.file.array(sampler["input"]), self.file.array(sampler["output"])
        return Channel(self.nodes[node], path, times, values, sampler.get("interpolation", "LINEAR"))

    def _stays_at_rest(self, node: int, path: str, sampler: Json) -> bool:
        rest = self.document["nodes"][node].get(path, _AT_REST.get(path))
        return path in _AT_REST and np.allclose(self.file.array(sampler["output"]), rest, 1e-5, 1e-6)


def _target(channel: Json) -> tuple[int, str]:
    return channel["target"]["node"], channel["target"]["path"]
