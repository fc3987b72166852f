"""Choosing each point's bytes. The nearest bytes are seldom the best: a point may slide along the surface."""

from itertools import product

import numpy as np

from .mesh import NEXT, PREVIOUS, TINY, Mesh, dot, sum_by, unit
from .net import Net
from .quadratic import Quadratic, Terms, along, edge_terms, point_terms
from .relax import UPRIGHT, Target, closeness

_STEPS = np.array(sorted(product((0, -1, 1), repeat=3), key=np.count_nonzero))  # staying put wins ties
_SWEEPS = 4
_TILT, _SLIDE, _LEAN = 0.05, 0.02, 1e-4  # weights, beside 1 for the mean squared distance


def choose_bytes(target: Target, net: Net, points: np.ndarray, samples: int) -> np.ndarray:
    """(P, 3) uint8, where 0 and 255 are the sides of the target's box."""
    grid = Mesh(points, net.triangles)
    step = (target.high - target.low) / 255
    sums, facing = closeness(target, net, grid, samples, seed=0)
    energy = Quadratic(len(points), sums + _steadiness(net, grid))
    least = np.minimum(dot(grid.normals, facing), UPRIGHT)
    values = np.rint((points - target.low) / step).clip(0, 255)
    for group in _independent_groups(energy) * _SWEEPS:
        current = target.low + values * step
        slope = (energy.slope + energy.multiply(current - points))[group]
        moves = _STEPS * step
        costs = 2 * dot(slope[:, None], moves) + np.einsum(
            "si,pij,sj->ps", moves, energy.diagonal[group], moves
        )
        costs += _fold_costs(Mesh(current, net.triangles), group, moves, facing, least)
        options = values[group, None] + _STEPS
        costs[((options < 0) | (options > 255)).any(axis=2)] = np.inf
        values[group] += _STEPS[costs.argmin(axis=1)]
    return values.astype(np.uint8)


def _steadiness(net: Net, grid: Mesh) -> list[Terms]:
    """Tilted edges show as lumps in the shading, and slid points as wobbles in a texture."""
    count = len(grid.positions)
    edges = np.stack([grid.triangles.ravel(), grid.triangles[:, NEXT].ravel()], axis=1)
    tilts = along(np.repeat(grid.normals, 3, axis=0), np.full(len(edges), _TILT / count))
    return [edge_terms(edges, tilts), point_terms(np.where(net.pinned, 1, _SLIDE) / count)]


def _independent_groups(energy: Quadratic) -> list[np.ndarray]:
    """Sets of points that share no term, and so can all be moved at once."""
    colors = np.full(len(energy.slope), -1)
    for point, neighbours in enumerate(np.split(energy.columns, np.flatnonzero(np.diff(energy.rows)) + 1)):
        taken = set(colors[neighbours].tolist())
        colors[point] = next(color for color in range(len(colors)) if color not in taken)
    return [np.flatnonzero(colors == color) for color in range(colors.max() + 1)]


def _fold_costs(
    grid: Mesh, group: np.ndarray, moves: np.ndarray, facing: np.ndarray, least: np.ndarray
) -> np.ndarray:
    """(G, S): the price of the triangles that each of `moves` (S, 3) leaves leaning past their `least`."""
    triangles, corners = np.nonzero(np.isin(grid.triangles, group))
    own, after, before = (
        grid.triangles[triangles, np.take(turn, corners)] for turn in (range(3), NEXT, PREVIOUS)
    )
    places = grid.positions[own, None] + moves
    vectors = np.cross(grid.positions[after, None] - places, grid.positions[before, None] - places)
    leaning = np.maximum(least[triangles, None] - dot(unit(vectors), facing[triangles, None]), 0)
    prices = leaning * np.sqrt(dot(vectors, vectors) + TINY) * _LEAN
    return sum_by(np.searchsorted(group, own), prices, len(group))
