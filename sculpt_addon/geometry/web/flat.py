"""Merging the flat faces of many shapes, each once for all its copies."""

from collections.abc import Callable, Sequence

import numpy as np

from ..batches import batches
from ..lean.flat import merge_flat
from ..lean.triangles import Triangles, members_by
from ..vectors import area_vectors, dot, unit
from .primitive import NORMAL, Copies, Primitive

_AT_ONCE, _MOST_WORK = 50_000, 400_000  # triangles


def with_flat_faces_merged(
    groups: Sequence[Copies], most_slide: float, pause: Callable[[], None]
) -> dict[Primitive, Primitive]:
    """The lighter primitives, by those that they replace. No picture slides further than `most_slide`."""
    gains = np.array([_spare_share(each.primitive) * len(each.numbers) for each in groups])
    order = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains)]
    counts = np.array([len(groups[index].primitive.triangles) for index in order], np.int64)
    is_affordable = np.cumsum(counts * (counts <= _MOST_WORK)) <= _MOST_WORK
    is_affordable &= counts <= _MOST_WORK
    order, lighter = order[is_affordable], dict[Primitive, Primitive]()
    for batch in batches(counts[is_affordable], _AT_ONCE):
        lighter |= _merged([groups[index] for index in order[batch]], most_slide, pause)
    return lighter


def _spare_share(primitive: Primitive) -> float:
    """Roughly, of its triangles. Loose quads have half as many as vertices, and nothing to spare."""
    facings = unit(area_vectors(primitive.positions[primitive.triangles]))
    normals = primitive.attributes[NORMAL]
    is_flat = (dot(normals[primitive.triangles], facings[:, None]) > 0.9999).all(axis=1)
    flat = primitive.triangles[is_flat | (not normals.any())]
    share = (len(flat) - np.count_nonzero(np.bincount(flat.ravel())) / 2) / len(primitive.triangles)
    return share if share > 0.05 else 0


def _merged(groups: list[Copies], most_slide: float, pause: Callable[[], None]) -> dict[Primitive, Primitive]:
    scales = [np.linalg.norm(each.matrices[:, :3, :3], axis=1).max(axis=0).clip(1e-6) for each in groups]
    meshes = [
        mesh.moved(np.diag([*scale, 1]))
        for piece, (each, scale) in enumerate(zip(groups, scales, strict=True))
        if (mesh := each.primitive.loose(piece))
    ]
    merged = merge_flat(Triangles.joined(meshes), pause, most_slide)
    return {
        (old := groups[piece].primitive): old.reshaped(
            merged[members].moved(np.diag([*1 / scales[piece], 1]))
        )
        for piece, members in members_by(merged.pieces).items()
        if len(members) < len(groups[piece].primitive.triangles)
    }
