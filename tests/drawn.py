"""What a .glb file draws, worked out from the specification alone, in Blender's axes."""

import io
from types import SimpleNamespace

import numpy as np
from PIL import Image

from tests.glb import TYPES, WIDTHS, Glb

TO_BLENDER = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1.0]])


def matrix_of(translation=(0, 0, 0), rotation=(0, 0, 0, 1), scale=(1, 1, 1), **_):
    x, y, z, w = rotation
    turn = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    return np.block([[np.array(turn) * scale, np.array(translation)[:, None]], [np.array([0, 0, 0, 1])]])


def areas(corners):
    return np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1) / 2


def volume(corners):
    """Negative if the faces look inward."""
    return np.linalg.det(corners - corners[0, 0]).sum() / 6


class Drawn:
    """Has an array with a row for each triangle: corners, normals, uvs, colors, maps, objects, linksets,
    materials, and the weights of each group. Skins and shape keys are at rest."""

    def __init__(self, path):
        file = Glb(path)
        self.path, self.json, self.binary = path, file.json, file.binary
        self.calls, self.places, self.pieces = 0, {}, []
        self.extras = self.json["scenes"][0].get("extras", {})
        for index in self.json["scenes"][0]["nodes"]:
            self._walk(self.json["nodes"][index], TO_BLENDER)
        for field in vars(self.pieces[0]).keys() - {"attributes"}:
            setattr(self, field, np.concatenate([getattr(piece, field) for piece in self.pieces]))

    def array(self, index):
        accessor = self.json["accessors"][index]
        kind, width = np.dtype(TYPES[accessor["componentType"]]), WIDTHS[accessor["type"]]
        values = self._rows(accessor, kind, accessor["count"], width)
        if sparse := accessor.get("sparse"):
            rows = self._rows(
                sparse["indices"], np.dtype(TYPES[sparse["indices"]["componentType"]]), sparse["count"], 1
            )
            values[rows[:, 0].astype(int)] = self._rows(sparse["values"], kind, sparse["count"], width)
        return values / np.iinfo(kind).max if accessor.get("normalized") else values

    def _rows(self, source, kind, count, width):
        if "bufferView" not in source:
            return np.zeros((count, width))
        view = self.json["bufferViews"][source["bufferView"]]
        start, strides = (
            view.get("byteOffset", 0),
            (view.get("byteStride", width * kind.itemsize), kind.itemsize),
        )
        return np.ndarray(
            (count, width), kind, self.binary, start + source.get("byteOffset", 0), strides
        ).astype(float)

    def _walk(self, node, above):
        world = self.places[node.get("name")] = above @ matrix_of(**node)
        each = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
        columns = {name.lower(): self.array(index) for name, index in each.items()}
        instances = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        for primitive in self.json["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
            self.calls += 1
            for instance in instances or [{}]:
                assert np.linalg.det(matrix_of(**instance)) > 0, "three.js cannot mirror an instance"
                self._add(node, primitive, world @ matrix_of(**instance), instance.get("_feature_id_1"))
        for index in node.get("children", ()):
            self._walk(self.json["nodes"][index], world)

    def _add(self, node, primitive, matrix, instance):
        triangles = self.array(primitive["indices"]).astype(int).reshape(-1, 3)
        triangles = triangles[:, :: 1 if np.linalg.det(matrix) > 0 else -1]
        values = {name: self.array(index)[triangles] for name, index in primitive["attributes"].items()}
        zeros, count = np.zeros((len(triangles), 3, 4)), len(triangles)
        material = self.json["materials"][primitive["material"]] if "material" in primitive else {}
        colors = zeros + 1
        colors[..., : values.get("COLOR_0", colors).shape[2]] = values.get("COLOR_0", 1)
        normals = values.get("NORMAL", zeros[..., :3] + 1) @ np.linalg.inv(matrix[:3, :3])
        maps = values.get("_FACEMAPS", zeros - 1)[..., 0].astype(int)
        assert (maps == maps[:, :1]).all()
        table = self.extras.get("objects", {"names": [node.get("name")], "linksets": [""], "linkset": [0]})
        objects = (values.get("_FEATURE_ID_1", zeros)[:, 0, 0] + (instance or 0)).astype(int)
        piece = SimpleNamespace(
            corners=values["POSITION"] @ matrix[:3, :3].T + matrix[:3, 3],
            normals=normals / np.linalg.norm(normals, axis=2, keepdims=True),
            uvs=values.get("TEXCOORD_0", zeros[..., :2]),
            colors=colors * material.get("pbrMetallicRoughness", {}).get("baseColorFactor", 1),
            maps=np.array([*node.get("extras", {}).get("facemaps", ()), ""])[maps[:, 0]],
            objects=np.array(table["names"])[objects],
            linksets=np.array(table["linksets"])[np.array(table["linkset"])[objects]],
            materials=np.full(count, primitive.get("material", -1)),
            attributes=values,
        )
        self.pieces.append(piece)

    def weights(self, attribute):
        return np.concatenate([each.attributes.get(attribute, 0 * each.uvs)[..., 0] for each in self.pieces])

    def picture(self, info):
        texture = self.json["textures"][info["index"]]
        image = self.json["images"][texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]]
        view = self.json["bufferViews"][image["bufferView"]]
        return Image.open(io.BytesIO(self.binary[view["byteOffset"] :][: view["byteLength"]]))

    def material(self, name, face_map=None):
        """That of the object, or of one of its face maps."""
        (index,) = set(
            self.materials[(self.objects == name) & ((self.maps == face_map) | (face_map is None))]
        )
        return self.json["materials"][index]
