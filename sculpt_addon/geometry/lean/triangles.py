"""Loose triangles, which carry all that is drawn at their own corners."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..labels import components, has_three_corners, pair_keys
from ..surface import Surface
from ..vectors import area_vectors, length, unit

SAME_PLACE = 1e-5  # of a piece's size: finer than 16 bits can tell
SAME_UV, SAME_NORMAL = 1e-4, 4e-3


@dataclass(frozen=True, eq=False)
class Triangles:
    positions: np.ndarray  # (T, 3, 3) float64, counter-clockwise
    normals: np.ndarray  # (T, 3, 3), of unit length
    uvs: np.ndarray  # (T, 3, 2)
    looks: np.ndarray  # (T,) int: equal for triangles that may share a material
    pieces: np.ndarray  # (T,) int: which prim or object each came from

    @classmethod
    def plain(cls, positions: np.ndarray, pieces: np.ndarray | int = 0) -> "Triangles":
        """Shaded flat, with one look and no UVs."""
        zeros = np.zeros(len(positions), np.int64)
        normals = np.repeat(unit(area_vectors(positions))[:, None], 3, axis=1)
        return cls(positions, normals, np.zeros((len(positions), 3, 2)), zeros, zeros + pieces)

    @classmethod
    def joined(cls, meshes: Sequence["Triangles"]) -> "Triangles":
        columns = zip(*(mesh._arrays() for mesh in meshes or [cls.plain(np.zeros((0, 3, 3)))]), strict=True)
        return cls(*map(np.concatenate, columns))

    def _arrays(self) -> tuple[np.ndarray, ...]:
        return self.positions, self.normals, self.uvs, self.looks, self.pieces

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, chosen: np.ndarray) -> "Triangles":
        return Triangles(*(values[chosen] for values in self._arrays()))

    @cached_property
    def areas(self) -> np.ndarray:
        return length(area_vectors(self.positions))

    @cached_property
    def bounds(self) -> np.ndarray:
        """(2, 3): the lowest and the highest corner."""
        points = np.ascontiguousarray(self.positions.reshape(-1, 3).T)
        return np.array([points.min(axis=1), points.max(axis=1)])

    @property
    def size(self) -> np.ndarray:
        return self.bounds[1] - self.bounds[0]

    @cached_property
    def piece_sizes(self) -> np.ndarray:
        """(T,): the diagonal of each triangle's piece."""
        low, high = bounds_by(self.pieces, self.positions)
        return length((high - low)[self.pieces])

    def moved(self, matrix: np.ndarray) -> "Triangles":
        """By the transform `matrix` (4, 4). A mirror image still faces outward."""
        linear = matrix[:3, :3]
        sign = -1 if np.linalg.det(linear) < 0 else 1
        cofactors = np.cross(linear.T[[1, 2, 0]], linear.T[[2, 0, 1]])  # which a scale of zero also has
        positions = (self.positions.reshape(-1, 3) @ linear.T + matrix[:3, 3]).reshape(-1, 3, 3)
        normals = unit(self.normals.reshape(-1, 3) @ (sign * cofactors)).reshape(-1, 3, 3)
        return Triangles(
            positions[:, ::sign], normals[:, ::sign], self.uvs[:, ::sign], self.looks, self.pieces
        )

    def fitted(self, bounds: np.ndarray) -> "Triangles":
        """Stretched along each axis to fill `bounds` (2, 3)."""
        return self.moved(stretch_between(self.bounds, bounds))

    def clipped(self, bounds: np.ndarray) -> "Triangles":
        """With the corners that lie outside `bounds` (2, 3) moved in."""
        return replace(self, positions=self.positions.clip(*bounds))

    def drawable(self) -> "Triangles":
        """Without those that have no area. Normals that are missing become the triangle's own."""
        if not len(self):
            return self
        mesh = self[self.areas > (SAME_PLACE * self.piece_sizes / 10) ** 2]
        return mesh.shaded_flat(~(length(mesh.normals) > 0.5))

    def shaded_flat(self, corners: np.ndarray) -> "Triangles":
        """With the triangle's own normal at the `corners` (T, 3) that are true."""
        own = unit(area_vectors(self.positions))[:, None]
        return replace(self, normals=np.where(corners[..., None], own, self.normals))

    def welded(self, across_pieces: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Points (V, 3), and the triangles (T, 3) that they make."""
        points = self.positions.reshape(-1, 3)
        sizes = np.full(len(self), length(self.size)) if across_pieces else self.piece_sizes
        cells = (points - self.bounds[0]) / np.repeat(sizes * SAME_PLACE + 1e-30, 3)[:, None]
        pieces = np.repeat(self.pieces * (not across_pieces), 3)
        # On two grids, since rounding on one parts the points that lie astride a line of it.
        firsts, labels = distinct(pieces, cells)
        others, again = distinct(pieces, cells + 0.37)
        roots, vertices = np.unique(
            components(len(firsts), labels, labels[others][again]), return_inverse=True
        )
        return points[firsts[roots]], vertices[labels].reshape(-1, 3)

    def indexed(self) -> tuple[np.ndarray, np.ndarray]:
        """The corners (V,) that stand for the vertices of a renderer, in order of use, and its triangles."""
        firsts, labels = distinct(
            np.repeat(self.looks, 3),
            (self.positions - self.bounds[0]).reshape(-1, 3) / (length(self.size) * 1e-7 + 1e-30),
            self.normals.reshape(-1, 3) / SAME_NORMAL,
            self.uvs.reshape(-1, 2) / SAME_UV,
        )
        order = np.argsort(firsts)
        return firsts[order], np.argsort(order)[labels].reshape(-1, 3)

    def surface(self) -> Surface:
        """Welded within each piece, with the looks as face numbers."""
        points, triangles = self.welded()
        # Blender allows one face on three vertices, so the back of a sheet gets vertices of its own.
        is_apart = np.ones(len(self), bool)
        is_apart[distinct(np.sort(triangles, axis=1))[0]] = False
        is_apart |= ~has_three_corners(triangles)
        copies = self.positions[is_apart].reshape(-1, 3)
        triangles[is_apart] = len(points) + np.arange(len(copies)).reshape(-1, 3)
        used, triangles = np.unique(triangles, return_inverse=True)
        return Surface.from_faces(
            np.concatenate([points, copies])[used],
            triangles.reshape(-1, 3),
            uvs=self.uvs.reshape(-1, 2),
            normals=self.normals.reshape(-1, 3),
            face_numbers=self.looks,
        )


def distinct(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each kind, and each row's kind. `columns`, (N,) or (N, K), are rounded."""
    rows = np.rint(np.column_stack(columns).clip(-1e18, 1e18)).astype(np.int64).view(np.uint64)
    keys = np.zeros(len(rows), np.uint64)
    for column in rows.T:  # one 64-bit hash sorts many times faster than whole rows
        keys = (keys ^ column) * np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(29)
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, kinds


def bounds_by(labels: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """(2, labels, 3): the bounds of the triangles `corners` (T, 3, 3) that have each label. Else zeros."""
    bounds = np.zeros((2, labels.max(initial=0) + 1, 3))
    order = np.argsort(labels, kind="stable")
    used, starts = np.unique(labels[order], return_index=True)
    for side, extreme in enumerate((np.minimum, np.maximum)):
        bounds[side, used] = extreme.reduceat(corners[order].reshape(-1, 3), 3 * starts)
    return bounds


def members_by(labels: np.ndarray) -> dict[int, np.ndarray]:
    """The indices at which each label stands."""
    order = np.argsort(labels, kind="stable")
    used, starts = np.unique(labels[order], return_index=True)
    return dict(zip(used.tolist(), np.split(order, starts[1:]), strict=False))


def stretch_between(old: np.ndarray, new: np.ndarray) -> np.ndarray:
    """(4, 4) that takes the bounds `old` (2, 3) to `new`. A flat axis is only centred."""
    before, after = old[1] - old[0], new[1] - new[0]
    has_extent = before > SAME_PLACE / 10 * length(before)
    scale = np.divide(after, before, out=np.ones(3), where=has_extent)
    matrix = np.diag([*scale, 1])
    matrix[:3, 3] = new.mean(axis=0) - scale * old.mean(axis=0)
    return matrix


def unmatched_sides(labels: np.ndarray) -> np.ndarray:
    """(T, 3) bool for corner `labels` (T, 3): the side that leaves this corner has none running back."""
    following = np.roll(labels, -1, axis=1)
    back, keys = np.sort(pair_keys(following, labels), axis=None), pair_keys(labels, following)
    return back.take(np.searchsorted(back, keys), mode="clip") != keys


def loose_parts(triangles: np.ndarray) -> np.ndarray:
    """(T,): numbers from 0, equal for those of the `triangles` (T, 3) that vertices join."""
    roots = components(triangles.max() + 1, triangles[:, :2].ravel(), triangles[:, 1:].ravel())
    return np.unique(roots[triangles[:, 0]], return_inverse=True)[1]


def closed_pieces(mesh: Triangles) -> np.ndarray:
    """(T,) bool: the triangle's piece has no rim."""
    triangles = mesh.welded()[1]
    has_rim = unmatched_sides(triangles).any(axis=1) & has_three_corners(triangles)
    return ~np.isin(mesh.pieces, mesh.pieces[has_rim])
