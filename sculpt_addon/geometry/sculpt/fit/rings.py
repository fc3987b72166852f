"""Lining up a field's level curves into a fine grid, from which the sculpt's rows and columns are picked."""

from dataclasses import dataclass

import numpy as np

from ...vectors import TINY, length
from .contours import Contour, choose_levels, trace
from .fields import Field
from .form import Form
from .mesh import Mesh
from .symmetry import Symmetry

STEPS = 192  # round each ring: halves, thirds and eighths all land on a step
_ENTERING, _LEAVING = -2, -3  # where a ring crosses the mirror's plane, which is followed as creases are


@dataclass(frozen=True, eq=False)
class Rings:
    form: Form
    points: np.ndarray  # (N, M, 3); a direction that wraps does not repeat its first line
    symmetry: Symmetry | None


def find_rings(mesh: Mesh, field: Field, count: int) -> Rings:
    contours = trace(mesh, field, choose_levels(mesh, field, count))
    return Rings(field.form, _lined_up(contours, field), field.symmetry)


def _lined_up(contours: list[Contour], field: Field) -> np.ndarray:
    if not field.form.wraps_across:
        return np.array([_spread_along(contour.points) for contour in contours])
    axis = field.symmetry.axis if field.symmetry and field.symmetry.dimension == 1 else None
    loops = [_Loop(contour, axis) for contour in contours]
    # Work outward from the ring that shows most of the shape, so that each crease gets room.
    widest = max(range(len(loops)), key=lambda index: loops[index].perimeter)
    columns = {_ENTERING: 0, _LEAVING: STEPS // 2}
    if field.form.wraps_up:
        return _round_ring(loops[widest:] + loops[:widest], columns)
    upper = _follow(loops[widest:], None, columns)
    return np.array(_follow(loops[:widest][::-1], upper[0], columns)[::-1] + upper)


def _spread_along(points: np.ndarray) -> np.ndarray:
    along = np.append(0, np.cumsum(length(np.diff(points, axis=0))))
    return _interpolate(np.linspace(0, along[-1], STEPS + 1), along, points)


def _interpolate(at: np.ndarray, along: np.ndarray, points: np.ndarray) -> np.ndarray:
    return np.stack([np.interp(at, along, coordinate) for coordinate in points.T], axis=1)


class _Loop:
    """A closed curve. Places on it are shares of its length."""

    def __init__(self, contour: Contour, axis: int | None) -> None:
        """`axis` mirrors the curve into itself."""
        self.points = np.concatenate([contour.points, contour.points[:1]])
        along = np.append(0, np.cumsum(length(np.diff(self.points, axis=0)) + TINY))
        self.perimeter = along[-1]
        self.along = along / self.perimeter
        marked = np.flatnonzero(contour.creases >= 0)
        self.creases = dict(zip(contour.creases[marked].tolist(), self.along[marked].tolist(), strict=True))
        if axis is not None:
            heights = self.points[:, axis]
            rising = np.flatnonzero((heights[:-1] <= 0) & (heights[1:] > 0))
            for index in rising[np.argsort((heights.argmax() - rising) % len(heights))[:1]]:
                place = float(np.interp(0, heights[index : index + 2], self.along[index : index + 2]))
                self.creases = {_ENTERING: place, _LEAVING: (place + 0.5) % 1} | self.creases

    def at(self, places: np.ndarray) -> np.ndarray:
        return _interpolate(places % 1, self.along, self.points)

    def sharpest(self) -> float:
        """The place at which the curve turns most."""
        before, here, after = (self.at(self.along + step / (4 * STEPS)) for step in (-1, 0, 1))
        return float(self.along[length(before - 2 * here + after).argmax()])

    def start_nearest(self, neighbour: np.ndarray) -> float:
        """The place from which even steps lie closest to the points of `neighbour` (STEPS, 3)."""
        spectra = np.fft.rfft(self.at(_EVEN), axis=0) * np.fft.rfft(neighbour, axis=0).conj()
        likeness = np.fft.irfft(spectra.sum(axis=1), 16 * STEPS)
        return float(likeness.argmax() / len(likeness))

    def places(self, start: float, columns: dict[int, int]) -> np.ndarray:
        """(STEPS,) places from about `start`, with each crease in its column. New creases are given one."""
        known = [(columns[crease], place) for crease, place in self.creases.items() if crease in columns]
        if not known and self.creases:  # turn a little, so that a regular shape's creases all land on steps
            start += ((next(iter(self.creases.values())) - start) * STEPS + 0.5) % 1 / STEPS - 0.5 / STEPS
        places = _through(known, start)
        if len(known) == len(self.creases):
            return places
        for crease, place in self.creases.items():
            columns.setdefault(crease, int(np.abs((places - place + 0.5) % 1 - 0.5).argmin()))
        return _through([(columns[crease], place) for crease, place in self.creases.items()], start)


_EVEN = np.arange(STEPS) / STEPS


def _through(anchors: list[tuple[int, float]], start: float) -> np.ndarray:
    """(STEPS,) places that pass through the (column, place) `anchors`, less any that are out of order."""
    columns: list[int] = []
    shifts: list[float] = []
    for column, place in sorted(anchors):
        shift = (place - start - column / STEPS + 0.5) % 1 - 0.5
        if abs(shift) < 0.3 and (not columns or (column - columns[-1]) / STEPS > max(shifts[-1] - shift, 0)):
            columns.append(column)
            shifts.append(shift)
    return start + _EVEN + (np.interp(np.arange(STEPS), columns, shifts, period=STEPS) if columns else 0)


def _follow(loops: list[_Loop], neighbour: np.ndarray | None, columns: dict[int, int]) -> list[np.ndarray]:
    """Each loop's (STEPS, 3) points, turned to match those of the loop before."""
    rings = []
    for loop in loops:
        start = loop.creases.get(_ENTERING)
        if start is None:
            start = loop.sharpest() if neighbour is None else loop.start_nearest(neighbour)
        neighbour = loop.at(loop.places(start, columns))
        rings.append(neighbour)
    return rings


def _round_ring(loops: list[_Loop], columns: dict[int, int]) -> np.ndarray:
    """`_follow`, with the twist that is left on coming back to the first loop spread over them all."""
    rings = np.array(_follow(loops, None, columns))
    spectra = np.fft.rfft(rings[0], axis=0) * np.fft.rfft(rings[-1], axis=0).conj()
    twist = (np.fft.irfft(spectra.sum(axis=1), STEPS).argmax() + STEPS // 2) % STEPS - STEPS // 2
    if abs(twist) <= 1 or _ENTERING in loops[0].creases:
        return rings
    along = np.append(0, np.cumsum(length(np.diff(rings.mean(axis=1), axis=0)) + TINY))
    steps = np.arange(STEPS + 1)
    return np.array(
        [
            _interpolate((steps[:-1] - twist * share) % STEPS, steps, ring[steps % STEPS])
            for ring, share in zip(rings, along / along[-1], strict=True)
        ]
    )
