"""A flat outline blown up into a rounded body.

The poles lie on the outline. The left half of the map is the front, spread over the shape with its first
and last columns on the outline, and the right half is the back.
"""

import numpy as np

from ....errors import ShapeError
from ..grid import Grid
from . import polygons
from .fairing import fair
from .paths import Path, lengths
from .spacing import Axis, spread
from .untangle import untangle

_POLE_CANDIDATES = 120
_RAYS = 48
_SLENDER = 0.2  # the longest row, as a share of the length from pole to pole
_STRAY = 0.005  # of the size: about a byte


def inflate(outline: np.ndarray, grid: Grid, thickness: float = 1.0) -> np.ndarray:
    """(R, C, 3) for a SPHERE `grid`, upright and facing -Y: the anticlockwise `outline` gives X and Z.

    At `thickness` 1 a long strip becomes a round tube.
    """
    rows, columns = Axis.both(grid)
    left, right, widths = _sides(outline, rows)
    border = _border(left, right)
    front = _spread_grid(left, right, widths, polygons.area(border), columns.cells // 2)
    depths = np.zeros(front.shape[:2])
    depths[1:-1, 1:-1] = _depths(border, front[1:-1, 1:-1])
    points = np.dstack([front[..., 0], -depths, front[..., 1]])
    back = np.linspace(columns.cells // 2, 0, columns.cells - columns.cells // 2 + 1).round().astype(int)
    points = np.hstack([points, points[:, back[1:]] * [1, -1, 1]])
    # Always faired at one thickness, so that a thin body is not pressed flat at its rim.
    return fair(points, grid, is_free=points[..., 1] != 0) * [1, thickness, 1]


def best_size(outline: np.ndarray) -> tuple[int, int]:
    """Square if that follows the outline well. Else taller, for more points on it, and tallest if slender."""
    left, right, widths = _sides(outline, Axis.both(Grid(64, 64, "SPHERE"))[0])
    border = _border(left, right)
    if widths.max() < _SLENDER * lengths(np.diff(border, axis=0)).sum() / 2:
        return 32, 128
    stray = np.percentile(polygons.distances(border, outline), 95) / np.ptp(outline, axis=0).max()
    return (64, 64) if stray < _STRAY else (64, 128)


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
    if polygons.area(border) <= 0:
        raise ShapeError("the shape is too thin for this map size. Paint it bolder, or choose a taller map")
    row = np.arange(len(left))
    return left, right, _inner_distances(border)[row, -row % len(border)]


def _inner_distances(polygon: np.ndarray) -> np.ndarray:
    """(N, N) the length of the shortest way between two corners that stays inside."""
    neighbours = np.roll(np.eye(len(polygon), dtype=bool), 1, axis=0)
    is_straight = polygons.diagonals(polygon) | neighbours | neighbours.T | np.eye(len(polygon), dtype=bool)
    distances = np.where(is_straight, lengths(polygon - polygon[:, None]), np.inf)
    for via in range(len(polygon)):
        distances = np.minimum(distances, distances[:, via, None] + distances[via])
    return distances


def _poles(polygon: np.ndarray) -> tuple[int, int]:
    """The two corners between which the rows come out shortest, with about as much outline on each side."""
    count = len(polygon)
    distances = _inner_distances(polygon)
    first, span = np.meshgrid(np.arange(count), np.arange(count // 3, count // 2 + 1))
    shares = np.linspace(0, 1, 41)
    right = np.rint(first[..., None] + shares * span[..., None]).astype(int) % count
    left = np.rint(first[..., None] - shares * (count - span[..., None])).astype(int) % count
    line = polygon[(first + span) % count] - polygon[first]
    lean = np.abs(line[..., 0]) / np.maximum(lengths(line), 1e-12)  # only settles ties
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


def _depths(polygon: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Half the body's thickness at `points` (..., 2) inside `polygon`.

    A line through a point meets the outline a ahead and b behind. The depth comes from the harmonic mean of
    ab over all directions, which for strips and ellipses is just how a membrane under pressure bulges.
    """
    starts = polygon - points[..., None, :]
    edges = np.roll(polygon, -1, axis=0) - polygon
    heights = polygons.cross(starts, edges)
    total = np.zeros(points.shape[:-1])
    for angle in (np.arange(_RAYS) + 0.5) * np.pi / _RAYS:
        way = np.array([np.cos(angle), np.sin(angle)])
        is_left = polygons.cross(way, starts) > 0
        is_hit = is_left != np.roll(is_left, -1, axis=-1)
        nearness = is_hit * polygons.cross(way, edges) / np.where(heights == 0, 1e-12, heights)
        total += nearness.max(axis=-1) * -nearness.min(axis=-1)
    depths = np.sqrt(_RAYS / 2 / np.maximum(total, 1e-300))
    return np.where(polygons.contains(polygon, points), depths, 0)
