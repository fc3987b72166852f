"""The lightest mesh that stays within a distance of a surface.

Every point of the surface has a home among the remaining triangles, and a move is made only if all the points
that it disturbs find new ones: the scheme of Klein, Liebich and Straßer, "Mesh reduction with error control"
(1996). Moves along the sides of the bounds keep a vertex on each side.
"""

from collections.abc import Callable

import numpy as np

from ..nearest import Indexer
from ..vectors import area_vectors, dot, length, unit
from .collapse import Collapser
from .distances import Gauge, Lattice, strays
from .islands import drop_islands
from .rules import Bounded, Pins, Rough, Truth
from .triangles import Triangles, distinct

_SHARES = (0.94, 0.88, 0.75, 0.5)  # of the limit, for each attempt: the surface may bulge between samples
_MOST_PATCHES = 0.04  # of the result: triangles that are put back, in place of another attempt
_ROUGH_SHARE = 0.25
_MOST_SAMPLES = 2_000_000  # a surface that needs more, such as thousands of large sheets, is left as it is


class Simplifier:
    """Makes lighter meshes of one surface. `pause` is called between steps."""

    def __init__(self, mesh: Triangles, indexer: Indexer, pause: Callable[[], None] = lambda: None) -> None:
        self.mesh, self.indexer, self.pause = mesh, indexer, pause
        self._middle = mesh.bounds.mean(axis=0)
        self._surface = mesh.positions - self._middle
        self._gauge, self._lattice = Gauge(self._surface, indexer), Lattice(self._surface)

    def within(self, limit: float, start: Triangles | None = None) -> Triangles:
        """No point of the result is over `limit` from the surface, nor any of the surface from it.

        `start` is a lighter mesh to begin from, which is itself well within the limit.
        """
        start, lattice = start or self.mesh, self._lattice
        if (lattice.lengths / limit * (1 + lattice.heights / limit / 2)).sum() > _MOST_SAMPLES:
            return start
        samples = lattice.points(*lattice.spread(0.8 * limit))
        samples = samples[np.argsort(-length(samples))]  # of those that lie together, the outermost is kept
        samples = samples[distinct(samples / (limit / 3))[0]]
        for attempt, share in enumerate(_SHARES):
            collapser = self._collapsed(start if attempt < 2 else self.mesh, samples, share * limit)
            corners = collapser.corners_of(collapser.alive)
            missed, patches = self._patches(corners, 0.99 * limit)
            if len(patches) <= _MOST_PATCHES * len(corners) and not len(
                strays(corners, self._gauge, 0.99 * limit)[0]
            ):
                return Triangles.joined([_reshaded(collapser), self.mesh[patches]])
            samples = np.concatenate([samples, missed[distinct(missed / (limit / 10))[0]]])
        return self.mesh

    def _patches(self, corners: np.ndarray, limit: float) -> tuple[np.ndarray, np.ndarray]:
        """The surface's points that `corners` leave uncovered, and a few of its triangles that cover them."""
        points, triangles = strays(self._surface, Gauge(corners, self.indexer), limit)
        missed, patches = points, np.zeros(0, np.int64)
        while len(points) and len(patches) <= _MOST_PATCHES * len(corners):
            patches = np.union1d(patches, triangles[distinct(points / limit)[0]])
            suspects = np.unique(triangles)
            gauge = Gauge(np.concatenate([corners, self._surface[patches]]), self.indexer)
            points, found = strays(self._surface[suspects], gauge, limit)
            triangles = suspects[found]
        return missed, patches

    def straying(self, other: Triangles, limit: float) -> np.ndarray:
        """The triangles of `other` that leave the surface by over `limit`. One may be named several times."""
        return strays(other.positions - self._middle, self._gauge, limit)[1]

    def _collapsed(self, start: Triangles, samples: np.ndarray, limit: float) -> Collapser:
        collapser = Collapser(start, self._middle, across_pieces=True)
        pins = Pins(collapser)
        collapser.run(Rough(pins, _ROUGH_SHARE * limit, limit), self.pause)
        homes = collapser.alive[Gauge(collapser.corners_of(collapser.alive), self.indexer)(samples)[1]]
        drop_islands(collapser, samples, homes, limit, self.indexer)
        collapser.run(Bounded(pins, limit, samples, homes, Truth(self.mesh, self._gauge)), self.pause)
        drop_islands(collapser, samples, homes, limit, self.indexer)
        return collapser


def _reshaded(collapser: Collapser) -> Triangles:
    """A triangle that was shaded flat stays so, and no normal is left facing away from its triangle."""
    mesh, source = collapser.result(), collapser.source[collapser.alive]
    was_flat = (dot(source.normals, unit(area_vectors(source.positions))[:, None]) > 0.999).all(axis=1)
    agreement = dot(mesh.normals, collapser.facings[collapser.alive, None])
    return mesh.shaded_flat(agreement < np.where(was_flat, 0.95, 0.2)[:, None]).drawable()
