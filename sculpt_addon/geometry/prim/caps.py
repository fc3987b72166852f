"""Filling the profile's outline. Faces are tuples of point indices, counter-clockwise."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

Faces = tuple[tuple[int, ...], ...]


def between(
    outer_t: list[float],
    outer_points: list[complex],
    inner_t: list[float],
    inner_points: list[complex],
    outside: list[int],
    inside: list[int],
) -> Faces:
    """Triangles between two convex polygons, given each sample's parameter, place and index.

    Each inner edge takes the nearest outer point that it faces, and the outer edges fill the gaps.
    """
    inner, t = np.array(inner_points), np.array(inner_t)
    reach = np.array(outer_points) - inner[:-1, None]
    is_behind = (reach * (inner[1:] - inner[:-1]).conj()[:, None]).imag > -1e-12
    distance = np.abs(np.array(outer_t) - (t[1:] + t[:-1])[:, None] / 2)
    apexes = np.maximum.accumulate((distance + is_behind / 2).argmin(axis=1)).tolist()
    triangles = [(inside[edge + 1], inside[edge], outside[apex]) for edge, apex in enumerate(apexes)]
    for point, (first, last) in zip(inside, pairwise([0, *apexes, len(outside) - 1]), strict=True):
        triangles += [(outside[edge], outside[edge + 1], point) for edge in range(first, last)]
    return tuple(triangles)


def fan(outline: Sequence[int], centre: int, is_closed: bool) -> Faces:
    return tuple((centre, a, b) for a, b in pairwise([*outline, outline[0]] if is_closed else outline))


def grid(outline: Sequence[int], first_new: int) -> tuple[Faces, list[tuple[float, float]]]:
    """Quads over a whole square, and the x and y of the points inside it, numbered from `first_new`."""
    cells = len(outline) // 4
    index: dict[tuple[int, int], int] = {}
    for step in range(cells):
        rim = (step, 0), (cells, step), (cells - step, cells), (0, cells - step)
        index.update(zip(rim, outline[step::cells], strict=True))
    interior = [(x, y) for y in range(1, cells) for x in range(1, cells)]
    index.update((place, first_new + number) for number, place in enumerate(interior))
    quads = tuple(
        (index[x, y], index[x + 1, y], index[x + 1, y + 1], index[x, y + 1])
        for y in range(cells)
        for x in range(cells)
    )
    return quads, [(x / cells - 0.5, y / cells - 0.5) for x, y in interior]


def zip_up(outline: Sequence[int], along: Sequence[float], welds: list[int]) -> Faces:
    """Close an outline that is squashed onto a line, on which point p lies at `along[p]`.

    Points that face each other are joined in `welds`. Where the two banks have their points in different
    places, triangles with no area are returned, which keep the prim watertight.
    """
    ring = list(outline)
    lowest = min(range(len(ring)), key=lambda place: along[ring[place]])
    ring = ring[lowest:] + ring[:lowest]
    # Start at the lowest point and work along both banks, always taking the lower of their next points.
    near = far = ring.pop(0)
    triangles = []
    while ring:
        is_near = along[ring[0]] <= along[ring[-1]]
        point = ring.pop(0 if is_near else -1)
        twin = next((other for other in (near, far) if abs(along[other] - along[point]) < 1e-6), None)
        if twin is not None:
            welds[point], point = twin, twin
        elif near != far:
            triangles.append((near, point, far))
        near, far = (point, far) if is_near else (near, point)
    return tuple(triangles)
