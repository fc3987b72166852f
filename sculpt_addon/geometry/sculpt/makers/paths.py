"""Polylines, and where their corners are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...vectors import length, unit


@dataclass(frozen=True, eq=False)
class Path:
    """A polyline, dense where it stands for a curve. A closed one repeats its first point at the end.

    A place on it is a distance from its start.
    """

    points: np.ndarray  # (N, D), no two in a row the same
    closed: bool = False
    grain: float = 0.001  # a bend shorter than this share of the length is a corner

    @classmethod
    def through(cls, points: np.ndarray, closed: bool = False, grain: float = 0.001) -> "Path":
        """From points that may repeat. A closed path starts at its sharpest corner."""
        points = np.asarray(points, float)
        points = np.vstack([points, points[:1]]) if closed else points
        steps = length(np.diff(points, axis=0))
        path = cls(points[np.append(True, steps > 1e-8 * steps.sum())], closed, grain)
        if not closed or len(path.points) < 4 or not path.corners.any():
            return path
        return path.starting_at(int(np.argmax(path.corners.round(3))))

    def starting_at(self, index: int) -> "Path":
        return Path(np.vstack([self.points[index:-1], self.points[: index + 1]]), True, self.grain)

    @cached_property
    def places(self) -> np.ndarray:
        """(N,) the place of each point."""
        return np.append(0, np.cumsum(length(np.diff(self.points, axis=0))))

    @property
    def length(self) -> float:
        return float(self.places[-1])

    def at(self, places: np.ndarray) -> np.ndarray:
        """(..., D) the points at `places`."""
        places = places % self.length if self.closed else places
        return np.stack([np.interp(places, self.places, values) for values in self.points.T], axis=-1)

    @cached_property
    def turns(self) -> np.ndarray:
        """(N,) the angle by which the path turns at each point."""
        steps = np.diff(self.points, axis=0)
        first, last = (steps[-1], steps[0]) if self.closed else (steps[0], steps[-1])
        return _angles(np.vstack([first, steps]), np.vstack([steps, last]))

    @cached_property
    def corners(self) -> np.ndarray:
        """(N,) the angle of the corner at each point, or 0 where the path is straight or smoothly curved."""
        reach = self.grain * self.length
        near, far = self._turns_over(reach), self._turns_over(3 * reach)
        # A curve turns three times as much over three times the reach; a corner turns no more.
        least = 50 * self.grain  # 3 degrees for a drawn curve, more for a rough one
        found = np.flatnonzero((near > least) & (near > 0.55 * far) & (self.turns > 1e-3))
        if not self.closed:
            found = found[(found > 0) & (found < len(self.points) - 1)]
        angles = np.zeros(len(self.points))
        waiting = found[np.argsort(-(near + self.turns)[found], kind="stable")]
        while waiting.size:  # the sharpest point stands for those round it
            angles[waiting[0]] = near[waiting[0]]
            gaps = np.abs(self.places[waiting] - self.places[waiting[0]])
            waiting = waiting[(np.minimum(gaps, self.length - gaps) if self.closed else gaps) > 2 * reach]
        if self.closed:
            angles[[0, -1]] = angles[[0, -1]].max()
        return angles

    def _turns_over(self, reach: float) -> np.ndarray:
        return _angles(self.points - self.at(self.places - reach), self.at(self.places + reach) - self.points)


def steadied(points: np.ndarray, closed: bool) -> np.ndarray:
    """Smoothed if they only tremble, as a freehand or traced line does: a map is too coarse to show that."""
    if len(points) < 100:
        return points
    path = Path.through(points, closed)
    even = path.at(np.linspace(0, path.length, 1000, endpoint=not closed))
    margins = (15, 15), (0, 0)
    padded = np.pad(even, margins, "wrap") if closed else np.pad(even, margins, "reflect", reflect_type="odd")
    bell = np.exp(-(np.linspace(-2.5, 2.5, 31) ** 2) / 2)
    smooth = np.stack([np.convolve(values, bell / bell.sum(), "valid") for values in padded.T], axis=1)
    is_calmer = 3 * Path.through(smooth, closed).turns.sum() + np.pi < path.turns.sum()
    is_close = np.percentile(length(smooth - even), 90) < np.ptp(points, axis=0).max() / 255
    return smooth if is_calmer and is_close else points


def _angles(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    first, second = unit(first), unit(second)
    return 2 * np.arctan2(length(first - second), length(first + second))
