"""Shading pieces as if they were one surface."""

from collections.abc import Sequence

import numpy as np

from ..surface import Surface
from ..vectors import dot, unit


def seam_normals(pieces: Sequence[Surface]) -> list[np.ndarray]:
    """For each piece, (V, 3) float32: the normal of the whole ground at each vertex that it shares, else 0.

    The pieces are rectangles in one frame, and all the faces of one have the same number of corners.
    """
    rims, sums = zip(*map(_rim_normals, pieces), strict=True)
    places = np.concatenate([piece.positions[rim] for piece, rim in zip(pieces, rims, strict=True)])
    _, same, counts = np.unique(places + 0.0, axis=0, return_inverse=True, return_counts=True)
    same = same.reshape(-1)
    totals = np.zeros((len(counts), 3))
    np.add.at(totals, same, np.concatenate(sums))
    shared = np.where(counts[:, None] > 1, unit(totals), 0)[same]
    normals = [np.zeros(piece.positions.shape, np.float32) for piece in pieces]
    parts = np.split(shared, np.cumsum([len(rim) for rim in rims[:-1]], dtype=np.intp))
    for piece_normals, rim, part in zip(normals, rims, parts, strict=True):
        piece_normals[rim] = part
    return normals


def _rim_normals(piece: Surface) -> tuple[np.ndarray, np.ndarray]:
    """The vertices on its sides, and for each its faces' normals weighted by angle, as Blender adds them."""
    plan = piece.positions[:, :2]
    if len(piece.face_starts) == 0:
        return np.empty(0, np.intp), np.empty((0, 3))
    on_rim = ((plan == plan.min(axis=0)) | (plan == plan.max(axis=0))).any(axis=1)
    faces = piece.corners.reshape(len(piece.face_starts), -1)
    faces = faces[np.unique(np.flatnonzero(on_rim[faces]) // faces.shape[1])]
    corners = piece.positions[faces].astype(np.float64)
    ahead, behind = np.roll(corners, -1, axis=1) - corners, np.roll(corners, 1, axis=1) - corners
    facing = unit(np.cross(ahead, behind).sum(axis=1))
    angles = np.arccos(np.clip(dot(unit(ahead), unit(behind)), -1, 1))
    rim = np.flatnonzero(on_rim)
    sums, kept = np.zeros((len(rim), 3)), on_rim[faces]
    np.add.at(sums, np.searchsorted(rim, faces[kept]), (angles[..., None] * facing[:, None])[kept])
    return rim, sums
