"""Closing a flat outline with rings of a grid, so that no face folds over or spills outside.

A ring can shrink straight to a point only if that point sees all of it. Otherwise pockets are cut off first:
each shrinks to a point on the line across its mouth, while the rest of the ring stays where it is.
"""

import numpy as np

from ...vectors import cross_2d
from .. import polygons

_MOUTH_POINTS = (0.5, 0.2, 0.8)
_LEAST_GAIN = 0.1  # of the best pocket's; a lesser one tends to leave a narrow neck behind
_WIDE_NECK = 0.15
_MARGIN = 1.5 / 255  # rounding cannot turn over a triangle that is at least this high
_ENOUGH = _MARGIN / 2  # and seldom turns one of this height


def cap_rings(ring: np.ndarray, readers: np.ndarray, most: int) -> list[np.ndarray]:
    """At most `most` rings (N, 2) inside the anticlockwise `ring`, the last a single point; or none.

    Points of `ring` may repeat. `readers` (N,) count the levels of detail that keep each of them, and pockets
    end at well-kept ones if they can.
    """
    low, size = ring.min(axis=0), np.ptp(ring, axis=0)
    rings, best_clearance = [(ring - low) / size], 0.0
    best: list[np.ndarray] = []
    for _ in range(most):
        is_new = np.abs(rings[-1] - np.roll(rings[-1], 1, axis=0)).max(axis=1) > 1e-12
        polygon = rings[-1][is_new]
        centre, clearance = _best_view(polygon)
        is_second_try = bool(best)
        if clearance > best_clearance:
            best, best_clearance = [*rings[1:], np.broadcast_to(centre, ring.shape)], clearance
        if clearance >= _ENOUGH or is_second_try:
            break
        corner_of, kept = (np.cumsum(is_new) - 1) % len(polygon), np.zeros(len(polygon))
        np.maximum.at(kept, corner_of, readers)
        rings.append(_without_pockets(polygon, kept)[corner_of])
    return [low + size * inner for inner in best]


def _clearances(polygon: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(P, N) how safe from rounding the triangle from each point to each edge is: negative if it is folded.

    That is its least height. An edge too short to give it any counts as safe when it is seen square on.
    """
    corners = polygon @ [1, 1j]
    edges, rays = np.roll(corners, -1) - corners, (points @ [1, 1j])[:, None] - corners
    heights, reach = (rays * (edges.conj() / np.abs(edges))).imag, np.abs(rays)
    longest = np.maximum(np.maximum(reach, np.roll(reach, -1, axis=1)), np.abs(edges))
    return np.where(heights > 0, heights * np.maximum(np.abs(edges), 3 * _MARGIN) / longest, heights)


def _best_view(polygon: np.ndarray) -> tuple[np.ndarray, float]:
    """A point that sees every edge as well as can be, and its least clearance: negative if none does."""
    middle = polygons.centroid(polygon)
    best, reach = middle, 1.0
    steps = np.stack(np.meshgrid(*[np.linspace(-1, 1, 9)] * 2), axis=-1).reshape(-1, 2)
    for _ in range(14):
        tried = best + reach * steps
        clearances = _clearances(polygon, tried).min(axis=1)
        choice = np.argmax(np.minimum(clearances, 3 * _MARGIN) - 0.002 * np.hypot(*(tried - middle).T))
        best, reach = tried[choice], reach * 0.6
    return best, float(clearances[choice])


def _without_pockets(polygon: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """(N, 2) where each corner goes: the best pockets are cut off until one point sees what is left."""
    moved, count = polygon.copy(), len(polygon)
    is_used = np.zeros(count, bool)
    for first, span, point in _pockets(polygon, kept):
        edges = (first + np.arange(span)) % count
        if is_used[edges].any():
            continue
        trial = moved.copy()
        trial[edges[1:]] = point
        left = trial[np.abs(trial - np.roll(trial, 1, axis=0)).max(axis=1) > 0]
        if polygons.area(left) < 1e-3 * polygons.area(polygon):
            continue
        moved, is_used[edges] = trial, True
        if _best_view(left)[1] >= _ENOUGH:
            break
    return moved


def _pockets(polygon: np.ndarray, kept: np.ndarray) -> list[tuple[int, int, np.ndarray]]:
    """Each pocket's first corner, its number of edges and a point of its mouth that sees them. Best first."""
    count = len(polygon)
    first, last = np.nonzero(polygons.diagonals(polygon))
    spans = (last - first) % count
    outside = (np.arange(count) - first[:, None]) % count >= spans[:, None]
    start, end = polygon[first], polygon[last]
    points = np.array([start + share * (end - start) for share in _MOUTH_POINTS])
    views = np.array([np.where(outside, np.inf, _clearances(polygon, p)).min(axis=1) for p in points])
    view, point = views.max(axis=0), points[views.argmax(axis=0), np.arange(len(first))]

    swept = cross_2d(polygon, np.roll(polygon, -1, axis=0))
    areas = (~outside @ swept + cross_2d(end, start)) / 2
    # A long mouth cuts a sliver off the side of a limb, and leaves a narrow neck.
    perimeters = ~outside @ np.hypot(*(np.roll(polygon, -1, axis=0) - polygon).T)
    gains = areas * (1 - np.hypot(*(end - start).T) / perimeters) ** 2
    necks = _necks(polygon, start, end)
    safety = np.minimum(view / _MARGIN, 1) ** 2 * np.minimum(necks / _WIDE_NECK, 1)
    scores = gains * safety * (5 + kept[first]) * (5 + kept[last])
    scores[view <= 0] = 0
    order = np.argsort(-scores, kind="stable")
    worthwhile = order[scores[order] > _LEAST_GAIN * scores.max(initial=0)]
    return [(first[index], spans[index], point[index]) for index in worthwhile]


def _necks(polygon: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """How closely any corner faces the middle of each mouth from the side that stays, in mouth lengths."""
    corners, start, end = (points @ [1, 1j] for points in (polygon, start, end))
    seen = (corners - start[:, None]) / (end - start)[:, None]
    return np.where((seen.imag > 0) & (np.abs(seen.real - 0.5) < 0.3), seen.imag, np.inf).min(axis=1)
