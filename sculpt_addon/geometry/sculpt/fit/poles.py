"""The fields worth trying on a mesh: where its poles might go, or which way round its handle."""

from collections import deque

import numpy as np

from ...labels import components, sum_by
from ...vectors import TINY, dot, length, unit
from .fields import Field, Laplacian
from .form import Form
from .mesh import Mesh
from .symmetry import Mirrored

_NONE = np.zeros(0, np.int64)


def candidate_fields(
    laplacian: Laplacian, handles: int, stitching: str, mirrored: Mirrored | None
) -> list[Field]:
    mesh = laplacian.mesh
    if handles:
        return _ring_fields(laplacian)
    rims = sorted(mesh.rims(), key=lambda rim: mesh.positions[rim, 2].mean())
    if len(rims) == 2:
        return [laplacian.between(Form.TUBE, *rims)]
    if rims:
        return _open_fields(laplacian, rims[0], stitching, mirrored)
    pairs: list[np.ndarray] = []
    centres = _flat_centres(laplacian)
    options = list(centres[[*(_ends_along(mesh, axis) for axis in _axes(mesh)), _farthest_ends(laplacian)]])
    if mirrored:  # the tips of a pair of limbs too
        tips = [tip for tip in options[-1] if abs(mesh.positions[tip, mirrored.axis]) > 0.03]
        options = [*map(mirrored.poles, options), *(np.array([tip, mirrored.partner[tip]]) for tip in tips)]
    for pair in options:
        places = mesh.positions[pair]
        gaps = [length(places[:, None] - mesh.positions[other]).min(axis=1).max() for other in pairs]
        if pair[0] != pair[1] and min(gaps, default=1) > 0.03:
            pairs.append(pair[::-1] if places[0, 2] > places[1, 2] + 0.01 else pair)
    return [laplacian.between(Form.BALL, pair[:1], pair[1:]) for pair in pairs]


def _flat_centres(laplacian: Laplacian) -> np.ndarray:
    """(V,): the deepest vertex of the flat face that each vertex is on, or else the vertex itself."""
    mesh = laplacian.mesh
    border = np.unique(mesh.edges.ends[mesh.bends > 0.01])
    centres = np.arange(len(mesh.positions))
    inner = mesh.edges.ends[~np.isin(mesh.edges.ends, border).any(axis=1)]
    faces = components(len(centres), *inner.T)
    depths = laplacian.potential(np.zeros(len(mesh.bends)), border, loads=mesh.vertex_areas, tolerance=1e-3)
    by_depth = np.argsort(depths, kind="stable")
    centres[faces[by_depth]] = by_depth
    return centres[faces]


def _axes(mesh: Mesh) -> np.ndarray:
    """(3, 3): those of the large flat faces if there are any, or else the mesh's own. Upright comes first."""
    _, facings = np.unique(
        np.rint(mesh.normals * 200).astype(np.int64) @ [1, 1000, 1000_000], return_inverse=True
    )
    flats = sum_by(facings, mesh.normals * mesh.areas[:, None], facings.max() + 1)
    flats = flats[np.argsort(-length(flats), kind="stable")[:12]]
    flats = unit(flats[length(flats) > 0.04 * mesh.areas.sum()])
    options = np.concatenate([flats, np.eye(3)[::-1]])
    second = next(axis for axis in options if abs(dot(axis, options[0])) < 0.8)
    third = unit(np.cross(options[0], second))
    axes = np.array([options[0], np.cross(third, options[0]), third])
    return axes[np.argsort(-np.abs(axes[:, 2]), kind="stable")]


def _ends_along(mesh: Mesh, axis: np.ndarray) -> np.ndarray:
    """The lowest and the highest vertex. On a flat or two-humped end, the one nearest to its middle."""
    ends = []
    for heights in (-dot(mesh.positions, axis), dot(mesh.positions, axis)):
        top = np.flatnonzero(heights >= heights.max() - 1e-3 * np.ptp(heights))
        middle = np.average(mesh.positions[top], axis=0, weights=mesh.vertex_areas[top] + TINY)
        near_top = np.flatnonzero(heights >= heights.max() - 0.03 * np.ptp(heights))
        ends.append(near_top[length(mesh.positions[near_top] - middle).argmin()])
    return np.array(ends)


def _farthest_ends(laplacian: Laplacian) -> np.ndarray:
    """The extremes of the surface's slowest vibration, which are the tips of a bent or coiled shape."""
    mesh = laplacian.mesh
    values = dot(mesh.positions, np.array([0.4, 0.5, 0.7])) + dot(mesh.positions, mesh.positions)
    for _ in range(5):
        loads = mesh.vertex_areas * (values - np.average(values, weights=mesh.vertex_areas))
        values = laplacian.potential(np.zeros(len(laplacian.weights)), _NONE, loads=loads, tolerance=1e-3)
    return np.array([values.argmin(), values.argmax()])


def _open_fields(
    laplacian: Laplacian, rim: np.ndarray, stitching: str, mirrored: Mirrored | None
) -> list[Field]:
    """A bowl with its pole far from the rim, and sheets that run between opposite quarters of the rim."""
    mesh = laplacian.mesh
    depths = laplacian.potential(
        np.zeros(len(laplacian.weights)), rim, loads=mesh.vertex_areas, tolerance=1e-4
    )
    pole = int(depths.argmax())
    fields = [laplacian.between(Form.BOWL, np.array([mirrored.on_plane(pole) if mirrored else pole]), rim)]
    if stitching != "CYLINDER":
        images = None
        if mirrored:
            order = np.argsort(rim)
            images = order[np.searchsorted(rim, mirrored.partner[rim], sorter=order)]
        corners = _rim_corners(mesh.positions[rim], images)
        loop = np.append(rim, rim)
        sides = [loop[a : b + 1] for a, b in zip(corners, [*corners[1:], corners[0] + len(rim)], strict=True)]
        fields += [laplacian.between(Form.SHEET, sides[k], sides[k + 2]) for k in range(2)]
    return fields


def _rim_corners(points: np.ndarray, images: np.ndarray | None) -> np.ndarray:
    """Four indices into a loop of `points`, in order: sharp turns, well apart. Each brings its image."""
    steps = np.roll(points, -1, axis=0) - points
    turns = length(unit(steps) - unit(np.roll(steps, 1, axis=0)))
    along = (np.cumsum(length(steps)) - length(steps)) / length(steps).sum()

    def gaps(others: np.ndarray) -> np.ndarray:
        return np.abs((along - others + 0.5) % 1 - 0.5)

    room = (
        np.ones(len(points)) if images is None else np.minimum(gaps(along[images]), 0.5 - gaps(along[images]))
    )
    corners: list[np.intp] = []
    while len(corners) < 4:
        best = (np.sqrt(room) * (0.5 + turns**2)).argmax()
        for corner in [best] if images is None else [best, images[best]]:
            corners.append(corner)
            room = np.minimum(room, gaps(along[corner]))
    return np.sort(corners)


def _ring_fields(laplacian: Laplacian) -> list[Field]:
    """The two smoothest angles: the long way round the hole, and round the tube."""
    mesh = laplacian.mesh
    a, b = mesh.edges.ends.T
    angles, rises = [], []
    for jumps in _cuts(mesh):
        angles.append(laplacian.potential(jumps, np.zeros(1, np.int64)))
        rises.append(jumps + angles[-1][b] - angles[-1][a])

    def product(i: int, j: int) -> float:
        return float((laplacian.weights * rises[i] * rises[j]).sum())

    while True:  # Lagrange's reduction: whole multiples keep an angle an angle
        if product(0, 0) > product(1, 1):
            angles.reverse()
            rises.reverse()
        ratio = product(0, 1) / product(0, 0)
        if abs(ratio) < 0.501:
            return [Field(Form.RING, angle % 1, _NONE, _NONE) for angle in angles]
        angles[1], rises[1] = angles[1] - round(ratio) * angles[0], rises[1] - round(ratio) * rises[0]


def _cuts(mesh: Mesh) -> list[np.ndarray]:
    """Two loops that together cut a ring open, each as the signed jump (E,) on the edges that it crosses."""
    edges = mesh.edges
    unused = np.ones(len(edges.ends), bool)
    unused[_spanning_tree(edges.ends, unused)[1:]] = False
    faces = edges.sides // 3
    to_parent = _spanning_tree(faces, unused)
    unused[to_parent[1:]] = False
    # +1 where crossing from an edge's first triangle to its second has the edge's second end on the left.
    signs = np.where(mesh.triangles.ravel()[edges.sides[:, 0]] == edges.ends[:, 0], 1, -1)
    cuts = []
    for bridge in np.flatnonzero(unused):
        jumps = np.zeros(len(unused))
        jumps[bridge] = signs[bridge]
        for face, way in zip(faces[bridge], (-1, 1), strict=True):
            while face:
                edge = to_parent[face]
                jumps[edge] += way * signs[edge] * (1 if faces[edge, 0] == face else -1)
                face = faces[edge].sum() - face
        cuts.append(jumps)
    return cuts


def _spanning_tree(links: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """For each node, which of the `allowed` `links` (E, 2) leads towards node 0."""
    neighbours: list[list[tuple[int, int]]] = [[] for _ in range(links.max() + 1)]
    for link, (a, b) in zip(np.flatnonzero(allowed).tolist(), links[allowed].tolist(), strict=True):
        neighbours[a].append((b, link))
        neighbours[b].append((a, link))
    to_parent = {0: -1}
    queue = deque([0])
    while queue:
        for node, link in neighbours[queue.popleft()]:
            if node not in to_parent:
                to_parent[node] = link
                queue.append(node)
    return np.array([to_parent[node] for node in range(len(neighbours))])
