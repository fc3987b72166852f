"""Fields for swept shapes, as every prim is: from one end face, along the sides, to the other."""

from dataclasses import replace

import numpy as np

from ...labels import components, renumber
from ...vectors import TINY
from .fields import Field, Laplacian, follow_creases
from .form import Form
from .symmetry import Mirrored

_MOST_PATCHES = 64
_MOST_PAIRS = 3


def capped_fields(laplacian: Laplacian, creases: np.ndarray, mirrored: Mirrored | None) -> list[Field]:
    """For the likeliest pairs of ends among the patches that `creases` (E,) cut a closed mesh into."""
    mesh = laplacian.mesh
    _, patches = renumber(components(len(mesh.triangles), *mesh.edges.sides[creases < 0].T // 3))
    areas = np.bincount(patches, mesh.areas)
    if not 2 < len(areas) <= _MOST_PATCHES:
        return []
    holds = np.zeros((len(areas), len(mesh.positions)), bool)
    holds[patches[:, None], mesh.triangles] = True
    touches = np.array([holds[:, vertices].any(axis=1) for vertices in holds])
    # Two ends stay apart, and most other patches run from the one to the other.
    spanned = np.einsum("ak,bk,k->ab", touches, touches, areas) + areas + areas[:, None]
    likeness = np.minimum(areas, areas[:, None]) / (np.maximum(areas, areas[:, None]) + TINY)
    merits = np.triu(~touches) * (spanned / areas.sum() + 0.3 * likeness)
    best = np.argsort(-merits.round(6), axis=None, kind="stable")[:_MOST_PAIRS]

    border = mesh.edges.ends[creases >= 0].ravel()
    depths = laplacian.potential(np.zeros(len(creases)), border, loads=mesh.vertex_areas, tolerance=1e-3)
    fields = []
    for pair in zip(*np.unravel_index(best[merits.flat[best] > 0.6], merits.shape), strict=True):
        ends = sorted(
            (np.flatnonzero(holds[patch]) for patch in pair), key=lambda end: mesh.positions[end, 2].mean()
        )
        poles = np.array([end[depths[end].argmax()] for end in ends])
        first, last = (mirrored.poles(poles) if mirrored else poles)[:, None]
        if first[0] not in ends[0] or last[0] not in ends[1]:
            continue
        sweep = replace(laplacian.between(Form.BALL, *ends), first=first, last=last)
        fields.append(follow_creases(laplacian, sweep, creases))
    return fields
