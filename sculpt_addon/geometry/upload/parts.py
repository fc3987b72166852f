"""Splitting a mesh into as many prims as its size, looks and vertices need, between pieces if possible."""

import math
from collections.abc import Collection, Mapping

import numpy as np

from ..lean.cutting import cut
from ..lean.triangles import SAME_PLACE, Triangles, bounds_by, members_by
from ..prim.animation import fit_one_prim
from ..vectors import length
from .model import LONGEST_PART, MOST_FACES, MOST_VERTICES


def split(mesh: Triangles, animations: Mapping[int, object] | None = None) -> list[Triangles]:
    """The largest comes first. `animations` has the texture animation of each look that has one."""
    parts = [
        part
        for near in _by_size(mesh)
        for alike in _by_looks(near, animations or {})
        for part in _by_vertices(alike)
    ]
    return sorted(parts, key=lambda part: -part.areas.sum())


def _by_size(mesh: Triangles) -> list[Triangles]:
    axis = int(mesh.size.argmax())
    count = math.ceil(mesh.size[axis] / LONGEST_PART)
    if count <= 1:
        return [mesh]
    plane = mesh.bounds[0, axis] + mesh.size[axis] * (count // 2) / count
    lows, highs = bounds_by(mesh.pieces, mesh.positions)[:, mesh.pieces, axis]
    is_whole, is_before = highs - lows <= LONGEST_PART, lows + highs > 2 * plane
    if is_whole.all() and is_before.all() == is_before.any():
        is_whole[:] = False
    behind, before = cut(mesh[~is_whole], np.eye(3)[axis], plane, SAME_PLACE)
    sides = [behind, mesh[is_whole & ~is_before]], [before, mesh[is_whole & is_before]]
    return [part for side in map(Triangles.joined, sides) if len(side) for part in _by_size(side)]


def _can_share(looks: Collection[int], animations: Mapping[int, object]) -> bool:
    return len(looks) <= MOST_FACES and fit_one_prim([animations.get(look) for look in looks])


def _by_looks(mesh: Triangles, animations: Mapping[int, object]) -> list[Triangles]:
    """A part begins with the largest that is left, and takes what adds the fewest looks, nearest first."""
    if _can_share(np.unique(mesh.looks).tolist(), animations):
        return [mesh]
    groups: dict[frozenset[int], int] = {}
    labels = np.zeros(len(mesh), np.int64)
    for members in members_by(mesh.pieces).values():
        looks = members_by(mesh.looks[members])
        units = [looks] if _can_share(looks, animations) else [{look: own} for look, own in looks.items()]
        for unit in units:
            labels[members[np.concatenate([*unit.values()])]] = groups.setdefault(
                frozenset(unit), len(groups)
            )
    (lows, highs), areas = bounds_by(labels, mesh.positions), np.bincount(labels, mesh.areas)
    waiting = {label: looks for looks, label in sorted(groups.items(), key=lambda item: -areas[item[1]])}
    parts = []
    while waiting:
        taken = [next(iter(waiting))]
        held = waiting.pop(taken[0])
        while fitting := [label for label, looks in waiting.items() if _can_share(held | looks, animations)]:
            low, high = np.minimum(lows[fitting], lows[taken].min(axis=0)), highs[taken].max(axis=0)
            added = np.array([len(waiting[label] - held) for label in fitting])
            taken.append(fitting[np.lexsort((length(np.maximum(highs[fitting], high) - low), added))[0]])
            held |= waiting.pop(taken[-1])
        parts.append(mesh[np.isin(labels, taken)])
    return parts


def _by_vertices(mesh: Triangles) -> list[Triangles]:
    if 3 * len(mesh) <= MOST_VERTICES or most_vertices(mesh) <= MOST_VERTICES:
        return [mesh]
    axis = int(mesh.size.argmax())
    middles = bounds_by(mesh.pieces, mesh.positions)[:, mesh.pieces, axis].sum(axis=0)
    order = np.lexsort((mesh.positions[..., axis].sum(axis=1), mesh.pieces, middles))
    half = len(mesh) // 2
    borders = np.flatnonzero(np.diff(mesh.pieces[order], prepend=-1))
    nearest = borders[np.abs(borders - half).argmin()]
    halves = np.split(order, [nearest if abs(nearest - half) < half / 2 else half])
    return [part for half in halves for part in _by_vertices(mesh[np.sort(half)])]


def most_vertices(mesh: Triangles) -> int:
    """Of any one face."""
    return int(np.bincount(mesh.looks[mesh.indexed()[0] // 3]).max())
