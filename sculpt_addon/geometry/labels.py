"""Arrays of whole numbers that name things: sums by label, pairs, and what is connected."""

import numpy as np


def sum_by(labels: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """(count, K): the rows of `values` (N, K) added up by their `labels` (N,)."""
    return np.stack([np.bincount(labels, column, count) for column in values.T], axis=1)


def pair_keys(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One int64 for each pair of indices of any width. They sort by `first`, then by `second`."""
    return np.left_shift(first, 32, dtype=np.int64) | second


def key_pairs(keys: np.ndarray) -> np.ndarray:
    """(N, 2): the reverse of `pair_keys`."""
    return np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1)


def components(count: int, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """(count,): for each node, the lowest node that the links from `a` to `b` join it to."""
    labels = np.arange(count)
    while len(a):
        labels[np.maximum(a, b)] = np.minimum(a, b)
        while not np.array_equal(jumped := labels[labels], labels):
            labels = jumped
        a, b = labels[a], labels[b]
        a, b = a[a != b], b[a != b]
    return labels


def renumber(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The labels in use, in order, and `labels` as indices into them."""
    used = np.bincount(labels.ravel()) > 0
    return np.flatnonzero(used), (np.cumsum(used, dtype=np.int64) - 1)[labels]


def has_three_corners(triangles: np.ndarray) -> np.ndarray:
    a, b, c = triangles.T
    return (a != b) & (b != c) & (c != a)
