"""Working out where a loop's pieces go and how large they are, without touching the scene."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Euler

from ....errors import LimitError, ShapeError
from ....geometry.loop import placement, spacing
from ....geometry.loop.placement import Drape, Panels
from ....geometry.loop.wrap import Wrap, wrap_picture
from ....geometry.prim.sweep import prim_surface
from ....geometry.prim.volume import Volume
from ...core import meshes
from ..kinds import is_prim
from ..types import Loop, Pattern
from ..volumes import volume_of

Slot = tuple[int, int]  # a piece's tier and column
PENDANT = (0, -1)
_MAX_PIECES = 2000


@dataclass(frozen=True, eq=False)
class Arrangement:
    """P pieces, tier after tier, and then any pendant."""

    slots: list[Slot]
    patterns: list[Pattern]
    locations: np.ndarray  # (P, 3)
    rotations: np.ndarray  # (P, 3, 3)
    sizes: np.ndarray  # (P, 3)
    volumes: list[Volume | None]  # of fitted panels
    panels: Panels

    @property
    def count(self) -> int:
        return self.panels.tops.shape[1]

    def wrap(self, settings: Loop) -> Wrap:
        width, height = settings.picture.size
        return wrap_picture(
            self.panels, settings.wrap, width / height if height else 1, settings.picture_repeats
        )


def arrange(settings: Loop) -> Arrangement:
    """Raises an error for impossible settings."""
    patterns = patterns_in_turn(settings)
    if not patterns:
        raise ShapeError("The loop has no piece. Choose one under Pieces")
    track = spacing.Track(tuple(settings.radii), settings.arc, settings.bend)
    period = math.lcm(len(patterns), 2 if any(settings.alternate_turn) else 1)
    count = settings.count
    if settings.gap > 0:
        count = spacing.count_for_gap(track, settings.gap, settings.spacing, period)
    drape = _drape(settings, count, track)
    angles = spacing.space(track, count, settings.spacing)

    # Whatever repeats round the loop is worked out once for each kind of piece.
    kinds = [
        (patterns[n % len(patterns)], turn_of(settings, patterns[n % len(patterns)], n))
        for n in range(period)
    ]
    kind_of = np.arange(count) % period
    bounds = np.array([_bounds(*kind) for kind in kinds])[kind_of]
    if (settings.fit or settings.picture) and bounds[:, :2].sum(axis=1).min() < 1e-6:
        raise ShapeError("A piece with no height cannot be fitted or wrapped. Turn it upright")
    panels = placement.hang(track, angles, bounds, drape)
    locations = panels.origins(bounds[:, 0] / drape.tiers).reshape(-1, 3)
    rotations = (panels.axes @ np.array([turn for _, turn in kinds])[kind_of]).reshape(-1, 3, 3)
    sizes = np.array([pattern.size / tier_shares(turn, drape.tiers) for pattern, turn in kinds])
    kind_of = np.tile(kind_of, drape.tiers)
    sizes = sizes[kind_of]
    volumes = _fit(kinds, kind_of, panels, settings.overlap, sizes) if drape.fitted else [None] * len(sizes)
    slots = [(tier, column) for tier in range(drape.tiers) for column in range(count)]
    arrangement = Arrangement(
        slots, [kinds[n][0] for n in kind_of], locations, rotations, sizes, volumes, panels
    )
    return _with_pendant(arrangement, settings.pendant, track) if settings.pendant.mesh else arrangement


def patterns_in_turn(settings: Loop) -> list[Pattern]:
    """Those that go round the loop, which the pendant does not."""
    return [pattern for pattern in settings.patterns if pattern.mesh]


def turn_of(settings: Loop, pattern: Pattern, column: int) -> np.ndarray:
    """(3, 3) from the piece's own axes to out, along and up."""
    turn = _matrix(settings.turn) @ _matrix(pattern.rotation)
    return _matrix(settings.alternate_turn) @ turn if column % 2 else turn


def tier_shares(turn: np.ndarray, tiers: int) -> np.ndarray:
    """(3,) by how much each side of a piece is divided."""
    return np.where(np.arange(3) == np.abs(turn[2]).argmax(), tiers, 1)


def width_axis(turn: np.ndarray) -> int:
    return int(np.abs(turn[1]).argmax())


def tiers_of(settings: Loop) -> int:
    return settings.tiers if settings.poof > 0 else 1


def _matrix(angles: Sequence[float]) -> np.ndarray:
    return np.array(Euler(angles).to_matrix())


def _drape(settings: Loop, count: int, track: spacing.Track) -> Drape:
    back_flare = settings.back_flare if settings.use_back_flare else settings.flare
    numbers = (
        settings.flare,
        back_flare,
        settings.poof,
        settings.overlap,
        *settings.turn,
        *settings.alternate_turn,
    )
    if not all(map(math.isfinite, numbers)):
        raise ShapeError("A flare, a turn, the poof or the overlap is not a number. Type it again")
    if count <= spacing.MAX_COUNT and count * tiers_of(settings) > _MAX_PIECES:
        raise LimitError(f"With its tiers the loop has more than {_MAX_PIECES:,} pieces. Use fewer of either")
    if (settings.fit or settings.picture) and count < 2 + track.closed:
        raise ShapeError(f"Panels cannot meet when there are only {count}. Raise the count")
    return Drape(
        settings.flare, back_flare, settings.poof, tiers_of(settings), settings.upright, settings.fit
    )


def _bounds(pattern: Pattern, turn: np.ndarray) -> tuple[float, float, float]:
    """How far a piece reaches up, down and out from its origin."""
    out, up = (turn[::2] * pattern.size) @ meshes.read_positions(pattern.mesh).T
    return (up.max(), -up.min(), out.max()) if len(up) else (0, 0, 0)


def _fit(
    kinds: list[tuple[Pattern, np.ndarray]],
    kind_of: np.ndarray,
    panels: Panels,
    overlap: float,
    sizes: np.ndarray,
) -> list[Any]:
    """Write the widths into `sizes`, and return each panel's tapered volume."""
    for pattern, turn in kinds:
        if not is_prim(pattern.mesh) or volume_of(pattern.mesh).is_round:
            raise ShapeError(
                f"Fit Panels needs a box, cylinder or prism, and {pattern.mesh.name} is none. Use one"
            )
        if abs(turn[2, 2]) < 0.9:
            raise ShapeError("Fit Panels needs the piece's Z axis to point up or down. Lessen its turn")
    edges = placement.fit_widths(panels, overlap).reshape(2, -1)
    volumes: list[Any] = [None] * len(sizes)
    for number, (pattern, turn) in enumerate(kinds):
        axis, chosen = width_axis(turn), np.flatnonzero(kind_of == number)
        field = f"scale_{'xy'[axis]}"
        volume = volume_of(pattern.mesh).limited()
        straight = prim_surface(volume._replace(**{field: 1.0})).positions[:, axis]  # type: ignore[arg-type]
        at_end, at_begin = edges[:, chosen][:: 1 if turn[2, 2] > 0 else -1] / np.ptp(straight)
        slope = (at_end - at_begin) / (volume.path_end - volume.path_begin)  # a slice shows part of the taper
        ends = np.maximum([at_begin - slope * volume.path_begin, at_end + slope * (1 - volume.path_end)], 0)
        sizes[chosen, axis], tapers = placement.width_and_taper(*ends)
        shapes = {taper: volume._replace(**{field: round(1 - taper, 2)}) for taper in set(tapers.tolist())}
        for index, taper in zip(chosen.tolist(), tapers.tolist(), strict=True):
            volumes[index] = shapes[taper]
    return volumes


def _with_pendant(arrangement: Arrangement, pendant: Pattern, track: spacing.Track) -> Arrangement:
    turn = _matrix(pendant.rotation)
    location = track.points(np.zeros(1)) - (0, 0, _bounds(pendant, turn)[0])
    return Arrangement(
        [*arrangement.slots, PENDANT],
        [*arrangement.patterns, pendant],
        np.concatenate([arrangement.locations, location]),
        np.concatenate([arrangement.rotations, [turn]]),
        np.concatenate([arrangement.sizes, [pendant.size]]),
        [*arrangement.volumes, None],
        arrangement.panels,
    )
