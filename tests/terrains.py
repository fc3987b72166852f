"""Ground to test with, and a measurement of meshes that shares nothing with the add-on."""

from collections import Counter

import numpy as np


def fractal(rows, columns=None, seed=1):
    """Heights from 0 to 1000."""
    shape = rows, columns or rows
    squared = np.fft.fftfreq(shape[0])[:, None] ** 2 + np.fft.fftfreq(shape[1]) ** 2
    squared[0, 0] = np.inf
    heights = np.fft.ifft2(np.fft.fft2(np.random.default_rng(seed).normal(size=shape)) / squared).real
    return ((heights - heights.min()) / np.ptp(heights) * 1000).astype(np.float32)


def heights_of(points, faces, shape):
    """The mesh's height over each sample, NaN where it has none. `points` (V, 3) are in columns and rows."""
    corners = np.asarray(points, float)[faces]
    low, high = np.rint(corners[..., :2].min(axis=1)), np.rint(corners[..., :2].max(axis=1))
    boxes = np.minimum(2 ** np.ceil(np.log2(high - low + 1)), shape[::-1]).astype(int)
    found = np.full(shape, np.nan)
    for box in np.unique(boxes, axis=0):  # every sample of each triangle's box is tried
        alike = np.flatnonzero((boxes == box).all(axis=1))
        for some in np.array_split(alike, len(alike) * box.prod() // 1_000_000 + 1):
            (ax, ay, az), (bx, by, bz), (cx, cy, cz) = corners[some].transpose(1, 2, 0)[..., None]
            y, x = np.indices(box[::-1]).reshape(2, 1, -1) + low[some].T[::-1, :, None].astype(int)
            area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
            assert (area > 0).all()
            a = ((bx - x) * (cy - y) - (cx - x) * (by - y)) / area
            b = ((cx - x) * (ay - y) - (ax - x) * (cy - y)) / area
            inside = np.minimum(np.minimum(a, b), 1 - a - b) > -1e-9
            found[y[inside], x[inside]] = (a * az + b * bz + (1 - a - b) * cz)[inside]
    return found


def open_edges(faces):
    """The edges that only one face has. No edge may be run twice in the same direction."""
    edges = Counter(edge for face in faces for edge in zip(face, [*face[1:], face[0]], strict=True))
    assert max(edges.values()) == 1
    return [(a, b) for a, b in edges if (b, a) not in edges]
