"""A profile turned about the Z axis."""

import numpy as np

from ....errors import ShapeError
from ..grid import Grid
from ..sculpt_map import SculptMap
from .maps import whole_map
from .paths import Path
from .spacing import Axis, curved_angle, sharp_corners, spread

ON_AXIS = 0.01  # an end this near the axis, as a share of the greatest radius, is meant to be on it


def lathe_profile(points: np.ndarray, closed: bool, caps: bool = False) -> Path:
    """From (N, 2) radii and heights in either order: a path that has the outside on its right.

    `caps` joins the ends of an open profile to the axis.
    """
    points = np.array(points, float)
    if points[:, 0].max() <= 1e-6 * np.ptp(points[:, 1]) or not np.ptp(points, axis=0).any():
        raise ShapeError("the curve lies along the axis, so turning it gives nothing. Move it to one side")
    near = points[:, 0] < ON_AXIS * points[:, 0].max()
    run_starts = np.flatnonzero(near & ~np.roll(near, 1))
    if closed and len(run_starts) == 1 and near.sum() > 1:
        # An outline closed along the axis is a solid, not a ring.
        points = np.roll(points, 1 - run_starts[0] - near.sum(), axis=0)[: len(points) - near.sum() + 2]
        closed = False
    if not closed:
        points = _with_poles(points, caps)
    radii, heights = (np.vstack([points, points[:1]]) if closed else points).T
    volume = np.sum((radii[1:] ** 2 + radii[1:] * radii[:-1] + radii[:-1] ** 2) * np.diff(heights))
    is_flat = abs(volume) < 1e-9 * radii.max() ** 3
    is_backwards = radii[0] < radii[-1] if is_flat else volume < 0  # a flat ring faces up
    return Path.through(points[::-1] if is_backwards else points, closed)


def _with_poles(points: np.ndarray, caps: bool) -> np.ndarray:
    """An open profile whose ends are either on the axis or clear of it, and do not run along it."""
    points, greatest = points.copy(), points[:, 0].max()
    points[[0, -1], 0] *= points[[0, -1], 0] >= ON_AXIS * greatest
    first, last = np.flatnonzero(points[:, 0] > 1e-5 * greatest)[[0, -1]]
    before, after = points[max(first - 1, 0)], points[min(last + 1, len(points) - 1)]
    start = [(0, before[1])] if caps or first > 0 else []
    end = [(0, after[1])] if caps or last < len(points) - 1 else []
    return np.array([*start, *points[first : last + 1], *end])


def best_size(profile: Path, sides: int = 0) -> tuple[int, int]:
    """Square, unless the sides need more columns, or the profile more rows and the sides can spare them."""
    columns = 32
    while columns < sides:
        columns *= 2
    rows_needed = 1 + sharp_corners(profile) + curved_angle(profile) / np.radians(25)
    while 1024 // columns < rows_needed and columns // 2 >= (sides if sides >= 3 else 16) and columns > 4:
        columns //= 2
    return 2 * columns, 2048 // columns


def lathe(profile: Path, size: tuple[int, int], sides: int = 0, crisp: bool = True) -> SculptMap:
    """Turn a `lathe_profile` into a map of `size`, round or with `sides` corners on the profile's circle."""
    has_poles = not profile.points[[0, -1], 0].any()
    grid = Grid(*size, "TORUS" if profile.closed else "SPHERE" if has_poles else "CYLINDER")
    rows, columns = Axis.both(grid)
    if sides > columns.cells:
        raise ShapeError(f"this map size has room for {columns.cells} sides, not {sides}. Choose a wider one")
    radii, heights = profile.at(spread(profile, rows, crisp)).T
    if sides >= 3:
        section = Path(_on_circle((np.arange(sides + 1) - 0.5) / sides), closed=True)
        ring = section.at(spread(section, columns, crisp, stops=np.arange(sides)))
    else:
        ring = _on_circle(columns.between(np.linspace(0, 1, columns.cells + 1)))
    across = radii[:, None, None] * ring
    return whole_map(np.dstack([across, np.broadcast_to(heights[:, None], across.shape[:2])]), grid)


def _on_circle(turns: np.ndarray) -> np.ndarray:
    """Anticlockwise from +Y, which puts the seam at the back and the middle of a texture in front."""
    return np.stack([-np.sin(2 * np.pi * turns), np.cos(2 * np.pi * turns)], axis=1)
