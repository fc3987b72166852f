"""A small .glb reader and writer, from the specification, that shares nothing with Blender's."""

import json
import struct

import numpy as np

TYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


class Glb:
    def __init__(self, path):
        self.path = path
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.json = json.loads(data[20 : 20 + length])
        self.binary = data[28 + length :]

    def save(self, path):
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
        return path

    def _read(self, source, component_type, count):
        view = self.json["bufferViews"][source["bufferView"]]
        assert "byteStride" not in view
        start = view.get("byteOffset", 0) + source.get("byteOffset", 0)
        return np.frombuffer(self.binary, TYPES[component_type], count, start).copy()

    def array(self, index):
        accessor = self.json["accessors"][index]
        kind, width = accessor["componentType"], WIDTHS[accessor["type"]]
        size = accessor["count"] * width
        values = self._read(accessor, kind, size) if "bufferView" in accessor else np.zeros(size, TYPES[kind])
        values = values.reshape(-1, width)
        if sparse := accessor.get("sparse"):
            places = self._read(sparse["indices"], sparse["indices"]["componentType"], sparse["count"])
            values[places] = self._read(sparse["values"], kind, sparse["count"] * width).reshape(-1, width)
        return values[:, 0] if width == 1 else values

    def node(self, name=None):
        return next(node for node in self.json["nodes"] if "mesh" in node and name in (None, node["name"]))

    def mesh(self, name=None):
        return self.json["meshes"][self.node(name)["mesh"]]

    def attributes(self, name=None):
        return self.mesh(name)["primitives"][0]["attributes"]

    def accessor(self, attribute, name=None):
        return self.json["accessors"][self.attributes(name)[attribute]]

    def values(self, attribute, name=None):
        """For the vertices of all the node's primitives. Positions are given in Blender's axes."""
        found = np.concatenate(
            [self.array(each["attributes"][attribute]) for each in self.mesh(name)["primitives"]]
        )
        return found[:, [0, 2, 1]] * (1, -1, 1) if attribute == "POSITION" else found

    def triangles_by_map(self, name=None):
        """{map, or None: (T, 3, 3) positions in Blender's axes}. Fails if a triangle mixes two maps."""
        names = self.node(name)["extras"]["facemaps"]
        indices, positions = [], []
        for primitive in self.mesh(name)["primitives"]:
            if primitive.get("mode", 4) == 4:
                triangles = self.array(primitive["indices"]).reshape(-1, 3)
                indices.append(self.array(primitive["attributes"]["_FACEMAPS"])[triangles])
                positions.append(self.array(primitive["attributes"]["POSITION"])[triangles])
        indices, positions = np.concatenate(indices), np.concatenate(positions)[..., [0, 2, 1]] * (1, -1, 1)
        assert (indices == indices[:, :1]).all()
        assert set(indices[:, 0]) <= set(range(-1, len(names)))
        return {key: positions[indices[:, 0] == index] for index, key in enumerate([None, *names], -1)}

    def counts(self, name=None):
        return {key: len(triangles) for key, triangles in self.triangles_by_map(name).items()}
