"""Indexed triangles with one look, as a GPU takes them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..lean.triangles import SAME_NORMAL, SAME_UV, Triangles, distinct
from ..vectors import length, unit

POSITION, NORMAL, UV, COLOR = "POSITION", "NORMAL", "TEXCOORD_0", "COLOR_0"
FACE_MAP, COPY = "face map", "copy"  # indices into the scene's lists; -1 is no face map
SURFACE = (POSITION, NORMAL, UV)
_GRAINS = {NORMAL: SAME_NORMAL, UV: SAME_UV / 4}
_FINEST = 1e-7

Attributes = dict[str, np.ndarray]  # each (V, K)


@dataclass(frozen=True, eq=False)
class Primitive:
    attributes: Attributes
    triangles: np.ndarray  # (T, 3), counter-clockwise
    look: int
    targets: tuple[Attributes, ...] = ()  # the offsets of each shape key

    @property
    def positions(self) -> np.ndarray:
        return self.attributes[POSITION]

    @property
    def bounds(self) -> np.ndarray:
        """(2, 3): the lowest and the highest corner."""
        columns = np.ascontiguousarray(self.positions.T)
        return np.array([columns.min(axis=1), columns.max(axis=1)], float)

    @property
    def kind(self) -> tuple[object, ...]:
        """Equal for those that can be joined."""
        return self.look, *sorted(self.attributes)

    @classmethod
    def joined(cls, primitives: Sequence["Primitive"]) -> "Primitive":
        """They are of one kind."""
        if len(primitives) == 1:
            return primitives[0]
        starts = np.cumsum([0, *(len(each.positions) for each in primitives)])
        return cls(
            _joined([each.attributes for each in primitives]),
            np.concatenate([each.triangles + start for each, start in zip(primitives, starts, strict=False)]),
            primitives[0].look,
            tuple(map(_joined, zip(*(each.targets for each in primitives), strict=True))),
        )

    def with_values(self, values: Mapping[str, Any]) -> "Primitive":
        """Each is (V, K), or (K,) for every vertex."""
        count = len(self.positions)
        full = {name: np.broadcast_to(each, (count, np.shape(each)[-1])) for name, each in values.items()}
        return replace(self, attributes=self.attributes | full)

    def with_triangles(self, triangles: np.ndarray) -> "Primitive":
        """With only the vertices that they use, in the order of use, which is quickest to draw."""
        firsts = np.full(len(self.positions), -1, np.int64)
        firsts[triangles.ravel()[::-1]] = np.arange(triangles.size)[::-1]
        used = triangles.ravel()[np.sort(firsts[firsts >= 0])]
        firsts[used] = np.arange(len(used))
        attributes, *targets = (
            {name: values[used] for name, values in each.items()} for each in (self.attributes, *self.targets)
        )
        return Primitive(attributes, firsts[triangles], self.look, tuple(targets))

    def welded(self) -> "Primitive":
        """With one of each set of equal vertices, and no triangle that has lost its area by that."""
        size = length(np.diff(self.bounds, axis=0)[0]) or 1.0
        grains = _GRAINS | {POSITION: _FINEST * size}
        firsts, labels = distinct(
            *(
                values / grains.get(name, _FINEST)
                for each in (self.attributes, *self.targets)
                for name, values in each.items()
                if name == POSITION or values.strides[0]
            )
        )
        triangles = firsts[labels][self.triangles]
        return self.with_triangles(triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)])

    def moved(self, matrices: np.ndarray) -> "Primitive":
        """A copy for each transform (N, 4, 4). Mirror images still face outward. Shape keys are left out."""
        count, vertices = len(matrices), len(self.positions)
        axes = matrices[:, :3, :3].swapaxes(1, 2)
        is_mirrored = (np.linalg.det(axes) < 0)[:, None, None]
        cofactors = np.cross(axes[:, [1, 2, 0]], axes[:, [2, 0, 1]]) * np.where(is_mirrored, -1, 1)
        attributes = {name: np.tile(values, (count, 1)) for name, values in self.attributes.items()}
        attributes[POSITION] = (self.positions @ axes + matrices[:, None, :3, 3]).reshape(-1, 3)
        attributes[NORMAL] = unit(self.attributes[NORMAL] @ cofactors).reshape(-1, 3).astype(np.float32)
        triangles = np.where(is_mirrored, self.triangles[:, ::-1], self.triangles)
        starts = np.arange(count, dtype=np.int64)[:, None, None] * vertices
        return Primitive(attributes, (triangles + starts).reshape(-1, 3), self.look)

    def loose(self, piece: int = 0) -> Triangles | None:
        """For the lean-mesh code, with the looks numbering vertices that hold the other attributes.

        None if any of those varies within a triangle.
        """
        firsts, labels = distinct(
            *(values / _FINEST for name, values in self.attributes.items() if name not in SURFACE)
        )
        corners = firsts[labels][self.triangles]
        if self.targets or (corners != corners[:, :1]).any():
            return None
        positions, normals, uvs = (self.attributes[name][self.triangles].astype(float) for name in SURFACE)
        return Triangles(positions, normals, uvs, corners[:, 0], np.full(len(corners), piece, np.int64))

    def reshaped(self, mesh: Triangles) -> "Primitive":
        """With the triangles of `mesh`, which came of `loose`."""
        attributes = {name: values[np.repeat(mesh.looks, 3)] for name, values in self.attributes.items()}
        for name, values in zip(SURFACE, (mesh.positions, mesh.normals, mesh.uvs), strict=True):
            attributes[name] = values.reshape(3 * len(mesh), -1).astype(np.float32)
        return Primitive(attributes, np.arange(3 * len(mesh)).reshape(-1, 3), self.look).welded()


def _joined(attributes: Sequence[Attributes]) -> Attributes:
    return {name: np.concatenate([each[name] for each in attributes]) for name in attributes[0]}


class Copies(NamedTuple):
    """Of one primitive."""

    primitive: Primitive
    matrices: np.ndarray  # (N, 4, 4)
    numbers: np.ndarray  # (N,) among all the scene's copies

    def only(self, chosen: np.ndarray) -> "Copies":
        return Copies(self.primitive, self.matrices[chosen], self.numbers[chosen])

    def merged(self) -> Primitive:
        numbers = np.repeat(self.numbers, len(self.primitive.positions))[:, None]
        return self.primitive.moved(self.matrices).with_values({COPY: numbers})

    @property
    def largest(self) -> np.ndarray:
        """(4, 4): the matrix that stretches the most."""
        return self.matrices[np.linalg.norm(self.matrices[:, :3, :3], axis=(1, 2)).argmax()]
