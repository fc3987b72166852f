"""Building a binary glTF file, and reading the arrays of one."""

import hashlib
import json
from collections import defaultdict
from typing import Any

import numpy as np

from ..geometry.frames import Frames, quaternions
from .gltf import FLOAT, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT, glb_bytes, glb_parts

VERTICES, INDICES = 34962, 34963
_CODES = {"i1": 5120, "u1": UNSIGNED_BYTE, "i2": 5122, "u2": UNSIGNED_SHORT, "u4": UNSIGNED_INT, "f4": FLOAT}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}

Y_UP = np.array([[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1.0]])  # as `y_up`, for transforms

Json = dict[str, Any]


def y_up(points: np.ndarray) -> np.ndarray:
    """(..., 3) from Blender's axes to glTF's."""
    return points[..., [0, 2, 1]] * np.array([1, 1, -1], np.float32)


def node_places(matrices: np.ndarray) -> list[Json]:
    """The fields of a node for each transform (N, 4, 4). A node cannot be sheared."""
    frames = Frames.of(matrices).squared()
    signs = np.where(frames.are_mirrored[:, None], (-1, 1, 1), 1)
    columns = frames.positions, quaternions(frames.axes * signs[:, None]), frames.sizes * signs
    rows = zip(*(each.tolist() for each in columns), strict=True)
    return [{"translation": shift, "rotation": turn, "scale": scale} for shift, turn, scale in rows]


class GlbWriter:
    """Equal arrays are stored once."""

    def __init__(self) -> None:
        self.lists: dict[str, list[Json]] = defaultdict(list)
        self._binary = bytearray()
        self._known: dict[object, int] = {}
        self._constants: dict[float, list[Json]] = defaultdict(list)

    def add(self, kind: str, **fields: Any) -> int:
        self.lists[kind].append(fields)
        return len(self.lists[kind]) - 1

    def add_once(self, kind: str, **fields: Any) -> int:
        if (key := (kind, json.dumps(fields))) not in self._known:
            self._known[key] = self.add(kind, **fields)
        return self._known[key]

    def view(self, data: bytes, use: object = None, **fields: int) -> int:
        if (key := (hashlib.sha256(data).digest(), use, *fields.items())) not in self._known:
            place = {"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data)}
            self._known[key] = self.add("bufferViews", **place | fields)
            self._binary += data + bytes(-len(data) % 4)
        return self._known[key]

    def array(self, values: np.ndarray, **fields: Any) -> int:
        """An accessor for `values` (N, K) that are not of vertices."""
        return self.add_once("accessors", bufferView=self.view(values.tobytes()), **_about(values) | fields)

    def vertices(self, values: np.ndarray, **fields: Any) -> int:
        padded = np.pad(values, ((0, 0), (0, -values.shape[1] % (4 // values.itemsize))))
        stride = {"byteStride": padded[0].nbytes} if padded.shape != values.shape else {}
        # A view with no stride may serve only one accessor.
        view = self.view(padded.tobytes(), (*_about(values).values(), *fields), target=VERTICES, **stride)
        return self.add_once("accessors", bufferView=view, **_about(values) | fields)

    def sparse(self, values: np.ndarray, **fields: Any) -> int:
        """As `vertices`, but without the rows of zeros if that halves the size."""
        rows = np.flatnonzero(values.any(axis=1)).astype(np.uint32)
        if not 0 < 2 * (rows.nbytes + values[rows].nbytes) < values.nbytes:
            return self.vertices(values, **fields)
        indices = {"bufferView": self.view(rows.tobytes()), "componentType": UNSIGNED_INT}
        filled = {"bufferView": self.view(values[rows].tobytes())}
        sparse = {"count": len(rows), "indices": indices, "values": filled}
        return self.add_once("accessors", sparse=sparse, **_about(values) | fields)

    def constant(self, value: float, count: int) -> int:
        """One float for so many vertices. All those of one value share their bytes."""
        index = self.add("accessors", componentType=FLOAT, count=count, type="SCALAR")
        self._constants[value].append(self.lists["accessors"][index])
        return index

    def triangles(self, triangles: np.ndarray) -> int:
        indices = triangles.reshape(-1, 1).astype(np.uint16 if triangles.max() < 65535 else np.uint32)
        view = self.view(indices.tobytes(), target=INDICES)
        return self.add_once("accessors", bufferView=view, **_about(indices))

    def document(self) -> Json:
        """Once all has been added."""
        for value, accessors in self._constants.items():
            values = np.full(max(each["count"] for each in accessors), value, np.float32)
            view = self.view(values.tobytes(), target=VERTICES, byteStride=4)
            for accessor in accessors:
                accessor["bufferView"] = view
        self.add("buffers", byteLength=len(self._binary))
        return {"asset": {"version": "2.0", "generator": "Primwright"}, "scene": 0, **self.lists}

    def glb(self, document: Json) -> bytes:
        return glb_bytes(document, self._binary)


def _about(values: np.ndarray) -> Json:
    return {
        "componentType": _CODES[values.dtype.str[1:]],
        "count": len(values),
        "type": _TYPES[values.shape[1]],
    }


def extremes(values: np.ndarray) -> Json:
    """The fields that an accessor of positions or times needs."""
    return {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}


class GlbReader:
    """For what Blender's exporter has just written, which is whole and has no interleaved arrays."""

    def __init__(self, data: bytes) -> None:
        self.document, self._binary = glb_parts(data)

    def view(self, index: int) -> memoryview:
        view = self.document["bufferViews"][index]
        return self._binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def array(self, index: int) -> np.ndarray:
        """(N, K) float32."""
        accessor = self.document["accessors"][index]
        width = next(width for width, name in _TYPES.items() if name == accessor["type"])
        values = self.stored(accessor, accessor["count"] * width).reshape(-1, width)
        if sparse := accessor.get("sparse"):
            filled = self.stored(
                sparse["values"] | {"componentType": accessor["componentType"]}, sparse["count"] * width
            )
            values[self.stored(sparse["indices"], sparse["count"])] = filled.reshape(-1, width)
        return values.astype(np.float32) / (np.iinfo(values.dtype).max if accessor.get("normalized") else 1)

    def stored(self, source: Json, count: int) -> np.ndarray:
        """(count,) as an accessor, or a half of a sparse one, has them."""
        kind = next(kind for kind, code in _CODES.items() if code == source["componentType"])
        if "bufferView" not in source:
            return np.zeros(count, kind)
        return np.frombuffer(self.view(source["bufferView"]), kind, count, source.get("byteOffset", 0)).copy()
