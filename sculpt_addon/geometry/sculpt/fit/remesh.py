"""An evenly sized working copy of a mesh, with the same handles and openings."""

import numpy as np

from ...labels import has_three_corners, key_pairs, pair_keys
from ...vectors import TINY, area_vectors, dot, length, unit
from .mesh import NEXT, Mesh

_TRIANGLES = 6000  # about as many as the copy has
_LONGEST, _SHORTEST = 1.5, 0.6  # edges, as multiples of the ideal length
_LOOSE, _STRICT = 0.3, 0.999  # cosines of the most that a collapse may turn a triangle
_SLIVER = 1e-3  # no edge is split nearer to its end than this share


def even_copy(mesh: Mesh) -> Mesh:
    ideal = np.sqrt(mesh.areas.sum() / _TRIANGLES / 0.43)  # the side of that many equilateral triangles
    if len(mesh.triangles) > 2 * _TRIANGLES:
        mesh = _coarsen(mesh, _SHORTEST * ideal, _LOOSE)
    while (lengths := length(mesh.edge_vectors)).max() > _LONGEST * ideal:
        mesh = _flip_edges(_split_edges(mesh, lengths > max(_LONGEST * ideal, 0.7 * lengths.max())))
        if len(mesh.triangles) > 8 * _TRIANGLES:  # slivers multiply
            mesh = _coarsen(mesh, _SHORTEST * ideal, _LOOSE)
            if len(mesh.triangles) > 4 * _TRIANGLES:  # a wire, which needs no short edges along it
                return mesh
    return _flip_edges(_coarsen(mesh, _SHORTEST * ideal, _STRICT))


def _flip_edges(mesh: Mesh) -> Mesh:
    """Make flat faces Delaunay, since a field bends wrongly across obtuse slivers."""
    for _ in range(8):
        edges = mesh.edges
        cotangents = mesh.cotangents().ravel()[edges.sides].sum(axis=1)
        chosen = np.flatnonzero((cotangents < -1e-3) & (mesh.bends < 0.01) & (edges.counts == 2))
        chosen = chosen[np.argsort(cotangents[chosen], kind="stable")]
        faces, corners = np.divmod(edges.sides[chosen].T, 3)
        (a, b), (c, d) = mesh.triangles[faces, corners], mesh.triangles[faces, (corners + 2) % 3]
        keys = pair_keys(np.minimum(c, d), np.maximum(c, d))
        claims = np.full(len(mesh.triangles), len(chosen))
        for face in faces:
            np.minimum.at(claims, face, np.arange(len(chosen)))
        won = np.unique(keys, return_index=True)[1]
        won = won[(claims[faces[:, won]] == won).all(axis=0) & (c != d)[won]]
        won = won[~np.isin(keys[won], pair_keys(*edges.ends.T))]
        if len(won) == 0:
            break
        triangles = mesh.triangles.copy()
        triangles[faces[:, won]] = np.array([[c, a, d], [d, b, c]]).transpose(0, 2, 1)[:, won]
        mesh = Mesh(mesh.positions, triangles)
    return mesh


def split_at(mesh: Mesh, heights: np.ndarray) -> tuple[Mesh, np.ndarray]:
    """The mesh with edges all along the level 0 of `heights` (V,), and the heights of its vertices."""
    ends = mesh.edges.ends
    crossing = ends[heights[ends].prod(axis=1) < 0]
    reach = np.abs(heights[crossing])
    heights = np.where(np.abs(heights) < 1e-9 * np.ptp(heights), 0, heights)
    heights[crossing[reach < _SLIVER * reach[:, ::-1]]] = 0
    marked = heights[ends].prod(axis=1) < 0
    first, second = heights[ends[marked]].T
    split = _split_edges(mesh, marked, (first / (first - second))[:, None])
    return split, np.append(heights, np.zeros(len(first)))


def _split_edges(mesh: Mesh, marked: np.ndarray, shares: np.ndarray | float = 0.5) -> Mesh:
    """Split the `marked` (E,) edges at `shares` of their length, each triangle's longest first."""
    first, second = mesh.positions[mesh.edges.ends[marked].T]
    positions = np.concatenate([mesh.positions, (1 - shares) * first + shares * second])
    middles = np.where(marked, len(mesh.positions) + np.cumsum(marked) - 1, -1)
    triangles, middles = mesh.triangles, middles[mesh.edges.of_side].reshape(-1, 3)
    finished = []
    while len(triangles):
        whole = (middles < 0).all(axis=1)
        finished.append(triangles[whole])
        triangles, middles = triangles[~whole], middles[~whole]
        sides = length(positions[triangles[:, NEXT]] - positions[triangles])
        order = (np.where(middles < 0, -1, sides).argmax(axis=1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(triangles, order, axis=1).T
        ab, bc, ca = np.take_along_axis(middles, order, axis=1).T
        none = np.full(len(a), -1)
        triangles = np.concatenate([np.stack([a, ab, c], axis=1), np.stack([ab, b, c], axis=1)])
        middles = np.concatenate([np.stack([none, none, ca], axis=1), np.stack([none, bc, none], axis=1)])
    return Mesh(positions, np.concatenate(finished))


def _coarsen(mesh: Mesh, shortest: float, turn: float) -> Mesh:
    """Collapse short edges. A change of normal counts as length, which saves tips and sharp edges."""
    random = np.random.default_rng(0)
    normal_weight = 1.2 * shortest
    while normal_weight > shortest / 30:
        before = len(mesh.triangles)
        mesh = _collapse(mesh, *_choose_collapses(mesh, shortest, normal_weight, random), turn)
        if len(mesh.triangles) > 0.97 * before:
            if len(mesh.triangles) < 2.5 * _TRIANGLES:
                break
            normal_weight /= 2  # a rough scan, whose normals are noise
    return mesh


def _choose_collapses(
    mesh: Mesh, shortest: float, normal_weight: float, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Vertices to remove and the neighbours that they merge into. No vertex comes twice."""
    count = len(mesh.positions)
    normals = mesh.sum_at_vertices(mesh.normals * mesh.areas[:, None]) / (
        3 * mesh.vertex_areas[:, None] + TINY
    )
    flatness = length(normals)
    flatness[mesh.rim_sides()[0]] = -1
    normals = unit(normals)
    a, b = mesh.edges.ends.T
    spans = length(mesh.edge_vectors)
    costs = np.hypot(spans, normal_weight * length(normals[a] - normals[b]))
    is_short = (costs < shortest) | (spans < shortest / 1000)
    short = np.flatnonzero(is_short & (np.maximum(flatness[a], flatness[b]) >= 0))
    a, b, costs = a[short], b[short], (costs[short] + TINY) * (1 + 0.5 * random.random(len(short)))
    into = np.full(count, -1)
    for _ in range(3):
        least = np.full(count, np.inf)
        np.minimum.at(least, a, costs)
        np.minimum.at(least, b, costs)
        won = (costs == least[a]) & (costs == least[b])
        into[a[won]], into[b[won]] = b[won], a[won]
        free = (into[a] < 0) & (into[b] < 0)
        a, b, costs = a[free], b[free], costs[free]
    a = np.flatnonzero(into > np.arange(count))
    b = into[a]
    removed, kept = np.where(flatness[a] > flatness[b], [a, b], [b, a])
    return removed, kept


def _collapse(mesh: Mesh, removed: np.ndarray, kept: np.ndarray, turn: float) -> Mesh:
    """Make those of the merges that neither pinch the surface nor turn a triangle too far."""
    count = len(mesh.positions)
    into = np.arange(count)
    into[removed] = kept
    nearby = np.arange(len(mesh.triangles))
    while True:
        triangles = into[mesh.triangles[nearby]]
        alive = has_three_corners(triangles)
        triangles, nearby = triangles[alive], nearby[alive]
        is_faulty = np.zeros(count, bool)
        turned = dot(unit(area_vectors(mesh.positions[triangles])), mesh.normals[nearby]) < turn
        moved = triangles != mesh.triangles[nearby]
        is_faulty[triangles[moved & (turned & (mesh.areas[nearby] > 1e-12))[:, None]]] = True
        sides = np.sort(pair_keys(triangles, triangles[:, NEXT]).ravel())
        doubled = sides[1:][sides[1:] == sides[:-1]]
        is_faulty[key_pairs(doubled)] = True
        undone = removed[is_faulty[kept] & (into[removed] != removed)]
        if len(undone) == 0:
            break
        is_faulty[undone] = True
        into[undone] = undone
        nearby = np.flatnonzero(is_faulty[into][mesh.triangles].any(axis=1))
    triangles = into[mesh.triangles]
    return Mesh(mesh.positions, triangles[has_three_corners(triangles)]).compact()
