"""Keeping prims spinning as they did, while they are linked, unlinked or mirrored."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from bpy.types import Context

from ....formats.linkset.model import Spin
from ....geometry.prim.mirror import FLIP_X
from ...core.frames import world_matrix
from ..effects.spin import spin_in_world
from ..kinds import is_piece
from ..sections import read_section, write_section
from ..stored import refusal
from ..types import Object
from . import selection


@contextmanager
def spin_kept(
    context: Context,
    objects: Iterable[Any],
    mirrored: Collection[Object] = (),
    reflection: np.ndarray = FLIP_X,
) -> Iterator[None]:
    """For the block, the objects' linksets stand still. Then each prim has the same axis in the world.

    Those that are `mirrored` get its image under `reflection` (3, 3).
    """
    parts = [part for parts in selection.linksets_of(objects, context).values() for part in parts]
    spins = {
        part: spin
        for part in parts
        if (spin := read_section(part, "spin")) and not (is_piece(part) or refusal(part))
    }
    for part in spins:
        write_section(part, "spin", None)
    velocities = {part: _frame(part) @ spin.velocity for part, spin in spins.items()}
    try:
        yield
        for part in velocities.keys() & mirrored:
            velocities[part] = -reflection @ velocities[part]
    finally:
        for part, velocity in velocities.items():
            own = (_frame(part).T @ velocity).round(7) + 0.0
            write_section(part, "spin", Spin(tuple(own.tolist())))


def _frame(part: Object) -> np.ndarray:
    """(3, 3) from the velocity that the prim stores to that in the world."""
    return np.transpose([spin_in_world(part, world_matrix(part), Spin(tuple(axis))) for axis in np.eye(3)])
