"""Choosing each point's bytes. The nearest bytes are seldom the best: a point may slide along the surface."""

from itertools import product

import numpy as np

from ...labels import sum_by
from ...vectors import TINY, dot, unit
from .mesh import NEXT, PREVIOUS, Mesh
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
    energy = Quadratic(len(points), sums + _steadiness(grid))
    least = np.minimum(dot(grid.normals, facing), UPRIGHT)
    values = np.rint((points - target.low) / step).clip(0, 255)
    own, is_across = np.arange(len(points)), net.signs < 0
    is_on_plane, images = net.partner == own, np.flatnonzero(net.partner < own)
    values[np.ix_(is_on_plane, is_across)] = 128  # the plane itself is between two bytes
    values[images] = (values[net.partner[images]] - 127.5) * net.signs + 127.5

    def price(current: np.ndarray, slope: np.ndarray, group: np.ndarray, moves: np.ndarray) -> np.ndarray:
        costs = 2 * dot(slope[group, None], moves)
        costs += np.einsum("si,pij,sj->ps", moves, energy.diagonal[group], moves)
        return costs + _fold_costs(Mesh(current, net.triangles), group, moves, facing, least)

    for group in _independent_groups(energy, net.partner) * _SWEEPS:
        current = target.low + values * step
        slope = energy.slope + energy.multiply(current - points)
        costs = price(current, slope, group, _STEPS * step)
        is_paired = ~is_on_plane[group]
        partners = net.partner[group[is_paired]]
        costs[is_paired] += price(current, slope, partners, _STEPS * step * net.signs)
        costs[np.ix_(~is_paired, _STEPS[:, is_across].any(axis=1))] = np.inf
        options = values[group, None] + _STEPS
        costs[((options < 0) | (options > 255)).any(axis=2)] = np.inf
        chosen = _STEPS[costs.argmin(axis=1)]
        values[group] += chosen
        values[partners] += chosen[is_paired] * net.signs
    return values.astype(np.uint8)


def _steadiness(grid: Mesh) -> list[Terms]:
    """Tilted edges show as lumps in the shading, and slid points as wobbles in a texture."""
    count = len(grid.positions)
    edges = np.stack([grid.triangles.ravel(), grid.triangles[:, NEXT].ravel()], axis=1)
    tilts = along(np.repeat(grid.normals, 3, axis=0), np.full(len(edges), _TILT / count))
    return [edge_terms(edges, tilts), point_terms(np.full(count, _SLIDE / count))]


def _independent_groups(energy: Quadratic, partner: np.ndarray) -> list[np.ndarray]:
    """Sets of points that share no term, and so can all be moved at once. Each stands for its partner too."""
    colors = np.full(len(energy.slope), -1)
    leader = np.minimum(partner, np.arange(len(partner)))
    neighbours = np.split(leader[energy.columns], np.flatnonzero(np.diff(energy.rows)) + 1)
    for point in np.unique(leader):
        taken = {*colors[neighbours[point]].tolist(), *colors[neighbours[partner[point]]].tolist()}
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
    return sum_by(own, prices, len(grid.positions))[group]
