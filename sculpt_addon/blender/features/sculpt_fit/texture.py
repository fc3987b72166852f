"""Carrying the source's colours over to the fitted sculpts' UVs."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack

import numpy as np
from bpy.types import Context

from ....geometry.sculpt.bake import Box
from ....geometry.sculpt.fit.matching import Finder
from ....geometry.sculpt.fit.mesh import Mesh
from ....geometry.sculpt.fit.search import Fit
from ....geometry.sculpt.fit.texels import inside_faces, source_points
from ....geometry.terrain.voids import fill_voids
from ....geometry.vectors import length
from ....report import Show
from ...core.nearest import index_triangles
from ...model.sculpt.studio import Studio
from ...model.types import Object

_SMALLEST = 64  # pixels along a texture's side, and rows matched at a time
_BAKED_AT_ONCE = 512**2  # pixels


def source_textures(
    context: Context,
    source: Object,
    mesh: Mesh,
    frame: np.ndarray,
    fits: Sequence[Fit],
    size: int,
    show: Show,
) -> list[np.ndarray]:
    """For each fit, (side, side, 4) uint8 of how `source` looks there. The largest has a side of `size`.

    `mesh` is the source's in the space of the fits, which `frame` (4, 4) places in the world.
    """
    spans = np.array([length(fit.box.size) for fit in fits])
    sides = np.maximum(size >> np.log2(spans.max() / spans).astype(np.int64), _SMALLEST).tolist()
    counts, turn = np.square(sides), frame[:3, :3].T
    at_once = max(_BAKED_AT_ONCE, len(mesh.triangles))  # each bake starts by indexing the whole source
    baked, waiting, done = [], [], 0
    with ExitStack() as tidy:
        studio = Studio(context, [], [source], {}, tidy)
        for strip in _strips(mesh, fits, sides):
            waiting.append(strip)
            done += strip.shape[1]
            if done == counts.sum() or sum(each.shape[1] for each in waiting) >= at_once:
                points, normals = np.concatenate(waiting, axis=1) @ turn
                baked.append(studio.colors_at(points + frame[:3, 3], normals))
                waiting = []
            show(done / counts.sum())
    colors, missed = (
        np.split(np.concatenate(each), np.cumsum(counts)[:-1]) for each in zip(*baked, strict=True)
    )
    return list(map(_filled, colors, missed, sides))


def _strips(mesh: Mesh, fits: Sequence[Fit], sides: Sequence[int]) -> Iterator[np.ndarray]:
    """(2, N, 3): the points of `mesh` that some rows of a texture show, and their faces' normals."""
    box = Box.around(mesh.positions)
    diagonal = length(box.size)
    finder = Finder(Mesh((mesh.positions - box.center) / diagonal, mesh.triangles), index_triangles)
    for fit, side in zip(fits, sides, strict=True):
        for row in range(0, side, _SMALLEST):
            points = source_points(fit, side, range(row, row + _SMALLEST))
            matches = finder.nearest((points - box.center) / diagonal)
            points = inside_faces(finder.mesh, matches) * diagonal + box.center
            yield np.stack([points, finder.mesh.normals[matches.triangles]])


def _filled(colors: np.ndarray, missed: np.ndarray, side: int) -> np.ndarray:
    """A ray can slip past a sliver of a face. Its pixel takes after those round it."""
    if missed.all() or not missed.any():
        return colors.reshape(side, side, 4)
    channels = np.where(missed, np.float32(np.nan), colors.T).reshape(4, side, side)
    return np.rint(np.dstack([fill_voids(channel) for channel in channels])).astype(np.uint8)
