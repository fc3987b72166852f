"""Writing a mesh asset as the viewer's uploader would."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...geometry.frames import transform
from ...geometry.lean.triangles import Triangles, members_by
from ...geometry.prim.volume import CIRCLE, HOLES, ROUND, SQUARE, TRIANGLE, Volume
from ...geometry.upload.model import Upload
from ...geometry.upload.physics import hulls_in, outer_hull
from .binary_llsd import format_binary
from .mesh_asset import LEVELS

_UNIT = {"Min": [-0.5] * 3, "Max": [0.5] * 3}
_HOLLOW = 0.55


def write_mesh_asset(upload: Upload, face_count: int) -> bytes:
    """The looks are the face numbers."""
    to_unit = transform(np.diag(1 / upload.size), -upload.middle / upload.size)
    blocks: dict[str, Any] = {"physics_convex": _convex(upload)}
    for name, level in zip(LEVELS.values(), upload.levels[::-1], strict=True):
        level = level.moved(to_unit)
        members = members_by(level.looks)
        blocks[name] = [
            _face(level[members[number]]) if number in members else {"NoGeometry": True}
            for number in range(face_count)
        ]
    if upload.physics == "MESH":
        blocks["physics_mesh"] = [_physics_face(upload.shape.moved(to_unit))]
    header, body = {}, b""
    for name, block in blocks.items():
        packed = zlib.compress(format_binary(block), 9)
        header[name] = {"offset": len(body), "size": len(packed)}
        body += packed
    return format_binary(header) + body


def volume_for(face_count: int) -> Volume:
    """The hidden shape by which a simulator counts a mesh's faces."""
    hole = HOLES["TRIANGLE"]
    hollow = _HOLLOW * (face_count in (2, 4, 7))
    if face_count <= 2:
        return Volume(hole | CIRCLE, hollow=hollow, path_curve=ROUND, scale_y=0.5)
    profile = CIRCLE if face_count <= 4 else TRIANGLE if face_count == 5 else SQUARE
    return Volume(hole | profile, profile_begin=0.1875 * (face_count == 8), hollow=hollow)


def _face(mesh: Triangles) -> dict[str, Any]:
    corners, triangles = mesh.indexed()
    uvs = mesh.uvs.reshape(-1, 2)[corners]
    low, high = uvs.min(axis=0), uvs.max(axis=0)
    return {
        "Normal": _packed(mesh.normals.reshape(-1, 3)[corners], -1, 1),
        "Position": _packed(mesh.positions.reshape(-1, 3)[corners]),
        "PositionDomain": _UNIT,
        "TexCoord0": _packed(uvs, low, high),
        "TexCoord0Domain": {"Min": low.tolist(), "Max": high.tolist()},
        "TriangleList": triangles.astype("<u2").tobytes(),
    }


def _physics_face(shape: Triangles) -> dict[str, Any]:
    points, triangles = shape.welded(across_pieces=True)
    return {
        "Position": _packed(points),
        "PositionDomain": _UNIT,
        "TriangleList": triangles.astype("<u2").tobytes(),
    }


def _convex(upload: Upload) -> dict[str, Any]:
    def packed(hulls: Sequence[np.ndarray]) -> bytes:
        return _packed((np.concatenate(hulls) - upload.middle) / upload.size)

    block = _UNIT | {"BoundingVerts": packed([outer_hull(upload).points])}
    if upload.physics == "MESH":
        return block
    # Also for a single hull, so that the prim collides whichever shape type it is given.
    hulls = [hull.points for hull in hulls_in(upload)]
    return block | {"HullList": bytes(len(hull) % 256 for hull in hulls), "Positions": packed(hulls)}


def _packed(values: np.ndarray, low: np.ndarray | float = -0.5, high: np.ndarray | float = 0.5) -> bytes:
    shares = (values - low) / np.maximum(high - low, 1e-30)
    # Halves go one way, so that noise about zero does not give two values where one packs better.
    return np.floor(shares.clip(0, 1) * 65535 + 0.25).astype("<u2").tobytes()
