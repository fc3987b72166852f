"""Curves in space: following their edges, and finding the axis or the plane that they were drawn for."""

from typing import NamedTuple

import numpy as np

from ....errors import ShapeError
from ...vectors import length
from .. import polygons
from .lathe import ON_AXIS
from .paths import steadied

# Rotations whose third column is the axis. In order of preference.
AXIS_FRAMES = {
    "Z": np.eye(3),
    "Y": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "X": np.array([[0.0, 0, 1], [0, 1, 0], [-1, 0, 0]]),
}
_TOUCHING = 2e-3  # ends this near, as a share of the whole drawing's size, are joined
_OVERSHOOT = 0.03  # a profile may pass this far through the axis, as a share of its greatest radius


class Stroke(NamedTuple):
    points: np.ndarray  # (N, 3); a closed stroke does not repeat its first point
    closed: bool


class Frame(NamedTuple):
    rotation: np.ndarray  # (3, 3)
    origin: np.ndarray  # (3,)

    def local(self, points: np.ndarray) -> np.ndarray:
        return (points - self.origin) @ self.rotation


def find_strokes(positions: np.ndarray, edges: np.ndarray) -> list[Stroke]:
    """The chains of `edges` (E, 2). Chains whose ends touch become one."""
    ends = np.flatnonzero(np.bincount(edges.ravel()) == 1)
    neighbours: dict[int, list[int]] = {}
    for first, second in [*edges.tolist(), *_touching(positions, ends, edges)]:
        neighbours.setdefault(first, []).append(second)
        neighbours.setdefault(second, []).append(first)
    if any(len(others) > 2 for others in neighbours.values()):
        raise ShapeError("its line branches. Delete edges until it is a single line")
    strokes = []
    for start in sorted(neighbours, key=lambda vertex: len(neighbours[vertex])):
        chain, closed = [], len(neighbours.get(start, ())) == 2
        vertex = start
        while vertex in neighbours:
            chain.append(vertex)
            vertex = next((other for other in neighbours.pop(vertex) if other in neighbours), -1)
        if chain and np.ptp(positions[chain], axis=0).any():
            strokes.append(Stroke(steadied(positions[chain], closed), closed))
    if not strokes:
        raise ShapeError("it has no line to follow. Draw a curve with at least two points")
    return strokes


def _touching(positions: np.ndarray, ends: np.ndarray, edges: np.ndarray) -> list[list[int]]:
    """Pairs of `ends` that are each other's nearest, and close."""
    if not len(ends):
        return []
    gaps = length(positions[ends] - positions[ends, None]) + np.diag(np.full(len(ends), np.inf))
    nearest, index = gaps.argmin(axis=1), np.arange(len(ends))
    is_close = gaps.min(axis=1) < _TOUCHING * np.ptp(positions[edges.ravel()], axis=0).max()
    is_pair = is_close & (nearest[nearest] == index) & (index < nearest)
    return np.stack([ends[is_pair], ends[nearest[is_pair]]], axis=1).tolist()


def choose_axis(strokes: list[Stroke], pivots: dict[str, Frame], axes: str) -> tuple[Frame, str, str]:
    """The likeliest of `axes` in any of `pivots`, the first preferred: its frame, pivot and name."""
    points = np.vstack([stroke.points for stroke in strokes])
    ends = np.vstack([stroke.points[[0, -1]] for stroke in strokes])
    is_open = not any(stroke.closed for stroke in strokes)
    choices = []
    for rank, (name, pivot) in enumerate(pivots.items()):
        for axis in axes:
            frame = Frame(pivot.rotation @ AXIS_FRAMES[axis], pivot.origin)
            flat = frame.local(points) @ [1, 1j, 0]
            farthest = flat[np.argmax(np.abs(flat))]
            if (
                abs(farthest) < 1e-5 * np.ptp(points, axis=0).max()
                or (flat / farthest).real.min() < -_OVERSHOOT
            ):
                continue
            is_in_plane = np.abs((flat / farthest).imag).max() < 0.05
            ends_on_axis = is_open and np.abs(frame.local(ends) @ [1, 1j, 0]).max() < _OVERSHOOT * abs(
                farthest
            )
            score = is_in_plane, -rank, ends_on_axis, abs(frame.rotation[2, 2]) > 0.9
            choices.append((score, (frame, name, axis)))
    if not choices:
        raise ShapeError(
            "the curve crosses the axis, or lies along it. Draw half the outline, to one side of it"
        )
    return max(choices, key=lambda choice: choice[0])[1]


def radii_and_heights(stroke: Stroke, frame: Frame) -> np.ndarray:
    """(N, 2) about the frame's Z axis. Where the stroke overshoots the axis, it is held on it."""
    local = frame.local(stroke.points)
    flat = local @ [1, 1j, 0]
    farthest = flat[np.argmax(np.abs(flat))]
    is_past = ((flat * farthest.conj()).real < 0) | (np.abs(flat) < 1e-3 * ON_AXIS * abs(farthest))
    return np.stack([np.where(is_past, 0, np.abs(flat)), local[:, 2]], axis=1)


def plane_frame(strokes: list[Stroke], pivot: Frame) -> tuple[Frame, float]:
    """A frame in the strokes' plane, as like `pivot` as can be, and their stray from it by size."""
    points = pivot.local(np.vstack([stroke.points for stroke in strokes]))
    middle = points.mean(axis=0)
    normal = np.linalg.eigh((points - middle).T @ (points - middle))[1][:, 0]
    nearest = int(np.argmax(np.abs(normal)))
    normal = normal * np.sign(normal[nearest])
    across = AXIS_FRAMES["XYZ"[nearest]][:, 0]
    across = across - normal * (across @ normal)
    across /= length(across)
    rotation = pivot.rotation @ np.stack([across, np.cross(normal, across), normal], axis=1)
    stray = np.ptp(points @ normal) / np.ptp(points, axis=0).max()
    return Frame(rotation, pivot.origin + pivot.rotation @ middle), float(stray)


def solid_outlines(strokes: list[Stroke], frame: Frame) -> list[np.ndarray]:
    """A polygon for each solid piece. An outline inside another is a hole in it, as in a letter O."""
    if not all(stroke.closed for stroke in strokes):
        raise ShapeError("the outline is not closed. Close it with Curve > Toggle Cyclic in Edit Mode")
    loops = [polygons.without_repeats(frame.local(stroke.points)[:, :2]) for stroke in strokes]
    probes = [loop[:: 1 + len(loop) // 12] for loop in loops]
    inside = np.array([[polygons.contains(loop, probe).all() for loop in loops] for probe in probes])
    np.fill_diagonal(inside, False)
    depths = inside.sum(axis=1)
    return [
        polygons.with_holes(
            loop, [loops[hole] for hole in np.flatnonzero(inside[:, index] & (depths == depth + 1))]
        )
        for index, (loop, depth) in enumerate(zip(loops, depths, strict=True))
        if depth % 2 == 0
    ]
