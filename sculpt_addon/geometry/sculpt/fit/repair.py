"""Turning triangles as files hold them into surfaces: welded, two to an edge, and all facing one way."""

import numpy as np

from ....errors import ShapeError
from ...labels import components, has_three_corners, pair_keys
from .mesh import Mesh

_STRAY = 0.15  # the largest share of the area that may be dropped as a fin or a wall
# Lattices whose cells weld: their steps across the longest side, and their shift. The coarser ones are for
# the digits that text files drop. No two close points straddle a cell's wall in all four of them.
_LATTICES = ((1 << 19, 0.5), *((1 << 13, shift) for shift in (0.5, 0.25, 0.75, 0.0)))


def repair(mesh: Mesh) -> tuple[Mesh, int]:
    """A mesh with at most two triangles on an edge and one fan at a vertex, and how many scraps it shed."""
    mesh = _weld(mesh)
    if mesh.edges.counts.max(initial=0) > 2 or _has_pillows(mesh):
        mesh = _drop_doubles(mesh)
    if not mesh.areas.any():
        raise ShapeError("the mesh has no faces with any area. Choose a mesh that has a surface")
    mesh, strays = _drop_strays(mesh)
    return _split_fans(_orient(mesh)), strays


def _weld(mesh: Mesh) -> Mesh:
    """Join open edges that meet. Closed parts that merely touch stay apart."""
    mesh = Mesh(mesh.positions, mesh.triangles[has_three_corners(mesh.triangles)])
    low, size = mesh.positions.min(axis=0), np.ptp(mesh.positions, axis=0).max() or 1.0
    for steps, shift in _LATTICES:
        is_open = np.zeros(len(mesh.positions), bool)
        is_open[mesh.edges.ends[mesh.edges.counts == 1]] = True
        loose = np.flatnonzero(is_open)
        x, y, z = ((mesh.positions[loose] - low) / size * steps + shift).astype(np.int64).T
        _, first, cells = np.unique(x << 40 | y << 20 | z, return_index=True, return_inverse=True)
        if len(first) < len(loose):
            welded = np.arange(len(mesh.positions))
            welded[loose] = loose[first][cells]
            triangles = welded[mesh.triangles]
            mesh = Mesh(mesh.positions, triangles[has_three_corners(triangles)])
    return mesh


def _has_pillows(mesh: Mesh) -> bool:
    """Whether two triangles have the same corners and no other neighbours."""
    one, other = mesh.edges.sides[mesh.edges.counts == 2].T // 3
    sums = mesh.triangles.sum(axis=1)
    return bool((sums[one] == sums[other]).any())


def _drop_doubles(mesh: Mesh) -> Mesh:
    """Keep one of each set of triangles that have the same corners."""
    _, first = np.unique(np.sort(mesh.triangles), axis=0, return_index=True)
    return _weld(Mesh(mesh.positions, mesh.triangles[np.sort(first)]))


def _drop_strays(mesh: Mesh) -> tuple[Mesh, int]:
    """Without fins and inner walls: small patches that end on an edge which two larger faces share."""
    edges = mesh.edges
    sides = np.flatnonzero(edges.counts[edges.of_side] > 2)
    if len(sides) == 0:
        return mesh, 0
    patches = components(len(mesh.triangles), *edges.sides[edges.counts == 2].T // 3)
    areas = np.bincount(patches, mesh.areas)
    edge, patch = edges.of_side[sides], patches[sides // 3]
    order = np.lexsort((patch, -areas[patch], edge))
    edge, patch = edge[order], patch[order]
    is_outranked = np.arange(len(edge)) - np.searchsorted(edge, edge) >= 2
    _, kinds, counts = np.unique(pair_keys(edge, patch), return_inverse=True, return_counts=True)
    strays = np.unique(patch[is_outranked & (counts[kinds] == 1) & (areas[patch] < _STRAY * areas.sum())])
    return Mesh(mesh.positions, mesh.triangles[~np.isin(patches, strays)]), len(strays)


def _orient(mesh: Mesh) -> Mesh:
    """Turn over the lesser area of each patch whose triangles disagree."""
    sides = mesh.edges.sides[mesh.edges.counts == 2]
    starts = mesh.triangles.ravel()[sides]
    clash = starts[:, 0] == starts[:, 1]
    if not clash.any():
        return mesh
    # Node 2 t is triangle t as it is, and node 2 t + 1 is that triangle turned over.
    one, other = sides.T // 3 * 2
    links = np.concatenate([one, one + 1]), np.concatenate([other + clash, other + ~clash])
    kept, turned = components(2 * len(mesh.triangles), *links).reshape(-1, 2).T
    if (kept == turned).any():
        raise ShapeError(
            "the surface has only one side, like a Möbius strip, so it has no outside. "
            "Cut it open, or rebuild it with a Remesh modifier"
        )
    agreeing = np.bincount(kept, mesh.areas, 2 * len(mesh.triangles))
    turn = (agreeing[kept] < agreeing[turned]) | ((agreeing[kept] == agreeing[turned]) & (kept > turned))
    return Mesh(mesh.positions, np.where(turn[:, None], mesh.triangles[:, ::-1], mesh.triangles))


def _split_fans(mesh: Mesh) -> Mesh:
    """Give each fan of triangles its own vertex, which cuts the surface at crowded edges and pinches."""
    one, other = mesh.edges.sides[mesh.edges.counts == 2].T
    after_one, after_other = (side - side % 3 + (side + 1) % 3 for side in (one, other))
    fans = components(mesh.triangles.size, np.append(one, other), np.append(after_other, after_one))
    firsts = np.flatnonzero(fans == np.arange(len(fans)))
    if len(firsts) == len(mesh.positions) and np.bincount(mesh.triangles.ravel()).min() > 0:
        return mesh
    return Mesh(mesh.positions[mesh.triangles.ravel()], fans.reshape(-1, 3)).compact()
