"""Plane polygons, as (N, 2) arrays that do not repeat their first point."""

import numpy as np

from ..vectors import cross_2d


def area(polygon: np.ndarray) -> float:
    """Positive if the polygon runs anticlockwise."""
    return float(cross_2d(polygon - polygon[0], np.roll(polygon, -1, axis=0) - polygon[0]).sum() / 2)


def centroid(polygon: np.ndarray) -> np.ndarray:
    following = np.roll(polygon, -1, axis=0)
    return cross_2d(polygon, following) @ (polygon + following) / (6 * area(polygon))


def anticlockwise(polygon: np.ndarray) -> np.ndarray:
    return polygon if area(polygon) > 0 else polygon[::-1]


def without_repeats(polygon: np.ndarray) -> np.ndarray:
    steps = np.abs(polygon - np.roll(polygon, 1, axis=0)).max(axis=1)
    return polygon[steps > 1e-6 * steps.max()]


def contains(polygon: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(...,) whether each of `points` (..., 2) is inside."""
    start, end = polygon - points[..., None, :], np.roll(polygon, -1, axis=0) - points[..., None, :]
    spans = (start[..., 1] > 0) != (end[..., 1] > 0)
    return (spans & ((cross_2d(start, end) > 0) == (end[..., 1] > 0))).sum(axis=-1) % 2 == 1


def crossings(polygon: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """(S, N) whether each segment passes through each edge. Touching does not count."""
    following = np.roll(polygon, -1, axis=0)
    starts, ends = starts[..., None, :], ends[..., None, :]
    edges, segments = following - polygon, ends - starts
    least = -1e-22 * np.ptp(polygon, axis=0).max() ** 4
    splits_edge = cross_2d(segments, polygon - starts) * cross_2d(segments, following - starts) < least
    return splits_edge & (cross_2d(edges, starts - polygon) * cross_2d(edges, ends - polygon) < least)


def crosses_itself(polygon: np.ndarray) -> bool:
    return bool(crossings(polygon, polygon, np.roll(polygon, -1, axis=0)).any())


def diagonals(polygon: np.ndarray) -> np.ndarray:
    """(N, N) whether the line between two corners of an anticlockwise polygon runs through its inside."""
    lines = polygon - polygon[:, None]
    before, after = (np.roll(polygon, step, axis=0) - polygon for step in (1, -1))
    least = 1e-11 * np.ptp(polygon, axis=0).max() ** 2
    left_of_next, right_of_last = (
        cross_2d(after[:, None], lines) > least,
        cross_2d(lines, before[:, None]) > least,
    )
    is_convex = (cross_2d(after, before) > 0)[:, None]
    inward = np.where(is_convex, left_of_next & right_of_last, left_of_next | right_of_last)
    found = np.triu(inward & inward.T)
    for start, row in enumerate(found):
        rays = lines[start, row]
        along = rays @ lines[start].T
        between = (along > least) & (along < (rays**2).sum(axis=1)[:, None] - least)
        grazes = between & (np.abs(cross_2d(rays[:, None], lines[start])) <= least)
        row[row] = ~(grazes | crossings(polygon, polygon[start], polygon[row])).any(axis=1)
    return found | found.T


def distances(polygon: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(P,) from each point to the polygon's edge."""
    return _to_edges(polygon, points)[0].min(axis=1)


def _to_edges(polygon: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(P, N) each: the distance from each point to each edge, and how far along that edge it is least."""
    corners = polygon @ [1, 1j]
    edges, offsets = np.roll(corners, -1) - corners, (points @ [1, 1j])[:, None] - corners
    shares = (offsets / edges).real.clip(0, 1)
    return np.abs(offsets - shares * edges), shares


def with_holes(outline: np.ndarray, holes: list[np.ndarray]) -> np.ndarray:
    """One anticlockwise polygon that reaches each hole through a slit far narrower than a byte."""
    outline, holes = anticlockwise(outline), [anticlockwise(hole)[::-1] for hole in holes]
    while holes:
        # The shortest bridge of all cannot pass through another hole.
        bridges = [bridge(outline, hole) for hole in holes]
        nearest = int(np.argmin([length for length, _, _ in bridges]))
        _, outer, inner = bridges[nearest]
        holes.pop(nearest)
        outline = np.vstack([_opened(outer), _opened(inner)])
    return outline


def bridge(outline: np.ndarray, hole: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """The length of the shortest way between two polygons, and each of them starting at its end of it."""
    length, outer, index = _nearest_approach(outline, hole)
    other_length, inner, other_index = _nearest_approach(hole, outline)
    if length <= other_length:
        return length, outer, np.roll(hole, -index, axis=0)
    return other_length, np.roll(outline, -other_index, axis=0), inner


def _nearest_approach(polygon: np.ndarray, points: np.ndarray) -> tuple[float, np.ndarray, int]:
    """The least distance, the polygon starting at its nearest place, and which of `points` is nearest."""
    sample = np.arange(0, len(points), 1 + len(points) // 300)
    gaps, shares = _to_edges(polygon, points[sample])
    point, edge = np.unravel_index(np.argmin(gaps), gaps.shape)
    share, rolled = shares[point, edge], np.roll(polygon, -edge, axis=0)
    if share > 1e-3:
        rolled = np.roll(rolled, -1, axis=0)
    if 1e-3 < share < 1 - 1e-3:
        rolled = np.vstack([polygon[edge] + share * (rolled[0] - polygon[edge]), rolled])
    return float(gaps[point, edge]), rolled, int(sample[point])


def _opened(polygon: np.ndarray) -> np.ndarray:
    """With a hairline gap in place of the first corner."""
    ways = polygon[[1, -1]] - polygon[0]
    start, end = polygon[0] + ways / np.hypot(*ways.T)[:, None] * 1e-9 * np.ptp(polygon, axis=0).max()
    return np.vstack([start, polygon[1:], end])
