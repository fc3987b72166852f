"""A mesh with nothing in it that makes no difference to the eye."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .buried import is_buried
from .flat import merge_flat
from .triangles import Triangles, closed_pieces


class Lean(NamedTuple):
    mesh: Triangles
    whole: Triangles  # with the buried triangles still in it
    solids: Triangles  # the pieces of that which hide what they hold


def lean_mesh(
    mesh: Triangles, is_visible: np.ndarray, is_opaque: np.ndarray, pause: Callable[[], None] = lambda: None
) -> Lean:
    """`is_visible` and `is_opaque` say so for each look, and some triangle must be visible."""
    whole = merge_flat(mesh[is_visible[mesh.looks]], pause)
    solids = whole[closed_pieces(whole) & ~np.isin(whole.pieces, whole.pieces[~is_opaque[whole.looks]])]
    mesh = whole.drawable()
    return Lean(mesh[~is_buried(mesh, solids, pause)], whole, solids)
