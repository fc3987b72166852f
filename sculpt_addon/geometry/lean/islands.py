"""Leaving out the loose bits of a mesh that would not be missed."""

import numpy as np

from ..labels import sum_by
from ..nearest import Indexer
from ..vectors import dot, length
from .collapse import Collapser
from .distances import Gauge
from .triangles import bounds_by, loose_parts, members_by

_SPECK = 8  # the area, all round, that may change its look, in squares of the limit
_THREAD = 2  # and the girth of something long that may, in limits


def drop_islands(
    mesh: Collapser, samples: np.ndarray, homes: np.ndarray, limit: float, indexer: Indexer
) -> None:
    """Remove each island that lies within `limit` of larger ones, and is tiny or looks as they do.

    `samples` (N, 3) are points of the true surface, and `homes` (N,) the triangles that stand for them.
    Those of a dropped island get new homes.
    """
    alive, labels = mesh.alive, np.zeros(len(mesh.triangles), np.int64)
    labels[alive] = islands = loose_parts(mesh.triangles[alive])
    looks = mesh.source.looks
    if not islands.any():
        return
    areas, (lows, highs) = np.bincount(islands, mesh.areas[alive]), bounds_by(islands, mesh.corners_of(alive))
    is_sheet = length(sum_by(islands, mesh.facings[alive] * mesh.areas[alive, None], len(areas))) > areas / 2
    allowed = np.maximum(_SPECK * limit**2, _THREAD * limit * length(highs - lows)) / (1 + is_sheet)
    members, own_samples = members_by(islands), members_by(labels[homes])
    distances, covers = np.full(len(samples), np.inf), homes.copy()
    is_alike, is_waiting = np.zeros(len(samples), bool), np.ones(len(areas), bool)
    none, dropped = np.zeros(0, np.int64), []
    largest, *_ = order = np.argsort(-areas, kind="stable").tolist()
    for island in order:
        is_waiting[island], own = False, own_samples.get(island, none)
        is_covered = island != largest and (distances[own] <= limit).all()
        if is_covered and areas[island] * (~is_alike[own]).sum() <= allowed[island] * len(own):
            dropped.append(alive[members[island]])
            homes[own] = covers[own]
            continue
        low, high, kept = lows[island] - limit, highs[island] + limit, alive[members[island]]
        others = np.flatnonzero(is_waiting & ((highs > low) & (lows < high)).all(axis=1))
        near = np.concatenate([none, *(own_samples.get(other, none) for other in others.tolist())])
        near = near[((samples[near] > low) & (samples[near] < high)).all(axis=1)]
        if len(near):
            gaps, found = Gauge(mesh.corners_of(kept), indexer)(samples[near])
            found, was = kept[found], homes[near]
            is_turned = is_sheet[island] & (dot(mesh.facings[found], mesh.facings[was]) < -0.5)
            is_alike[near] |= (gaps <= limit / 2) & (looks[found] == looks[was]) & ~is_turned
            is_nearer = gaps < distances[near]
            distances[near[is_nearer]], covers[near[is_nearer]] = gaps[is_nearer], found[is_nearer]
    mesh.remove(np.concatenate([none, *dropped]))
