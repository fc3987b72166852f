"""Where a part might be cut in two: planes across its even copy, each with one lump that it takes off."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ...labels import components, renumber
from ...vectors import TINY, dot, length, unit
from .mesh import Mesh
from .symmetry import mirror_signs

# Towards the faces, edges and corners of a cube, the faces first.
_DIRECTIONS = np.array(
    sorted((way for way in product((0, 1, -1), repeat=3) if way > (0, 0, 0)), key=np.count_nonzero)
)
_LEAST_SHARE = 0.02  # of the area, that a piece has


class Cut(NamedTuple):
    normal: np.ndarray  # (3,), towards the lump
    offset: float
    seed: np.ndarray  # (3,): a point of the lump
    axis: int | None = None  # if given, the lump's mirror image across it comes off too
    leaves_rest: bool = True  # False if the lump and its image are the whole

    @property
    def piece_count(self) -> int:
        return 1 + (self.axis is not None) + self.leaves_rest

    def image(self) -> "Cut":
        signs = mirror_signs(self.axis)
        return self._replace(normal=self.normal * signs, seed=self.seed * signs)


class Option(NamedTuple):
    cut: Cut
    pieces: np.ndarray  # (N, V) bool: the lump, any image of it, and any rest
    seam: float  # its length. That grows where the plane grazes the surface


def options(mesh: Mesh, axis: int | None, places: int) -> Iterator[Option]:
    """With `places` planes in each direction. If `axis` mirrors the mesh about 0, they keep the symmetry."""
    bending = np.bincount(mesh.edges.ends.ravel(), np.repeat(mesh.bending, 2))
    weights = mesh.vertex_areas / mesh.areas.sum() + 0.5 * bending / (bending.sum() + 1)
    images = None if axis is None else _images(mesh, axis)
    if axis is not None:
        normal = np.eye(3)[axis]
        lump = (heights := dot(mesh.positions, normal)) > 0
        cut = Cut(normal, 0.0, mesh.positions[heights.argmax()], axis, leaves_rest=False)
        yield Option(cut, np.array([lump, lump[images]]), _seam(mesh, heights, lump))
    for normal in _directions(mesh, axis):
        heights = dot(mesh.positions, normal)
        order = np.argsort(heights, kind="stable")
        below = np.cumsum(weights[order]) / weights.sum()
        levels = np.interp((np.arange(places) + 1) / (places + 1), below, heights[order])
        for offset in np.unique(levels + 1e-6):
            yield from _across(mesh, normal, offset, axis, images)


def _directions(mesh: Mesh, axis: int | None) -> np.ndarray:
    """Those of the cube, and the mesh's own longest and shortest. None is the mirror image of another."""
    own = np.linalg.eigh(np.cov(mesh.positions.T, aweights=mesh.vertex_areas + TINY))[1].T
    usual = unit(_DIRECTIONS.astype(float))
    found = np.concatenate([usual, own[np.abs(own @ usual.T).max(axis=1) < 0.995]])
    if axis is None:
        return found
    return found[~np.tril(np.abs(found * mirror_signs(axis) @ found.T) > 0.9999, -1).any(axis=1)]


def _images(mesh: Mesh, axis: int) -> np.ndarray:
    """(V,): each vertex's mirror image."""
    images = np.empty(len(mesh.positions), np.int64)
    images[np.lexsort(mesh.positions.T)] = np.lexsort((mesh.positions * mirror_signs(axis)).T)
    return images


def _across(
    mesh: Mesh, normal: np.ndarray, offset: float, axis: int | None, images: np.ndarray | None
) -> Iterator[Option]:
    heights = dot(mesh.positions, normal) - offset
    a, b = mesh.edges.ends.T
    is_cut = (heights[a] > 0) != (heights[b] > 0)
    _, lumps = renumber(components(len(heights), a[~is_cut], b[~is_cut]))
    shares = np.bincount(lumps, mesh.vertex_areas) / mesh.areas.sum()
    links = np.unique(np.stack([lumps[a[is_cut]], lumps[b[is_cut]]], axis=1), axis=0)
    for label in np.flatnonzero((shares > _LEAST_SHARE) & (shares < 1 - _LEAST_SHARE)):
        if len(shares) == 2 and shares[label] > 0.5:
            continue
        others = links[(links != label).all(axis=1)]
        if len(np.unique(components(len(shares), *others.T))) > 2:  # the rest would fall apart
            continue
        lump = lumps == label
        deepest = np.where(lump, np.abs(heights), -1).argmax()
        way = np.sign(heights[deepest])
        cut = Cut(way * normal, way * offset, mesh.positions[deepest])
        seam = _seam(mesh, heights, lump)
        if axis is None or (abs(normal[axis]) < 1e-6 and (lump & lump[images]).any()):
            yield Option(cut, np.array([lump, ~lump]), seam)
        elif not (lump & lump[images]).any() and shares[label] < 0.5 - _LEAST_SHARE:
            image = lump[images]
            yield Option(cut._replace(axis=axis), np.array([lump, image, ~lump & ~image]), seam)


def _seam(mesh: Mesh, heights: np.ndarray, lump: np.ndarray) -> float:
    """From the triangles along the lump's border: their area over the height that they span."""
    border = np.flatnonzero(lump[mesh.triangles].sum(axis=1) % 3)
    spans = np.ptp(heights[mesh.triangles[border]], axis=1)
    sizes = length(np.ptp(mesh.positions[mesh.triangles[border]], axis=1))
    return float((mesh.areas[border] / (spans + 0.02 * sizes + TINY)).sum())


def topology(mesh: Mesh, inside: np.ndarray) -> tuple[int, int]:
    """The handles and the openings of the connected piece that has the vertices `inside` (V,)."""
    edges, count = mesh.edges, len(inside)
    ends_inside = inside[edges.ends].sum(axis=1)
    euler = inside.sum() - (ends_inside == 2).sum() + inside[mesh.triangles].all(axis=1).sum()
    # Its border passes through the vertices of old rims, and through a node on each edge that is cut.
    crossed = count + edges.of_side[ends_inside[edges.of_side] == 1].reshape(-1, 2)
    rim = np.flatnonzero((edges.counts == 1) & (ends_inside > 0))
    links = np.concatenate(
        [crossed, np.where(inside[edges.ends[rim]], edges.ends[rim], count + rim[:, None])]
    )
    nodes, links = np.unique(links, return_inverse=True)
    openings = len(np.unique(components(len(nodes), *links.reshape(-1, 2).T)))
    return int(2 - euler - openings) // 2, openings
