"""Reading mesh assets and upload files as the viewer does, with none of the add-on's code."""

import struct
import zlib
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from tests.glb import Glb

BLOCKS = ("high_lod", "medium_lod", "low_lod", "lowest_lod")
ENDINGS = ("", "_LOD2", "_LOD1", "_LOD0", "_PHYS")


class Face(NamedTuple):
    corners: np.ndarray  # (T, 3, 3)
    normals: np.ndarray
    uvs: np.ndarray  # (T, 3, 2), with v upward
    vertices: int
    name: str = ""
    color: tuple = ()
    picture: bytes = b""


def parse_llsd(data, at=0):
    """The value, and where it ends."""
    kind, at = data[at : at + 1], at + 1
    if kind in (b"0", b"1"):
        return kind == b"1", at
    if kind == b"r":
        return struct.unpack_from(">d", data, at)[0], at + 8
    count, at = struct.unpack_from(">i", data, at)[0], at + 4
    if kind == b"i":
        return count, at
    if kind in (b"b", b"k", b"s"):
        return data[at : at + count] if kind == b"b" else data[at : at + count].decode(), at + count
    items = []
    for _ in range(count * {b"[": 1, b"{": 2}[kind]):
        item, at = parse_llsd(data, at)
        items.append(item)
    assert data[at : at + 1] == {b"[": b"]", b"{": b"}"}[kind]
    return items if kind == b"[" else dict(zip(items[::2], items[1::2], strict=True)), at + 1


def unpacked(data, low, high):
    low, high = np.array(low, float), np.array(high, float)
    return low + np.frombuffer(data, "<u2").reshape(-1, len(low)) / 65535 * (high - low)


class MeshAsset:
    """With `size`, positions and normals are those of the prim."""

    def __init__(self, data, size=(1, 1, 1)):
        self.header, start = parse_llsd(data)
        assert start < 4096
        self.size, self.blocks = np.array(size, float), {}
        for name, place in self.header.items():
            if isinstance(place, dict) and "offset" in place:
                packed = data[start + place["offset"] :][: place["size"]]
                self.blocks[name] = parse_llsd(zlib.decompress(packed))[0]
        self.levels = [[*map(self._face, self.blocks[name])] for name in BLOCKS if name in self.blocks]
        convex = self.blocks["physics_convex"]
        domain = convex.get("Min", [-0.5] * 3), convex.get("Max", [0.5] * 3)
        self.outer = unpacked(convex["BoundingVerts"], *domain) * self.size
        counts = [count or 256 for count in convex.get("HullList", b"")]
        points = unpacked(convex.get("Positions", b""), *domain) * self.size
        assert len(points) == sum(counts)
        self.hulls = np.split(points, np.cumsum(counts)[:-1]) if counts else []
        self.physics_mesh = [*map(self._face, self.blocks.get("physics_mesh", ()))]

    def _face(self, face):
        if "NoGeometry" in face:
            return None
        points = unpacked(face["Position"], face["PositionDomain"]["Min"], face["PositionDomain"]["Max"])
        triangles = np.frombuffer(face["TriangleList"], "<u2").reshape(-1, 3)
        normals, uvs = np.ones_like(points), points[:, :2]
        if "Normal" in face:
            normals = unpacked(face["Normal"], [-1] * 3, [1] * 3) / self.size
            uvs = unpacked(face["TexCoord0"], face["TexCoord0Domain"]["Min"], face["TexCoord0Domain"]["Max"])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        return Face((points * self.size)[triangles], normals[triangles], uvs[triangles], len(points))

    def download_weight(self):
        radius = np.linalg.norm(self.size) / 2
        circles = np.minimum(np.pi * (radius / np.array([0.24, 0.06, 0.03])) ** 2, 102944)
        areas = np.maximum(np.diff([0, *circles, 102944]), 1)
        triangles = [max(self.header[name]["size"] - 384, 16) / 16 for name in BLOCKS]
        return np.average(triangles, weights=areas) * 15000 / 250000


def corners_of(faces):
    return np.concatenate([face.corners for face in faces if face])


def read_glb(path):
    """{label: faces}, in the world with Z up."""
    file, parts = Glb(path), {}
    assert not file.json.get("extensionsRequired")
    for node in (file.json["nodes"][index] for index in file.json["scenes"][file.json["scene"]]["nodes"]):
        assert set(node) <= {"name", "mesh", "translation"}
        faces = []
        for primitive in file.json["meshes"][node["mesh"]]["primitives"]:
            values = {
                name: file.array(index).astype(float) for name, index in primitive["attributes"].items()
            }
            points, normals = values["POSITION"] + node["translation"], values["NORMAL"]
            points, normals = (each[:, [0, 2, 1]] * (1, -1, 1) for each in (points, normals))
            uvs = values["TEXCOORD_0"] * (1, -1) + (0, 1)
            triangles = file.array(primitive["indices"]).reshape(-1, 3)
            material = file.json["materials"][primitive["material"]]
            surface, picture = material["pbrMetallicRoughness"], b""
            if "baseColorTexture" in surface:
                image = file.json["images"][
                    file.json["textures"][surface["baseColorTexture"]["index"]]["source"]
                ]
                view = file.json["bufferViews"][image["bufferView"]]
                picture = file.binary[view["byteOffset"] :][: view["byteLength"]]
            look = material["name"], tuple(surface["baseColorFactor"]), picture
            faces.append(Face(points[triangles], normals[triangles], uvs[triangles], len(points), *look))
        parts[node["name"]] = sorted(faces, key=lambda face: face.name.lower())
    return parts


def read_dae(path):
    root = ElementTree.parse(path).getroot()
    assert root.findtext("{*}asset/{*}up_axis") == "Z_UP"
    assert float(root.find("{*}asset/{*}unit").get("meter")) == 1
    by_id, parts = {f"#{each.get('id')}": each for each in root.iter() if each.get("id")}, {}

    def numbers(element):
        return np.array(element.text.split(), float)

    def values(triangles, semantic, width):
        source = by_id[triangles.find(f"{{*}}input[@semantic='{semantic}']").get("source")]
        source = by_id[source[0].get("source")] if semantic == "VERTEX" else source
        return numbers(source.find("{*}float_array")).reshape(-1, width)

    for node in root.iterfind(".//{*}visual_scene/{*}node"):
        shape, faces = by_id[node.find("{*}instance_geometry").get("url")], []
        for element in shape.iterfind("{*}mesh/{*}triangles"):
            assert {each.get("offset") for each in element.iterfind("{*}input")} == {"0"}
            triangles, symbol = (
                numbers(element.find("{*}p")).astype(int).reshape(-1, 3),
                element.get("material"),
            )
            material = by_id[node.find(f".//{{*}}instance_material[@symbol='{symbol}']").get("target")]
            effect = by_id[material[0].get("url")]
            color, image = (
                effect.find(".//{*}diffuse/{*}color"),
                effect.findtext(".//{*}surface/{*}init_from"),
            )
            picture = (path.parent / by_id[f"#{image}"][0].text).read_bytes() if image else b""
            points = values(element, "VERTEX", 3) + numbers(node.find("{*}translate"))
            arrays = (
                each[triangles]
                for each in (points, values(element, "NORMAL", 3), values(element, "TEXCOORD", 2))
            )
            look = symbol, () if color is None else tuple(numbers(color)), picture
            faces.append(Face(*arrays, len(np.unique(triangles)), *look))
        parts[shape.get("name")] = sorted(faces, key=lambda face: face.name.lower())
    return parts


def read_kit(path):
    """{label: the faces of its four levels and its physics}. Fails on what the uploader would distort."""
    read = read_glb if path.suffix == ".glb" else read_dae
    files = [read(path.with_stem(path.stem + ending)) for ending in ENDINGS]
    assert all(len(file) == len(files[0]) for file in files)
    parts = {
        label: [file[label + ending] for file, ending in zip(files, ENDINGS, strict=True)]
        for label in files[0]
    }
    for label, levels in parts.items():
        assert "_LOD" not in label and "_PHYS" not in label
        names, high = [face.name for face in levels[0]], corners_of(levels[0])
        size = np.ptp(high, axis=(0, 1))
        assert len(set(names)) == len(names) <= 8 and size.max() <= 63.901
        assert all([face.name for face in level] == names for level in levels[:4])
        for level in levels:
            assert max(face.vertices for face in level) <= 65_000
            for bound in (np.min, np.max):
                gaps = bound(corners_of(level), axis=(0, 1)) - bound(high, axis=(0, 1))
                assert np.abs(gaps).max() < 1e-5 * size.max() + 1e-6
        assert areas(corners_of(levels[4])).min() > 0
    return parts


def area_vectors(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def areas(corners):
    return np.linalg.norm(area_vectors(corners), axis=1)


def volume(corners):
    """Negative if they face inward."""
    return (area_vectors(corners) * (corners[:, 0] - corners.mean(axis=(0, 1)))).sum() / 3


def first_hits(corners, starts, way):
    """The triangle (N,) whose front each ray from `starts` meets first, or -1, and weights (N, 3) in it."""
    a, b, c = corners.swapaxes(0, 1)
    facing = np.flatnonzero(np.cross(b - a, c - a) @ way < -1e-12)
    inverses = np.linalg.inv(np.stack([b - a, c - a, -np.broadcast_to(way, a.shape)], axis=2)[facing])
    u, v, t = np.einsum("tij,ntj->int", inverses, starts[:, None] - a[facing])
    t = np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0), t, np.inf)
    rows, best = np.arange(len(starts)), t.argmin(axis=1)
    u, v = u[rows, best], v[rows, best]
    return np.where(np.isfinite(t[rows, best]), facing[best], -1), np.stack([1 - u - v, u, v], axis=1)
