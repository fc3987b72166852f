"""Finding the triangles that lie inside other pieces."""

from collections.abc import Callable

import numpy as np

from ..vectors import area_vectors, dot, length, unit
from .triangles import Triangles, members_by

_TOUCHING, _WIDEST_GAP = 1e-4, 1e-3  # as a share of a solid's size, and in metres
_BATCH = 1_000_000  # pairs of triangles
_MOST_PAIRS = 100_000_000  # for one solid; past this, what it holds is kept
_SKEW = np.array([0.3141592, 0.2718281, 0.9097958])  # a ray's direction, which meets no edge of a tidy build


def is_buried(mesh: Triangles, solids: Triangles, pause: Callable[[], None] = lambda: None) -> np.ndarray:
    """(T,): the triangle is wholly inside a solid other than its own piece, or lies face down on one."""
    buried = np.zeros(len(mesh), bool)
    lows, highs = mesh.positions.min(axis=1), mesh.positions.max(axis=1)
    order = np.argsort(lows[:, 0])
    sorted_lows = lows[order, 0]
    for piece, members in members_by(solids.pieces).items():
        pause()
        solid = solids.positions[members]
        low, high = solid.min(axis=(0, 1)), solid.max(axis=(0, 1))
        gap = min(_TOUCHING * length(high - low), _WIDEST_GAP)
        low, high = low - 2 * gap, high + 2 * gap
        near = order[slice(*np.searchsorted(sorted_lows, (low[0], high[0])))]
        near = near[((lows[near] > low) & (highs[near] < high)).all(axis=1)]
        near = near[(mesh.pieces[near] != piece) & ~buried[near]]
        for batch in _batches(near, solid):
            buried[batch] = _are_inside(_nudged(mesh.positions[batch] - low, gap), solid - low)
    return buried


def is_enclosed(points: np.ndarray, solids: Triangles) -> np.ndarray:
    """(N,): the point is inside a solid, of those that are light enough to ask."""
    enclosed = np.zeros(len(points), bool)
    for members in members_by(solids.pieces).values():
        solid = solids.positions[members]
        low, high = solid.min(axis=(0, 1)), solid.max(axis=(0, 1))
        near = np.flatnonzero(((points > low) & (points < high)).all(axis=1) & ~enclosed)
        for batch in _batches(near, solid):
            enclosed[batch] = _windings(points[batch] - low, solid - low) > 0
    return enclosed


def _batches(near: np.ndarray, solid: np.ndarray) -> list[np.ndarray]:
    pairs = len(near) * len(solid)
    return np.array_split(near, 1 + pairs // _BATCH) if 0 < pairs <= _MOST_PAIRS else []


def _nudged(corners: np.ndarray, gap: float) -> np.ndarray:
    """A little forward and a little smaller, so that what only touches is clearly on one side."""
    inward = corners.mean(axis=1, keepdims=True) - corners
    shares = np.minimum(4 * gap / length(inward), 0.25)
    return corners + inward * shares[..., None] + gap * unit(area_vectors(corners))[:, None]


def _are_inside(corners: np.ndarray, solid: np.ndarray) -> np.ndarray:
    is_inside = _windings(corners.mean(axis=1), solid) > 0
    corners = corners[is_inside]
    own, other = np.nonzero(_straddles(corners, solid) & _straddles(solid, corners).T)
    do_cross = _pierces(corners[own], solid[other]) | _pierces(solid[other], corners[own])
    is_inside[np.flatnonzero(is_inside)[own[do_cross]]] = False
    return is_inside


def _windings(points: np.ndarray, solid: np.ndarray) -> np.ndarray:
    """(N,): how often a ray from each point leaves the solid, less how often it enters."""
    normals = area_vectors(solid)
    signs = np.sign(normals @ _SKEW)
    is_hit = points @ (normals.T * signs) < dot(normals, solid[:, 0]) * signs
    for corner in range(3):
        inward = np.cross(_SKEW, solid[:, corner] - solid[:, corner - 1]) * signs[:, None]
        is_hit &= points @ inward.T > dot(inward, solid[:, corner])
    return is_hit @ signs


def _straddles(corners: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(N, M): the triangle has corners on both sides of the other's plane."""
    normals = area_vectors(others)
    a, b, c = (corners[:, corner] @ normals.T > dot(normals, others[:, 0]) for corner in range(3))
    return (a != b) | (a != c)


def _pierces(corners: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(N,): a side of the triangle passes through its partner in `others`."""
    is_above = dot(corners - others[:, :1], area_vectors(others)[:, None]) > 0
    pierces = np.zeros(len(corners), bool)
    for corner in range(3):
        start = corners[:, corner - 1, None]
        arms = others - start
        turns = dot(np.cross(arms, np.roll(arms, 1, axis=1)), corners[:, corner, None] - start)
        is_within = (turns >= 0).all(axis=1) | (turns <= 0).all(axis=1)
        pierces |= is_within & (is_above[:, corner] != is_above[:, corner - 1])
    return pierces
