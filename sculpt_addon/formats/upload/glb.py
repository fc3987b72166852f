"""Binary glTF for the uploader, with no extension and nothing that it does not read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..gltf import FLOAT, UNSIGNED_INT, UNSIGNED_SHORT, glb_bytes
from .scene import Face, Material, Node, Picture

_VERTICES, _INDICES = 34962, 34963


def write_glb(nodes: Sequence[Node]) -> bytes:
    file = _File()
    for node in nodes:
        mesh = file.add("meshes", name=node.label, primitives=[*map(file.primitive, node.faces)])
        file.add("nodes", name=node.label, mesh=mesh, translation=_y_up(node.position).tolist())
    file.add("scenes", nodes=[*range(len(nodes))])
    file.add("buffers", byteLength=len(file.binary))
    document = {"asset": {"version": "2.0", "generator": "Primwright"}, "scene": 0, **file.lists}
    return glb_bytes(document, file.binary)


def _y_up(points: np.ndarray) -> np.ndarray:
    return points[..., [0, 2, 1]] * np.array([1, 1, -1], np.float32)


class _File:
    def __init__(self) -> None:
        self.lists: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self.binary = bytearray()
        self._textures: dict[str, int] = {}

    def add(self, kind: str, **fields: Any) -> int:
        self.lists[kind].append(fields)
        return len(self.lists[kind]) - 1

    def primitive(self, face: Face) -> dict[str, Any]:
        positions = _y_up(face.positions)
        bounds = {"min": positions.min(axis=0).tolist(), "max": positions.max(axis=0).tolist()}
        attributes = {
            "POSITION": self._vectors(positions, **bounds),
            "NORMAL": self._vectors(_y_up(face.normals)),
            "TEXCOORD_0": self._vectors(face.uvs * (1, -1) + (0, 1)),
        }
        kind, code = ("<u2", UNSIGNED_SHORT) if len(positions) < 65535 else ("<u4", UNSIGNED_INT)
        view = self._view(face.triangles.astype(kind).tobytes(), target=_INDICES)
        indices = self.add(
            "accessors", bufferView=view, componentType=code, count=face.triangles.size, type="SCALAR"
        )
        return {"attributes": attributes, "indices": indices, "material": self._material(face.material)}

    def _view(self, data: bytes, **fields: int) -> int:
        view = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(data), **fields)
        self.binary += data + bytes(-len(data) % 4)
        return view

    def _vectors(self, values: np.ndarray, **bounds: list[float]) -> int:
        view, kind = self._view(values.astype("<f4").tobytes(), target=_VERTICES), f"VEC{values.shape[1]}"
        return self.add(
            "accessors", bufferView=view, componentType=FLOAT, count=len(values), type=kind, **bounds
        )

    def _material(self, material: Material) -> int:
        """glTF's colour is linear, but the uploader takes it for the face's sRGB tint."""
        surface: dict[str, Any] = {"baseColorFactor": material.color, "metallicFactor": 0}
        if material.picture:
            surface["baseColorTexture"] = {"index": self._texture(material.picture)}
        mode = "BLEND" if material.color[3] < 1 else "OPAQUE"
        return self.add("materials", name=material.name, pbrMetallicRoughness=surface, alphaMode=mode)

    def _texture(self, picture: Picture) -> int:
        if picture.name not in self._textures:
            stem, _, ending = picture.name.rpartition(".")
            kind = "image/png" if ending == "png" else "image/jpeg"
            image = self.add("images", name=stem, mimeType=kind, bufferView=self._view(picture.data))
            self._textures[picture.name] = self.add("textures", source=image)
        return self._textures[picture.name]
