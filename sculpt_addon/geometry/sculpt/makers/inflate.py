"""A flat outline blown up into a rounded body.

The poles lie on the outline. The left half of the map is the front, spread over the shape with its first
and last columns on the outline, and the right half is the back. A shape with a hole is a torus, whose rows
run from the hole to the outline.
"""

import numpy as np

from ....errors import ShapeError
from ...vectors import cross_2d, length
from .. import polygons
from ..grid import Grid
from .fairing import fair
from .paths import Path
from .spacing import Axis, spread
from .untangle import untangle

_POLE_CANDIDATES = 120
_RAYS = 48
_SLENDER = 0.2  # the longest row, as a share of the length from pole to pole
_STRAY = 0.005  # of the size: about a byte


def inflate(outline: np.ndarray, hole: np.ndarray | None, grid: Grid, thickness: float = 1.0) -> np.ndarray:
    """(R, C, 3), upright and facing -Y: the anticlockwise `outline` and `hole` give X and Z.

    At `thickness` 1 a long strip becomes a round tube.
    """
    rows, columns = Axis.both(grid)
    # Where the viewer adds a row that has no share of the texture, that row repeats the last.
    rows = Axis(tuple(np.unique(np.minimum(level, rows.high[grid.cells[0]])) for level in rows.levels))
    if hole is None:
        left, right, widths = _sides(outline, rows)
        loops = [_border(left, right)]
    else:
        left, right, widths = _ring_sides(outline, hole, rows)
        loops = [right[:-1], left[:0:-1]]
    area = sum(map(polygons.area, loops))
    if area <= 0:
        raise ShapeError("the shape is too thin for this map size. Paint it bolder, or choose a taller map")
    front = _spread_grid(left, right, widths, area, columns.cells // 2)
    depths = np.zeros(front.shape[:2])
    depths[widths > 0, 1:-1] = _depths(loops, front[widths > 0, 1:-1])
    points = np.dstack([front[..., 0], -depths, front[..., 1]])
    back = np.linspace(columns.cells // 2, 0, columns.cells - columns.cells // 2 + 1).round().astype(np.int64)
    points = np.hstack([points, points[:, back[1:]] * [1, -1, 1]])
    repeat = np.minimum(np.arange(grid.shape[0]), rows.cells)
    # Always faired at one thickness, so that a thin body is not pressed flat at its rim.
    points = fair(points[repeat], grid, is_free=points[repeat, :, 1] != 0) * [1, thickness, 1]
    points[rows.cells :] = points[-1]
    return points


def choose_grid(outline: np.ndarray, hole: np.ndarray | None, size: tuple[int, int] | None = None) -> Grid:
    """With no `size`: square if that follows the outline well, else taller, and tallest if it is slender."""
    if size or hole is not None:
        return Grid(*(size or (32, 128)), "SPHERE" if hole is None else "TORUS")
    square = Grid(64, 64, "SPHERE")
    left, right, widths = _sides(outline, Axis.both(square)[0])
    border = _border(left, right)
    if widths.max() < _SLENDER * length(np.diff(border, axis=0)).sum() / 2:
        return Grid(32, 128, "SPHERE")
    stray = np.percentile(polygons.distances(border, outline), 95) / np.ptp(outline, axis=0).max()
    return square if stray < _STRAY else Grid(64, 128, "SPHERE")


def _border(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The anticlockwise polygon of the rows' ends, from the first pole."""
    return np.vstack([right[:-1], left[:0:-1]])


def _sides(outline: np.ndarray, rows: Axis) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The left and right end of each row, and the distance between them through the shape."""
    path = Path.through(outline, closed=True, grain=0.004)
    stations = np.linspace(0, path.length, _POLE_CANDIDATES, endpoint=False)
    poles = stations[list(_poles(path.at(stations)))]
    first, last = sorted(
        (_nearest_tip(path, place) for place in poles), key=lambda index: path.points[index, 1]
    )
    loop, top = path.starting_at(first).points, (last - first) % (len(path.points) - 1)
    sides = Path(loop[top:][::-1], grain=0.008), Path(loop[: top + 1], grain=0.008)
    left, right = (side.at(spread(side, rows, repeats=False)[rows.high]) for side in sides)
    border = _border(left, right)
    row = np.arange(len(left))
    return left, right, _inner_distances(border)[row, -row % len(border)]


def _ring_sides(
    outline: np.ndarray, hole: np.ndarray, rows: Axis
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`_sides` for rows that go round a hole, starting where the ring is narrowest."""
    _, outer, inner = polygons.bridge(outline, hole)
    sides = (Path(np.vstack([loop, loop[:1]]), grain=0.004) for loop in (inner, outer))
    left, right = (side.at(spread(side, rows, repeats=False)[rows.high]) for side in sides)
    return left, right, length(right - left)


def _inner_distances(polygon: np.ndarray) -> np.ndarray:
    """(N, N) the length of the shortest way between two corners that stays inside."""
    neighbours = np.roll(np.eye(len(polygon), dtype=bool), 1, axis=0)
    is_straight = polygons.diagonals(polygon) | neighbours | neighbours.T | np.eye(len(polygon), dtype=bool)
    distances = np.where(is_straight, length(polygon - polygon[:, None]), np.inf)
    for via in range(len(polygon)):
        distances = np.minimum(distances, distances[:, via, None] + distances[via])
    return distances


def _poles(polygon: np.ndarray) -> tuple[int, int]:
    """The two corners between which the rows come out shortest, with about as much outline on each side."""
    count = len(polygon)
    distances = _inner_distances(polygon)
    first, span = np.meshgrid(np.arange(count), np.arange(count // 3, count // 2 + 1))
    shares = np.linspace(0, 1, 41)
    right = np.rint(first[..., None] + shares * span[..., None]).astype(np.int64) % count
    left = np.rint(first[..., None] - shares * (count - span[..., None])).astype(np.int64) % count
    line = polygon[(first + span) % count] - polygon[first]
    lean = np.abs(line[..., 0]) / np.maximum(length(line), 1e-12)  # only settles ties
    costs = (distances[left, right] ** 2).mean(axis=2) * (count - span) * (1 + 0.05 * lean)
    remoteness = distances.mean(axis=1)  # the rows close in on a pole, which suits a tip best
    costs /= (remoteness[first] * remoteness[(first + span) % count]) ** 2
    best = np.argmin(costs)
    return int(first.flat[best]), int((first + span).flat[best] % count)


def _nearest_tip(path: Path, place: float) -> int:
    """The index of the point at `place`, or of a corner close by."""
    gaps = np.abs((path.places[:-1] - place + path.length / 2) % path.length - path.length / 2)
    return int(np.argmin(gaps - (path.corners[:-1] > 0) * path.length / _POLE_CANDIDATES))


def _spread_grid(
    left: np.ndarray, right: np.ndarray, widths: np.ndarray, area: float, cells: int
) -> np.ndarray:
    """(R, cells + 1, 2), with the columns closer together by the outline, where the body is steep."""
    shares = (1 - np.cos(np.linspace(0, np.pi, cells + 1))) / 2
    start, end = (left @ [1, 1j])[:, None], (right @ [1, 1j])[:, None]
    heights = np.abs(np.diff(start, axis=0)) * (1 - shares) + np.abs(np.diff(end, axis=0)) * shares
    cell_widths = widths[:, None] * np.diff(shares)
    cell_areas = (cell_widths[1:] + cell_widths[:-1]) * (heights[:, 1:] + heights[:, :-1]) / 4
    fit = np.sqrt(area / cell_areas.sum())
    points = untangle(start + shares * (end - start), cell_widths * fit, heights * fit)
    return np.dstack([points.real, points.imag])


def _depths(loops: list[np.ndarray], points: np.ndarray) -> np.ndarray:
    """Half the body's thickness at `points` (..., 2) inside an outline and outside its hole.

    A line through a point meets the outline a ahead and b behind. The depth comes from the harmonic mean of
    ab over all directions, which for strips and ellipses is just how a membrane under pressure bulges.
    """
    corners, following = np.vstack(loops), np.vstack([np.roll(loop, -1, axis=0) for loop in loops])
    starts, ends, edges = (
        corners - points[..., None, :],
        following - points[..., None, :],
        following - corners,
    )
    heights = cross_2d(starts, edges)
    total = np.zeros(points.shape[:-1])
    for angle in (np.arange(_RAYS) + 0.5) * np.pi / _RAYS:
        way = np.array([np.cos(angle), np.sin(angle)])
        is_hit = (cross_2d(way, starts) > 0) != (cross_2d(way, ends) > 0)
        nearness = is_hit * cross_2d(way, edges) / np.where(heights == 0, 1e-12, heights)
        total += nearness.max(axis=-1) * -nearness.min(axis=-1)
    is_inside = sum(polygons.contains(loop, points) for loop in loops) == 1
    return np.where(is_inside, np.sqrt(_RAYS / 2 / np.maximum(total, 1e-300)), 0)
