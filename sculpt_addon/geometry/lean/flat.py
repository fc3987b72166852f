"""Taking out the vertices of flat faces that change nothing."""

from collections.abc import Callable

import numpy as np

from ..vectors import TINY, dot, length, unit
from .collapse import Collapser, Layer, Moves
from .triangles import SAME_NORMAL, SAME_PLACE, SAME_UV, Triangles

# Where UVs are not spread evenly, as on the end of a tube, the picture may slide by the lesser of these.
_SLIDE_OF_MESH, _SLIDE_OF_PIECE = 1e-3, 0.04  # shares of their diagonals


def merge_flat(mesh: Triangles, pause: Callable[[], None] = lambda: None, most_slide: float = 0) -> Triangles:
    """The same shape, texture and shading in fewer triangles. Pieces stay apart, and closed ones closed.

    `most_slide` is a distance that takes the place of the share of the mesh.
    """
    if not len(mesh):
        return mesh
    collapser = Collapser(mesh, mesh.bounds.mean(axis=0), creases=True)
    collapser.run(_Lossless(collapser, most_slide or _SLIDE_OF_MESH * float(length(mesh.size))), pause)
    return collapser.result()


class _Lossless:
    def __init__(self, mesh: Collapser, most_slide: float) -> None:
        sizes = np.zeros(len(mesh.points))
        sizes[mesh.triangles] = mesh.source.piece_sizes[:, None]
        self.mesh = mesh
        # How far the surface about each vertex may still shift, and the picture on it.
        self.slack = 2 * SAME_PLACE * sizes
        # A triangle with its corners in line has no plane, and so could not tell that its rim had moved.
        longest = length(np.diff(mesh.corners_of(mesh.alive), axis=1)).max(axis=1)
        is_line = mesh.areas[mesh.alive] < SAME_PLACE / 100 * longest * sizes[mesh.triangles[mesh.alive, 0]]
        self.slack[mesh.triangles[mesh.alive[is_line]]] = 0
        self.play = np.minimum(_SLIDE_OF_PIECE * sizes, most_slide)

    def costs(self, moves: Moves) -> np.ndarray:
        costs = np.full(len(moves.starts), np.inf)
        level = np.flatnonzero(
            np.maximum(moves.most(moves.lifts), moves.seam_shifts) < self.slack[moves.starts]
        )
        if len(level):
            moves = moves.only(level)
            slides = self._slides(moves)
            is_allowed = moves.most(moves.survives) & ~moves.most((moves.shares < 1e-3) & moves.survives)
            is_allowed &= slides <= self.play[moves.starts]
            costs[level[is_allowed]] = (length(moves.steps) + 100 * slides)[is_allowed]
        return costs

    def accept(self, moves: Moves) -> np.ndarray:
        np.minimum.at(self.slack, moves.ends, self.slack[moves.starts] - moves.most(moves.lifts))
        np.minimum.at(self.play, moves.ends, self.play[moves.starts] - self._slides(moves))
        return np.ones(len(moves.starts), bool)

    def _slides(self, moves: Moves) -> np.ndarray:
        """(M,): how far the picture or the shading slides where the vertex was."""
        slides = np.maximum(
            _slides(moves, self.mesh.uvs, 5 * SAME_UV), _slides(moves, self.mesh.normals, SAME_NORMAL)
        )
        return moves.most(slides / moves.shares.clip(1))


def _slides(moves: Moves, layer: Layer, noise: float) -> np.ndarray:
    """(P,): how far from the move's end the corner's triangle would have the value that is there."""
    labels, expected = moves.new_labels(layer), layer.at(moves.corners)
    for corners in (3 * moves.triangles + corner for corner in range(3)):
        expected = expected + moves.weights(corners)[:, None] * layer.at(corners)
    misses = np.where(labels[:, None] < 0, layer.at(moves.corners), layer.values[labels]) - expected
    off = np.flatnonzero((length(misses) > noise) & moves.survives)
    corners = 3 * moves.triangles[off, None] + np.arange(3)
    slopes = np.einsum(
        "nk,nki->ni", dot(layer.at(corners), unit(misses[off])[:, None]), moves.mesh.gradients[corners]
    )
    slides = np.zeros(len(misses))
    slides[off] = length(misses[off]) / (length(slopes) + TINY)
    return slides
