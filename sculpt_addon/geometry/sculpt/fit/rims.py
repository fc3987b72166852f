"""Keeping a grid's open edges on those of the source, along which they may slide."""

import numpy as np

from ...vectors import TINY, dot, length, unit
from .mesh import Mesh
from .quadratic import Terms, along

_WEIGHT = 0.3  # of the mean squared distance between the rims, beside 1 for that between the surfaces
_SAMPLES = 400


def rim_terms(outline: Mesh, points: np.ndarray, sides: np.ndarray) -> list[Terms]:
    """Squared distances, both ways, between the rims of `outline` and the `sides` (N, 2) over `points`."""
    if len(sides) == 0:
        return []
    source = outline.positions[np.stack(outline.rim_sides(), axis=1)]
    source = source[length(source[:, 1] - source[:, 0]) > 0]
    own = np.unique(sides)
    _, _, gaps, metrics = _nearest(source, points[own])
    outward = Terms(own[:, None], np.ones((len(own), 1)), metrics * _WEIGHT / len(own), -gaps)

    # Vertices, since those are the corners, each standing for its share of the length.
    spans = np.cumsum(length(source[:, 1] - source[:, 0]))
    chosen = np.searchsorted(spans, (np.arange(_SAMPLES) + 0.5) / _SAMPLES * spans[-1])
    found, shares, gaps, metrics = _nearest(points[sides], source[chosen, 0])
    blends = np.stack([1 - shares, shares], axis=1)
    return [outward, Terms(sides[found], blends, metrics * _WEIGHT / _SAMPLES, gaps)]


def _nearest(segments: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each point: the nearest of `segments` (S, 2, 3), how far along, the way there, and a metric.

    The metric lets the point slide along the segment, unless it is past the end.
    """
    starts, ways = segments[:, 0], segments[:, 1] - segments[:, 0]
    arms = points[:, None] - starts
    shares = (dot(arms, ways) / (dot(ways, ways) + TINY)).clip(0, 1)
    gaps = shares[..., None] * ways - arms
    each, found = np.arange(len(points)), dot(gaps, gaps).argmin(axis=1)
    shares, gaps = shares[each, found], gaps[each, found]
    slides = (shares > 0) & (shares < 1) | (length(gaps) < 1e-6)
    return found, shares, gaps, np.eye(3) - along(unit(ways[found]), slides.astype(float))
