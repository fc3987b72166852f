"""Standing pieces on a track: flare, poof, and the lean that makes panels meet.

A piece's frame has X pointing out of the loop, Y along it (counter-clockwise) and Z up the piece.
Arrays are (T, N, ...) for T tiers, from the top down, of N columns.
"""

import math
from dataclasses import dataclass

import numpy as np

from ...errors import ShapeError
from ..rotations import turns
from ..vectors import dot
from .spacing import Track

_UP = np.array([0.0, 0.0, 1.0])
_MOST_LEAN = math.radians(45)


@dataclass(frozen=True)
class Drape:
    """How the pieces hang. Angles are radians, positive outwards."""

    flare: float = 0.0
    back_flare: float = 0.0
    poof: float = 0.0  # 1 leaves the waist level, and curves down to the flare at the hem
    tiers: int = 1
    upright: bool = False  # hang straight down on a bent track, instead of following its slope
    fitted: bool = False  # lean each panel to lie between its seams


@dataclass(frozen=True, eq=False)
class Panels:
    """The plane of every piece."""

    tops: np.ndarray  # (T, N, 3) the middle of the top edge
    axes: np.ndarray  # (T, N, 3, 3) whose columns are out, along and up
    heights: np.ndarray  # (N,) of one tier
    depths: np.ndarray  # (N,) from the middle of a piece out to its surface
    closed: bool

    def origins(self, drops: np.ndarray) -> np.ndarray:
        """(T, N, 3) the points that lie `drops` (N,) below the top edges."""
        return self.tops - drops[:, None] * self.axes[..., 2]

    def edge_middles(self) -> np.ndarray:
        """(2, T, N, 3) the middles of the top and bottom edges of the outer surface."""
        return np.stack([self.tops, self.origins(self.heights)]) + self.depths[:, None] * self.axes[..., 0]

    def reaches(self) -> tuple[np.ndarray, np.ndarray]:
        """Both (2, T, N): how far the top and bottom edges run back, and on, to the neighbours' planes."""
        middles = self.edge_middles()
        back, on = -self._reach(middles, 1), self._reach(middles, -1)
        if not self.closed:
            back[..., 0], on[..., -1] = on[..., 0], back[..., -1]
        return back, on

    def _reach(self, middles: np.ndarray, shift: int) -> np.ndarray:
        along = self.axes[..., 1]
        other_axes = np.roll(self.axes, shift, axis=1)
        apart = np.roll(middles, shift, axis=2) - middles
        mitre = along + other_axes[..., 1]
        halfway = dot(apart, mitre) / np.maximum(2 * dot(along, mitre), 1e-6)
        # Planes that are almost parallel cross anywhere or nowhere, so stay near the mitre.
        slant = dot(along, other_axes[..., 0])
        further = (dot(apart, other_axes[..., 0]) - halfway * slant) * slant / (slant * slant + 1e-12)
        return halfway + np.clip(further, -0.9 * np.abs(halfway), 0.9 * np.abs(halfway))


def hang(track: Track, angles: np.ndarray, bounds: np.ndarray, drape: Drape) -> Panels:
    """Hang a column from each of `angles`.

    `bounds` (N, 3) is how far each piece reaches from its origin: up, down and out.
    """
    along = track.velocities(angles)
    level = np.hypot(along[:, 0], along[:, 1])
    slope = np.arctan2(along[:, 2], level)
    out = np.stack([along[:, 1] / level, -along[:, 0] / level, np.zeros(len(angles))], axis=1)
    standing = np.stack([out, np.cross(_UP, out), np.broadcast_to(_UP, out.shape)], axis=2)
    sloping = standing if drape.upright and not drape.fitted else standing @ turns(0, slope)
    tops = track.points(angles) + bounds[:, :1] * (_UP if drape.fitted else sloping[..., 2])
    heights, depths = (bounds[:, 0] + bounds[:, 1]) / drape.tiers, bounds[:, 2]

    extra = drape.back_flare - drape.flare
    flares = drape.flare + extra * (1 - out[:, 0]) / 2
    tiers: list[Panels] = []
    for tier in range(drape.tiers):
        fullness = drape.poof * (1 - (tier + 0.5) / drape.tiers)
        tilts = flares + fullness * (math.pi / 2 - flares)
        axes = sloping @ turns(1, -tilts)
        if tiers:  # hinged at the outer surface, so that no groove opens there
            tops = tiers[-1].edge_middles()[1, 0] - depths[:, None] * axes[..., 0]
        panels = Panels(tops[None], axes[None], heights, depths, track.closed)
        if drape.fitted:
            # Seams run where the planes cross: straight down a slope, and swept back by a back flare.
            sweep = (1 - fullness) * extra * out[:, 1] / 2 - np.sin(slope)
            panels = _centred(
                _leaned(panels, np.arctan2(sweep, np.maximum(np.cos(tilts) * np.cos(slope), 0.4)))
            )
        tiers.append(panels)
    all_tops, all_axes = np.concatenate([t.tops for t in tiers]), np.concatenate([t.axes for t in tiers])
    return Panels(all_tops, all_axes, heights, depths, track.closed)


def _leaned(panels: Panels, leans: np.ndarray) -> Panels:
    """Swing each hem along the loop, in the panel's own plane."""
    axes = panels.axes @ turns(0, np.clip(leans, -_MOST_LEAN, _MOST_LEAN))
    return Panels(panels.tops, axes, panels.heights, panels.depths, panels.closed)


def _centred(panels: Panels) -> Panels:
    back, on = panels.reaches()
    top, bottom = (on - back) / 2
    return _leaned(panels, np.arctan2(bottom - top, panels.heights))


def fit_widths(panels: Panels, overlap: float) -> np.ndarray:
    """(2, T, N) the top and bottom widths that reach both neighbours, and `overlap` of the width more."""
    back, on = panels.reaches()
    if (back + on).sum(axis=-1).min() <= 0 or (back + on).min() < -0.5 * (back + on).max():
        raise ShapeError(
            "The panels cross before they reach the hem. Flare them further out, or shorten them"
        )
    return 2 * np.maximum(np.maximum(back, on), 1e-5) * (1 + overlap)


def width_and_taper(at_begin: np.ndarray, at_end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The size and taper of straight prims that are this wide at their -Z and +Z ends.

    Taper is stored in hundredths, and is rounded so that the narrow end is never too narrow.
    """
    widths = np.maximum(at_begin, at_end)
    return widths, np.trunc((at_begin - at_end) / widths * 100 * (1 + 1e-9)) / 100
