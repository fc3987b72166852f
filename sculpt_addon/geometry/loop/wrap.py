"""One picture round a loop of panels.

Neighbouring panels share a seam, where their planes cross, and each end of a seam has one place in the
picture. Between its four seam ends a panel blends those places, so no border has a jump.

Points in a panel's plane and in the picture are complex numbers: across + i up.
"""

from dataclasses import dataclass

import numpy as np

from ..vectors import dot
from .placement import Panels


@dataclass(frozen=True, eq=False)
class Wrap:
    """Corner arrays are (2, 2, T, N): top then bottom, and the seam behind then the seam ahead."""

    panels: Panels
    seams: np.ndarray  # the corners in the loop's space, (2, 2, T, N, 3)
    corners: np.ndarray  # the same in each panel's plane, from the middle of its top edge
    places: np.ndarray  # the same in the picture

    def uvs(self, points: np.ndarray, pieces: np.ndarray) -> np.ndarray:
        """(..., 2) for `points` (..., 3) of the loop's space, on the pieces tier * N + column."""
        tops, axes = self.panels.tops.reshape(-1, 3)[pieces], self.panels.axes.reshape(-1, 3, 3)[pieces]
        corners, places = (values.reshape(2, 2, -1)[:, :, pieces] for values in (self.corners, self.places))
        result = _blend(places, *_unblend(corners, _flatten(points, tops, axes)))
        return np.stack([result.real, result.imag], axis=-1)


def wrap_picture(panels: Panels, style: str, aspect: float = 1.0, repeats: int = 1) -> Wrap:
    """Lay a picture, `aspect` times as wide as high, `repeats` times round the panels.

    CLOTH cuts the unrolled skirt out of the picture. BAND bends the picture to follow waist and hem.
    """
    back, on = panels.reaches()
    middles, along = panels.edge_middles(), panels.axes[..., 1]
    behind, ahead = middles - back[..., None] * along, middles + on[..., None] * along
    shared = (ahead + np.roll(behind, -1, axis=2)) / 2
    seams = np.stack([np.roll(shared, 1, axis=2), shared], axis=1)
    if not panels.closed:
        seams[:, 0, :, 0], seams[:, 1, :, -1] = behind[:, :, 0], ahead[:, :, -1]
    seams[0, :, 1:] = seams[1, :, :-1] = (seams[0, :, 1:] + seams[1, :, :-1]) / 2
    corners = _flatten(seams, panels.tops, panels.axes)

    # The picture runs from the back, round the front, to the back again.
    count = corners.shape[-1]
    shift = (count - 1) // 2 if panels.closed else 0
    front = [shift] if panels.closed else [(count - 1) // 2, count // 2]
    ordered = np.roll(corners, shift, axis=-1)
    nodes = _cloth(ordered, front, aspect, repeats) if style == "CLOTH" else _band(ordered, front, repeats)
    places = np.array([[nodes[:-1, :-1], nodes[:-1, 1:]], [nodes[1:, :-1], nodes[1:, 1:]]])
    return Wrap(panels, seams, corners, np.roll(places, -shift, axis=-1))


def _cloth(corners: np.ndarray, front: list[int], aspect: float, repeats: int) -> np.ndarray:
    """(T + 1, N + 1) the seam ends, unrolled flat and scaled into the picture."""
    (top_left, top_right), (bottom_left, bottom_right) = corners
    scale, shift = _hinge(top_left, top_right, bottom_left, bottom_right)  # each column's tiers, into a gore
    top_left, top_right = top_left[0], top_right[0]
    bottom_left, bottom_right = (ends[-1] * scale[-1] + shift[-1] for ends in (bottom_left, bottom_right))
    scale, shift = _hinge(top_left, bottom_left, top_right, bottom_right)  # the gores, side by side
    waist, hem = (
        np.append(left[0], right * scale + shift)
        for left, right in ((top_left, top_right), (bottom_left, bottom_right))
    )
    # A bell cannot lie flat, so its tiers are spread down straight seams.
    down = np.cumsum(_at_seams(np.abs(corners[1] - corners[0])), axis=0)
    nodes = waist + np.vstack([np.zeros(len(waist)), down / down[-1]]) * (hem - waist)

    nodes = (nodes - _at_front(waist, front)) / np.exp(1j * np.angle(scale[front].sum()))
    is_straight = abs(np.angle((hem - waist)[-1] / (hem - waist)[0])) + abs(np.angle(scale).max()) < 1e-4
    width = (np.ptp(nodes[0].real) if is_straight else 2 * np.abs(nodes.real).max()) / repeats
    low, high = nodes.imag.min(), nodes.imag.max()
    height = max(width / aspect, (high - low) / repeats)
    if not is_straight:  # a straight skirt closes only if the picture goes round exactly
        width = height * aspect
    return (0.5 + nodes.real / width) + 1j * (0.5 + (nodes.imag - (low + high) / 2) / height)


def _band(corners: np.ndarray, front: list[int], repeats: int) -> np.ndarray:
    """(T + 1, N + 1) with u once round every level, and v from the hem up to the waist."""
    widths = np.abs(corners[:, 1] - corners[:, 0])
    widths = np.vstack([widths[0], widths[1, -1:]])
    girths = widths.sum(axis=1)
    across = np.append(0, np.cumsum(widths.sum(axis=0))) / girths.sum()
    lengths = np.abs(corners[1] - corners[0]).mean(axis=(0, 2))
    down = np.append(0, np.cumsum(lengths))
    return 0.5 + repeats * (across - _at_front(across, front)) + 1j * (1 - down / down[-1])[:, None]


def _hinge(
    start_a: np.ndarray, start_b: np.ndarray, end_a: np.ndarray, end_b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The maps z * scale + shift that lay each flat piece's start edge on the end edge of the one before."""
    one = np.ones_like(start_a[:1])
    scale = np.cumprod(np.concatenate([one, _ratio((end_b - end_a)[:-1], (start_b - start_a)[1:])]), axis=0)
    steps = end_a[:-1] * scale[:-1] - start_a[1:] * scale[1:]
    return scale, np.cumsum(np.concatenate([0 * one, steps]), axis=0)


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return top / np.where(bottom == 0, 1e-30, bottom)


def _at_seams(values: np.ndarray) -> np.ndarray:
    """(2, T, N), behind and ahead, as (T, N + 1)."""
    return np.concatenate([values[0, :, :1], values[1]], axis=1)


def _at_front(nodes: np.ndarray, front: list[int]) -> complex:
    return (nodes[front[0]] + nodes[front[-1] + 1]) / 2


def _flatten(points: np.ndarray, tops: np.ndarray, axes: np.ndarray) -> np.ndarray:
    return dot(points - tops, axes[..., 1] + 1j * axes[..., 2])


def _blend(corners: np.ndarray, across: np.ndarray, down: np.ndarray) -> np.ndarray:
    top, bottom = corners[:, 0] + across * (corners[:, 1] - corners[:, 0])
    return top + down * (bottom - top)


def _unblend(corners: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The shares across and down at which `_blend` gives `points`."""

    def cross(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return (first.conj() * second).imag

    top, side = corners[0, 1] - corners[0, 0], corners[1, 0] - corners[0, 0]
    widening, offset = corners[1, 1] - corners[1, 0] - top, points - corners[0, 0]
    # offset - down * side is parallel to top + down * widening, which is a quadratic in down.
    a, b, c = cross(side, widening), cross(side, top) - cross(offset, widening), -cross(offset, top)
    down = _ratio(-2 * c, b + np.sqrt(np.maximum(b * b - 4 * a * c, 0)))
    return _ratio(offset - down * side, top + down * widening).real, down
