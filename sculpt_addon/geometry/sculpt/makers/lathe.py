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
    if closed and (on_axis := np.flatnonzero(near & np.roll(near, 1))).size:
        # An outline closed along the axis is a solid, not a ring.
        points, near = np.roll(points, -on_axis[0], axis=0), np.roll(near, -on_axis[0])
        closed = not _only_at_ends(near)
    if not closed:
        off_axis = np.flatnonzero(~near)
        points = _without_axis_runs(points, off_axis[0], off_axis[-1])
        if caps:
            points = np.vstack([points[:1] * [0, 1], points, points[-1:] * [0, 1]])
    radii, heights = (np.vstack([points, points[:1]]) if closed else points).T
    volume = np.sum((radii[1:] ** 2 + radii[1:] * radii[:-1] + radii[:-1] ** 2) * np.diff(heights))
    is_flat = abs(volume) < 1e-9 * radii.max() ** 3
    is_backwards = radii[0] < radii[-1] if is_flat else volume < 0  # a flat ring faces up
    return Path.through(points[::-1] if is_backwards else points, closed)


def _only_at_ends(near: np.ndarray) -> bool:
    return np.count_nonzero(np.diff(near)) == 2


def _without_axis_runs(points: np.ndarray, first: int, last: int) -> np.ndarray:
    """Replace the points by the axis, before `first` and after `last`, by one point on it at each end."""
    ends = []
    for run in (points[:first][::-1], points[last + 1 :]):
        reached = np.flatnonzero(run[:, 0] <= run[:, 0].min(initial=np.inf) + 1e-6 * points[:, 0].max())
        ends.append(run[reached[:1]] * [0, 1])
    return np.vstack([ends[0], points[first : last + 1], ends[1]])


def best_size(profile: Path, sides: int = 0) -> tuple[int, int]:
    """Square, unless the sides need more columns, or the profile more rows and the sides can spare them."""
    columns = 32
    while columns < sides:
        columns *= 2
    rows_needed = 1 + sharp_corners(profile) + curved_angle(profile) / np.radians(25)
    while 1024 // columns < rows_needed and columns // 2 >= (sides or 16) and columns > 4:
        columns //= 2
    return 2 * columns, 2048 // columns


def lathe(profile: Path, size: tuple[int, int], sides: int = 0, crisp: bool = True) -> SculptMap:
    """Turn a `lathe_profile` into a map of `size`, round or with `sides` corners on the profile's circle."""
    has_poles = not profile.points[[0, -1], 0].any()
    grid = Grid(*size, "TORUS" if profile.closed else "SPHERE" if has_poles else "CYLINDER")
    rows, columns = Axis.both(grid)
    if sides in (1, 2):
        raise ShapeError("a lathe cannot have one or two sides. Give it 3 or more, or 0 for round")
    if sides > columns.cells:
        raise ShapeError(f"this map size has room for {columns.cells} sides, not {sides}. Choose a wider one")
    radii, heights = profile.at(spread(profile, rows, crisp)).T
    if sides:
        section = Path(_on_circle((np.arange(sides + 1) - 0.5) / sides), closed=True)
        ring = section.at(spread(section, columns, crisp, stops=np.arange(sides)))
    else:
        ring = _on_circle(columns.between(np.linspace(0, 1, columns.cells + 1)))
    across = radii[:, None, None] * ring
    return whole_map(np.dstack([across, np.broadcast_to(heights[:, None], across.shape[:2])]), grid)


def _on_circle(turns: np.ndarray) -> np.ndarray:
    """Anticlockwise from +Y, which puts the seam at the back and the middle of a texture in front."""
    return np.stack([-np.sin(2 * np.pi * turns), np.cos(2 * np.pi * turns)], axis=1)
