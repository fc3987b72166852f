"""A mesh with nothing in it that makes no difference to the eye."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .buried import is_buried
from .flat import merge_flat
from .triangles import Triangles, closed_pieces


class Lean(NamedTuple):
    mesh: Triangles
    closed: Triangles  # the pieces that have no rim, whole
    solids: Triangles  # those of them that hide what they hold


def lean_mesh(
    mesh: Triangles, is_visible: np.ndarray, is_opaque: np.ndarray, pause: Callable[[], None] = lambda: None
) -> Lean:
    """`is_visible` and `is_opaque` say so for each look, and some triangle must be visible."""
    mesh = merge_flat(mesh[is_visible[mesh.looks]], pause)
    closed = mesh[closed_pieces(mesh)]
    solids = closed[~np.isin(closed.pieces, closed.pieces[~is_opaque[closed.looks]])]
    mesh = mesh.drawable()
    return Lean(mesh[~is_buried(mesh, solids, pause)], closed, solids)
