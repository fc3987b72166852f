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
    found = np.full(shape, np.nan)
    for (ax, ay, az), (bx, by, bz), (cx, cy, cz) in np.asarray(points, float)[faces].tolist():
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        assert area > 0
        box = np.s_[
            round(min(ay, by, cy)) : round(max(ay, by, cy)) + 1,
            round(min(ax, bx, cx)) : round(max(ax, bx, cx)) + 1,
        ]
        y, x = np.ogrid[box]
        a = ((bx - x) * (cy - y) - (cx - x) * (by - y)) / area
        b = ((cx - x) * (ay - y) - (ax - x) * (cy - y)) / area
        inside = np.minimum(np.minimum(a, b), 1 - a - b) > -1e-9
        found[box][inside] = (a * az + b * bz + (1 - a - b) * cz)[inside]
    return found


def open_edges(faces):
    """The edges that only one face has. No edge may be run twice in the same direction."""
    edges = Counter(edge for face in faces for edge in zip(face, [*face[1:], face[0]], strict=True))
    assert max(edges.values()) == 1
    return [(a, b) for a, b in edges if (b, a) not in edges]
