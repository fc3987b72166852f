"""Uploaded meshes: a header, then each level of detail as a list of faces."""

from typing import Any

import numpy as np

from ...geometry.surface import Surface
from ...geometry.upload.impact import Contents
from ...geometry.upload.model import MOST_FACES
from ...geometry.vectors import unit
from . import limits
from .binary_llsd import inflate, interpreting, parse_binary

LEVELS = {"LOWEST": "lowest_lod", "LOW": "low_lod", "MEDIUM": "medium_lod", "HIGH": "high_lod"}
_MAX_VALUES = 10_000


def read_mesh_asset(data: bytes, lod: str, mirror: bool = False, invert: bool = False) -> tuple[Surface, int]:
    """The unit-size mesh, and its number of faces, counting empty ones."""
    with interpreting("mesh"):
        faces = _read_level(data, lod)[:MOST_FACES]
        drawn = {number: face for number, face in enumerate(faces) if "NoGeometry" not in face}
        positions, normals, uvs = map(np.concatenate, zip(*map(_corners, drawn.values()), strict=True))
        numbers = np.repeat(list(drawn), [len(face["TriangleList"]) // 6 for face in drawn.values()])
        if not (np.isfinite(positions).all() and np.isfinite(uvs).all()):
            raise ValueError("its bounds are not numbers")
    if mirror:
        positions[..., 0] *= -1
        normals[..., 0] *= -1
    if invert:
        normals *= -1
    if mirror != invert:
        positions, normals, uvs = (values[:, ::-1] for values in (positions, normals, uvs))
    return _welded(positions, normals, uvs, numbers), len(faces)


def read_contents(data: bytes) -> Contents:
    """What decides the asset's land impact."""
    with interpreting("mesh"):
        header, start = parse_binary(data, _MAX_VALUES)
        sizes = [header["high_lod"]["size"]]
        for name in [*LEVELS.values()][-2::-1]:
            sizes.append(_size(header, name) or sizes[-1])
        convex, faces = list[Any](
            _read_block(data, start, header[name]) if _size(header, name) else {}
            for name in ("physics_convex", "physics_mesh")
        )
        corners = [_corners(face)[0] for face in faces if "NoGeometry" not in face]
        hulls = tuple(count or 256 for count in convex.get("HullList", b""))
        outer = len(convex.get("BoundingVerts", b"")) // 6
        return Contents(
            tuple(sizes), outer, hulls, np.nan_to_num(np.concatenate(corners)) if corners else None
        )


def _read_level(data: bytes, lod: str) -> list[dict[str, Any]]:
    """A level that the asset lacks is drawn as the next coarser one, or failing that the next finer."""
    header, start = parse_binary(data, _MAX_VALUES)
    names = list(LEVELS.values())
    wanted = names.index(LEVELS[lod])
    order = names[wanted::-1] + names[wanted + 1 :]
    return _read_block(data, start, header[next((name for name in order if _size(header, name)), "high_lod")])


def _size(header: dict[str, Any], name: str) -> int:
    return max(header.get(name, {}).get("size", 0), 0)


def _read_block(data: bytes, start: int, block: dict[str, int]) -> Any:
    packed = data[start + block["offset"] :][: block["size"]]
    most = min(limits.MAX_MESH_BYTES, (1 << 20) + limits.MAX_MESH_RATIO * len(packed))
    return parse_binary(inflate(packed, most), _MAX_VALUES)[0]


def _corners(face: dict[str, Any]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Positions (T, 3, 3), normals (T, 3, 3) and UVs (T, 3, 2). Zero normals let Blender compute them."""
    positions = _scaled(
        face["Position"], face.get("PositionDomain", {"Min": [-0.5] * 3, "Max": [0.5] * 3}), 3
    )
    normals, uvs = np.zeros_like(positions), np.zeros((len(positions), 2), np.float32)
    if face.get("Normal"):
        normals = _scaled(face["Normal"], {"Min": -1, "Max": 1}, 3)
    if face.get("TexCoord0"):
        uvs = _scaled(face["TexCoord0"], face["TexCoord0Domain"], 2)
    triangles = np.frombuffer(face["TriangleList"], "<u2", len(face["TriangleList"]) // 6 * 3).reshape(-1, 3)
    return positions[triangles], normals[triangles], uvs[triangles]


def _scaled(data: bytes, domain: dict[str, Any], width: int) -> np.ndarray:
    low, high = np.array(domain["Min"], float), np.array(domain["Max"], float)
    return (low + np.frombuffer(data, "<u2").reshape(-1, width) / 65535 * (high - low)).astype(np.float32)


def _welded(positions: np.ndarray, normals: np.ndarray, uvs: np.ndarray, numbers: np.ndarray) -> Surface:
    vertices, triangles = np.unique(positions.reshape(-1, 3), axis=0, return_inverse=True)
    triangles = triangles.reshape(-1, 3)
    keep = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    triangles = triangles[keep]
    # Blender allows one face on three vertices, so the back of a two-sided sheet gets vertices of its own.
    _, firsts = np.unique(np.sort(triangles, axis=1), axis=0, return_index=True)
    repeats = np.setdiff1d(np.arange(len(triangles)), firsts)
    copies = vertices[triangles[repeats]].reshape(-1, 3)
    triangles[repeats] = len(vertices) + np.arange(len(copies)).reshape(-1, 3)
    return Surface.from_faces(
        np.concatenate([vertices, copies]),
        triangles,
        uvs=uvs[keep].reshape(-1, 2),
        normals=unit(normals[keep]).reshape(-1, 3),
        face_numbers=numbers[keep],
    )
