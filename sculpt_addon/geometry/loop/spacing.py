"""Where along an ellipse the pieces go.

A place is an angle t, at (a cos t, b sin t, -bend cos² t). The front, t = 0, is on +X. A full loop starts
there and runs counter-clockwise; an arc is centred there and has a piece at each end.
"""

import math
from dataclasses import dataclass

import numpy as np

from ...errors import LimitError, ShapeError
from ..vectors import dot, length

MAX_COUNT = 1000
TOLERANCE = 1e-10  # the spread of the gaps, as a share of one gap
_SMALLEST_RADIUS = 1e-4
_FULL = math.tau - 1e-5  # Blender's 32-bit 360° is not quite tau


@dataclass(frozen=True)
class Track:
    """The curve that the pieces stand on. Lengths are metres."""

    radii: tuple[float, float]
    arc: float = math.tau
    bend: float = 0.0

    def __post_init__(self) -> None:
        if not all(map(math.isfinite, (*self.radii, self.arc, self.bend))):
            raise ShapeError("A radius, the arc or the bend is not a number. Type it again")
        if min(self.radii) < _SMALLEST_RADIUS * 0.999:
            raise ShapeError("A radius is zero, or nearly. Make both radii at least 0.1 mm")
        if self.arc < 1e-3:
            raise ShapeError("The arc is zero, which puts every piece in one place. Widen the arc")

    @property
    def closed(self) -> bool:
        return self.arc >= _FULL

    @property
    def ends(self) -> tuple[float, float]:
        return (0.0, math.tau) if self.closed else (-self.arc / 2, self.arc / 2)

    def points(self, angles: np.ndarray) -> np.ndarray:
        """(N, 3)."""
        cos, sin = np.cos(angles), np.sin(angles)
        return np.array([self.radii[0] * cos, self.radii[1] * sin, -self.bend * cos * cos]).T

    def velocities(self, angles: np.ndarray) -> np.ndarray:
        """(N, 3) the derivative of `points`."""
        cos, sin = np.cos(angles), np.sin(angles)
        return np.array([-self.radii[0] * sin, self.radii[1] * cos, 2 * self.bend * cos * sin]).T

    def lengths(self, steps: int) -> tuple[np.ndarray, np.ndarray]:
        """`steps` + 1 angles from end to end, and the distance along the curve to each."""
        angles = np.linspace(*self.ends, steps + 1)
        speeds = length(self.velocities(angles))
        sums = np.concatenate([[0], np.cumsum(speeds[1:] + speeds[:-1])])
        return angles, sums * (angles[1] - angles[0]) / 2


def space(track: Track, count: int, spacing: str = "CHORD") -> np.ndarray:
    """(count,) rising angles, with equal CHORD (straight line), ARC or ANGLE between neighbours."""
    if count > MAX_COUNT:
        raise LimitError(f"That takes {count:,} pieces, and the limit is {MAX_COUNT:,}. Use fewer")
    if count == 1:
        return np.zeros(1)
    gaps = count if track.closed else count - 1
    return {"CHORD": _equal_chords, "ARC": _equal_arcs, "ANGLE": _equal_angles}[spacing](track, gaps)[:count]


def mean_gap(track: Track, count: int, spacing: str = "CHORD") -> float:
    """The distance from one origin to the next: along the curve for ARC, else in a straight line."""
    gaps = count if track.closed else count - 1
    if count == 1:
        return 0.0
    if spacing == "ARC":
        return float(track.lengths(1024)[1][-1] / gaps)
    points = track.points(space(track, count, spacing))
    return float(length(np.roll(points, -1, axis=0) - points)[:gaps].mean())


def count_for_gap(track: Track, gap: float, spacing: str = "CHORD", period: int = 1) -> int:
    """The count whose gap is nearest to `gap`. A full loop gets a multiple of `period`."""
    widest = mean_gap(track, 2, spacing) if spacing == "ARC" else _width(track)
    if not gap <= widest * (1 + 1e-6):
        raise ShapeError(
            f"A gap of {gap:.4g} m is wider than the loop, which allows {widest:.4g} m. "
            "Lessen the gap or enlarge the radii"
        )
    estimate = track.lengths(1024)[1][-1] / gap + (not track.closed)
    if estimate > MAX_COUNT + 0.5:
        raise LimitError(
            f"A gap of {gap:.4g} m takes {estimate:,.0f} pieces, and the limit is {MAX_COUNT:,}. Widen it"
        )
    # Straight lines cut corners, so the count may be a few short of the estimate.
    step = period if track.closed else 1
    most = min(math.ceil(estimate / step), MAX_COUNT // step) * step
    counts = [count for count in range(most, most - 4 * step, -step) if count >= 2] or [2]
    return min(counts, key=lambda count: abs(mean_gap(track, count, spacing) - gap))


def _width(track: Track) -> float:
    """The greatest distance between two points."""
    points = track.points(np.linspace(*track.ends, 65))
    return float(length(points[:, None] - points).max())


def _equal_angles(track: Track, gaps: int) -> np.ndarray:
    return np.linspace(*track.ends, gaps + 1)


def _equal_arcs(track: Track, gaps: int, steps: int = 8192) -> np.ndarray:
    angles, lengths = track.lengths(steps)
    return np.interp(np.linspace(0, lengths[-1], gaps + 1), lengths, angles)


def _equal_chords(track: Track, gaps: int) -> np.ndarray:
    """Newton's method on all the angles at once, from equal arcs."""
    angles = _newton(track, _equal_arcs(track, gaps, 512))
    if angles is None:
        angles = _search(track, gaps)
    return angles


def _newton(track: Track, angles: np.ndarray) -> np.ndarray | None:
    """Even out the chords between `angles`, whose ends stay. None if that fails from this start."""
    for _ in range(20):
        angles = (angles + (angles[0] + angles[-1]) - angles[::-1]) / 2  # left mirrors right
        points, velocities = track.points(angles), track.velocities(angles)
        chords = points[1:] - points[:-1]
        lengths = length(chords)
        if lengths.max() - lengths.min() <= TOLERANCE * lengths.min():
            return angles
        # Moving its ends by d[i] and d[i + 1] lengthens chord i by ahead * d[i + 1] - behind * d[i].
        behind = dot(chords, velocities[:-1]) / lengths
        ahead = dot(chords, velocities[1:]) / lengths
        with np.errstate(all="ignore"):
            # So each move follows from the one before, and the gap is the one that leaves the far end still.
            carried = np.cumprod(behind / ahead)
            weights = 1 / (ahead * carried)
            gap = weights @ lengths / weights.sum()
            moves = np.concatenate([[0], carried[:-1] * np.cumsum(weights * (gap - lengths))[:-1], [0]])
            closing = ((moves[:-1] - moves[1:]) / (angles[1:] - angles[:-1])).max()
        if not math.isfinite(closing):
            return None
        angles = angles + moves * (0.7 / max(closing, 0.7))  # no piece overtakes its neighbour
    return None


def _search(track: Track, gaps: int) -> np.ndarray:
    """For a few pieces round a sharp tip, where equal arcs are a poor start: try others."""
    shares = _equal_arcs(track, gaps, 512)
    random = np.random.default_rng(0)
    for attempt in range(200):
        if attempt < 20:  # share out the length of the polygon itself, which cuts the tips
            walked = np.concatenate([[0], np.cumsum(length(np.diff(track.points(shares), axis=0)))])
            start = shares = np.interp(np.linspace(0, walked[-1], gaps + 1), walked, shares)
        else:
            start = shares.copy()
            start[1:-1] += random.uniform(-0.5, 0.5, gaps - 1) * (shares[2:] - shares[:-2])
            start.sort()
        angles = _newton(track, start)
        if angles is not None:
            return angles
    raise ShapeError(
        "No way was found to put equal straight gaps round so narrow a loop. "
        "Change the count, widen the loop, or space by Arc Length"
    )
