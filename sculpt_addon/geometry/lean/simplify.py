"""The lightest mesh that stays within a distance of a surface, and the surface of it.

Every point of the surface has a home among the remaining triangles, and a move is made only if all the points
that it disturbs find new ones: the scheme of Klein, Liebich and Straßer, "Mesh reduction with error control"
(1996). Moves along the sides of the bounds keep a vertex on each side.
"""

from collections.abc import Callable

import numpy as np

from ..nearest import Indexer
from ..sculpt.fit.mesh import area_vectors, dot, length, unit
from .collapse import Collapser
from .distances import Lattice, gauge_of, strays
from .islands import drop_islands
from .rules import Bounded, Pins, Rough, Truth
from .triangles import Triangles, distinct

_SHARES = (0.94, 0.88, 0.75, 0.5)  # of the limit, for each attempt: the surface may bulge between samples
_ROUGH_SHARE = 0.25
_MOST_SAMPLES = 2_000_000  # a surface that needs more, such as thousands of large sheets, is left as it is


def simplify(
    mesh: Triangles,
    limit: float,
    indexer: Indexer,
    start: Triangles | None = None,
    pause: Callable[[], None] = lambda: None,
) -> Triangles:
    """No point of the result is over `limit` from `mesh`, nor any of `mesh` from it.

    `start` is a lighter mesh to begin from, which is itself well within the limit.
    """
    start, middle = start or mesh, mesh.bounds.mean(axis=0)
    surface, lattice = mesh.positions - middle, Lattice(mesh.positions - middle)
    if (lattice.lengths / limit * (1 + lattice.heights / limit / 2)).sum() > _MOST_SAMPLES:
        return start
    samples = lattice.points(*lattice.spread(0.8 * limit))
    samples = samples[np.argsort(-length(samples))]  # of those that lie together, the outermost is kept
    samples = samples[distinct(samples / (limit / 4))[0]]
    gauge = gauge_of(surface, indexer)
    for attempt, share in enumerate(_SHARES):
        collapser = Collapser(start if attempt < 2 else mesh, middle, across_pieces=True)
        pins = Pins(collapser)
        collapser.run(Rough(pins, _ROUGH_SHARE * share * limit, limit), pause)
        homes = collapser.alive[gauge_of(collapser.corners_of(collapser.alive), indexer)(samples)[1]]
        drop_islands(collapser, samples, homes, share * limit, indexer)
        collapser.run(Bounded(pins, share * limit, samples, homes, Truth(mesh, gauge)), pause)
        drop_islands(collapser, samples, homes, share * limit, indexer)
        corners = collapser.corners_of(collapser.alive)
        missed = strays(surface, gauge_of(corners, indexer), 0.99 * limit)[0]
        if not len(missed) and not len(strays(corners, gauge, 0.99 * limit)[0]):
            return _reshaded(collapser)
        samples = np.concatenate([samples, missed[distinct(missed / (limit / 10))[0]]])
    return mesh


def roughly(mesh: Triangles, limit: float, pause: Callable[[], None] = lambda: None) -> Triangles:
    """Quicker than `simplify`, and less thorough: each move's error is added up, and never measured again."""
    collapser = Collapser(mesh, mesh.bounds.mean(axis=0), across_pieces=True)
    collapser.run(Rough(Pins(collapser), limit, np.inf), pause)
    return _reshaded(collapser)


def _reshaded(collapser: Collapser) -> Triangles:
    """A triangle that was shaded flat stays so, and no normal is left facing away from its triangle."""
    mesh, source = collapser.result(), collapser.source[collapser.alive]
    was_flat = (dot(source.normals, unit(area_vectors(source.positions))[:, None]) > 0.999).all(axis=1)
    agreement = dot(mesh.normals, collapser.facings[collapser.alive, None])
    return mesh.shaded_flat(agreement < np.where(was_flat, 0.95, 0.2)[:, None]).drawable()
