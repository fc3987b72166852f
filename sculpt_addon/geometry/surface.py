"""The one type that every generator returns."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Surface:
    """A welded polygon mesh of V vertices, F faces and L face corners.

    Blender splits a quad from its first corner to its third.
    """

    positions: np.ndarray  # (V, 3) float
    corners: np.ndarray  # (L,) int: the vertex at each corner, face after face, counter-clockwise
    face_starts: np.ndarray  # (F,) int: each face's first corner
    uvs: np.ndarray | None = None  # (L, 2) float
    face_numbers: np.ndarray | None = None  # (F,) int: the material slot
    colors: np.ndarray | None = None  # (V, 4) float: sRGB and alpha, 0 to 1
    normals: np.ndarray | None = None  # (L, 3) float: custom normals; None lets Blender compute them
    sharp: np.ndarray | None = None  # (L,) bool: the edge that leaves this corner is sharp
    # A generator that knows its edges saves Blender the search. Give both or neither.
    edges: np.ndarray | None = None  # (E, 2) int
    corner_edges: np.ndarray | None = None  # (L,) int: the edge that leaves each corner

    @classmethod
    def from_faces(cls, positions: np.ndarray, faces: np.ndarray, **fields: Any) -> "Surface":
        """From `faces` (F, n), which all have n corners."""
        starts = np.arange(0, faces.size, faces.shape[1], dtype=np.int32)
        return cls(positions, faces.reshape(-1), starts, **fields)

    @property
    def face_sizes(self) -> np.ndarray:
        """(F,) the number of corners of each face."""
        return np.diff(self.face_starts, append=len(self.corners))

    def corner_numbers(self) -> np.ndarray:
        """(L,) the face number at each corner."""
        numbers = np.zeros_like(self.face_starts) if self.face_numbers is None else self.face_numbers
        return np.repeat(numbers, self.face_sizes)

    def next_corners(self) -> np.ndarray:
        """(L,) the corner that follows each corner round its face."""
        following = np.arange(1, len(self.corners) + 1)
        following[self.face_starts + self.face_sizes - 1] = self.face_starts
        return following

    def triangle_corners(self) -> np.ndarray:
        """(T, 3) corner indices of a fan over each face, in face order. `corners[...]` gives vertices."""
        counts = self.face_sizes - 2
        first = np.repeat(self.face_starts, counts)
        step = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        return np.stack([first, first + step + 1, first + step + 2], axis=1)

    def find_edges(self) -> tuple[np.ndarray, np.ndarray]:
        """The values for `edges` and `corner_edges`."""
        ends = self.corners[self.next_corners()]
        count = len(self.positions)
        keys = np.minimum(self.corners, ends).astype(np.int64) * count + np.maximum(self.corners, ends)
        unique, corner_edges = np.unique(keys, return_inverse=True)
        return np.stack(np.divmod(unique, count), axis=1).astype(np.int32), corner_edges.astype(np.int32)
