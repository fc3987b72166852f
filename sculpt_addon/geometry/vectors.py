"""Arithmetic on arrays of vectors, whose last axis is X, Y and Z."""

import numpy as np

TINY = 1e-30


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i->...", a, b)


def length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Zero vectors stay zero."""
    return vectors / (length(vectors)[..., None] + TINY)


def area_vectors(corners: np.ndarray) -> np.ndarray:
    """(..., 3): the normals of triangles `corners` (..., 3, 3), as long as their areas."""
    return np.cross(corners[..., 1, :] - corners[..., 0, :], corners[..., 2, :] - corners[..., 0, :]) / 2


def cross_2d(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Of vectors (..., 2) in a plane: positive where `b` lies to the left of `a`."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
