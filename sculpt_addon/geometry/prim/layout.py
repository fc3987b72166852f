"""How a prim's points are joined into faces. Most slider steps only move the points, so this is cached."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..surface import Surface
from .caps import Faces
from .profile import Strip


class Cap(NamedTuple):
    """Its points are the profile's, then its own."""

    faces: Faces
    own_points: int
    welds: tuple[int, ...]  # the point that stands for each of the profile's; empty if they are all apart


class Plan(NamedTuple):
    """All that decides the layout.

    Points are numbered ring by ring, then come the begin cap's own and the end cap's own.
    """

    rings: int
    columns: int
    strips: tuple[Strip, ...]
    roles: tuple[str, ...]
    caps: tuple[Cap, ...]  # begin and end, or none on a closed path
    poles: tuple[int, ...]  # columns that stay in one place
    folded: bytes  # (rings - 1, strips) bool: cells that Blender would split along the other diagonal


class Layout(NamedTuple):
    surface: Surface  # all but the positions and the UVs
    points: np.ndarray  # (V,) the point that each vertex is at
    # (L, 2) places in a table of: each strip's two u, each ring's v, then u and v of each point of each cap
    uv_places: np.ndarray


def layout_of(plan: Plan) -> Layout:
    return (small_layouts if plan.rings * plan.columns < 20_000 else _large_layouts)(plan)


def _lay_out(plan: Plan) -> Layout:
    vertices = _weld(plan)
    blocks = _cells(plan, vertices)
    for which, cap in enumerate(plan.caps):
        if cap.faces:
            blocks.insert(0 if which else len(blocks), _cap(plan, vertices, which))
    corners, u_places, v_places, sharp = np.concatenate([block.reshape(4, -1) for block, _ in blocks], axis=1)
    sizes = np.repeat([block.shape[2] for block, _ in blocks], [block.shape[1] for block, _ in blocks])
    is_used = np.zeros(len(vertices), bool)
    is_used[corners] = True
    points = np.flatnonzero(is_used)
    surface = Surface(
        np.empty((len(points), 0)),
        (np.cumsum(is_used, dtype=np.int32) - 1)[corners],
        (np.cumsum(sizes) - sizes).astype(np.int32),
        face_numbers=np.concatenate([numbers for _, numbers in blocks]),
        sharp=sharp.astype(bool),
    )
    return Layout(surface, points, np.stack([u_places, v_places], axis=1).astype(np.intp))


small_layouts = lru_cache(maxsize=64)(_lay_out)
_large_layouts = lru_cache(maxsize=1)(_lay_out)  # each may take tens of megabytes


def _weld(plan: Plan) -> np.ndarray:
    """The point that stands for each point."""
    count = plan.rings * plan.columns
    vertices = np.arange(count + sum(cap.own_points for cap in plan.caps), dtype=np.int32)
    rings = vertices[:count].reshape(plan.rings, plan.columns)
    if not plan.caps:
        rings[-1] = rings[0]
    if plan.poles:
        rings[:, plan.poles] = rings[0, plan.poles]
    for ring, cap in zip((rings[0], rings[-1]), plan.caps, strict=False):
        if cap.welds:
            welds = np.array(cap.welds)
            for pole in plan.poles:  # which other rings share, so it must stand for its group
                welds[welds == welds[pole]] = pole
            ring[:] = ring[welds]
    return vertices


def _cells(plan: Plan, vertices: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Blocks of faces with as many corners each, and their face numbers.

    A block is (4, faces, corners): the vertex, the places of u and of v, and whether the edge is sharp.
    """
    lefts, rights, roles, creases = zip(*plan.strips, strict=True)
    strips, rows = len(lefts), plan.rings - 1
    rings = vertices[: plan.rings * plan.columns].reshape(plan.rings, -1)
    left, right = rings[:, lefts], rings[:, rights]
    cells: np.ndarray = np.zeros((4, rows, strips, 4), np.int32)
    for corner, ends in enumerate((left[:-1], right[:-1], right[1:], left[1:])):
        cells[0, :, :, corner] = ends
    cells[1] = 2 * np.arange(strips)[:, None] + (0, 1, 1, 0)
    cells[2] = (2 * strips + np.arange(rows)[:, None] + (0, 0, 1, 1))[:, None]
    cells[3, :, :, 3] = creases
    if plan.caps:
        cells[3, 0, :, 0] = cells[3, -1, :, 2] = True
    cells = cells.reshape(4, -1, 4)
    numbers = np.tile(np.array([plan.roles.index(role) for role in roles], np.int32), rows)
    a, b, c, d = cells[0].T
    is_quad = (
        (a != b) & (b != c) & (c != d) & (d != a) & (a != c) & (b != d) & ~np.frombuffer(plan.folded, bool)
    )
    if is_quad.all():
        return [(cells, numbers)]
    halves = cells[:, ~is_quad][:, :, (0, 1, 2, 0, 2, 3)]
    # The diagonal is smooth, unless the other half has collapsed and left it as a side of the cell.
    sharp = cells[3, ~is_quad]
    halves[3, :, 2] = np.where((a == d)[~is_quad], sharp[:, 2], (c == d)[~is_quad] & sharp[:, 3])
    halves[3, :, 3] = np.where((b == c)[~is_quad], sharp[:, 0], (a == b)[~is_quad] & sharp[:, 1])
    triangles = _without_collapsed(halves.reshape(4, -1, 3), np.repeat(numbers[~is_quad], 2))
    return [(cells[:, is_quad], numbers[is_quad]), triangles]


def _cap(plan: Plan, vertices: np.ndarray, which: int) -> tuple[np.ndarray, np.ndarray]:
    faces = np.array(plan.caps[which].faces, np.int32)
    if not which:  # it faces backward
        faces = np.roll(faces[:, ::-1], 1, axis=1)
    before = plan.caps[0].own_points if which else 0
    ring, own = (plan.rings - 1) * plan.columns * which, (plan.rings - 1) * plan.columns + before
    table = 2 * len(plan.strips) + plan.rings + 2 * which * (plan.columns + before)
    block = np.zeros((4, *faces.shape), np.int32)
    block[0] = vertices[faces + np.where(faces < plan.columns, ring, own)]
    block[1] = table + 2 * faces
    block[2] = block[1] + 1
    if plan.poles:  # the two caps of a cut sphere meet along its axis
        is_pole = np.isin(faces, plan.poles)
        block[3] = is_pole & np.roll(is_pole, -1, axis=1)
    numbers = np.full(len(faces), plan.roles.index("END_CAP" if which else "BEGIN_CAP"), np.int32)
    return _without_collapsed(block, numbers) if plan.caps[which].welds else (block, numbers)


def _without_collapsed(triangles: np.ndarray, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    a, b, c = triangles[0].T
    is_whole = (a != b) & (b != c) & (c != a)
    return triangles[:, is_whole], numbers[is_whole]
