"""Moving a grid's points until its triangles lie as close to the source as they can, and lie evenly."""

from dataclasses import dataclass

import numpy as np

from ...nearest import Indexer
from ...vectors import TINY, area_vectors, dot, length, unit
from .matching import Finder, Matches
from .mesh import NEXT, Mesh
from .net import Net
from .quadratic import Quadratic, Terms, along, edge_terms, point_terms
from .rims import rim_terms

UPRIGHT = 0.5  # the cosine past which a triangle may not lean further from the source
# Weights, beside 1 for the mean squared distance. Pairs are for the first stage and the last.
_STIFFNESS, _FOLD_STIFFNESS = (0.04, 0.0015), 0.03
_DAMPING = (0.01, 0.005)
_RIGHTING = 0.5
_OTHER_DIAGONAL = 1.0
_COARSER_LEVELS = (0.25, 0.06)  # MEDIUM and LOW, when they are favoured in full
_BENT_POINT = 0.3  # beside 1 for a point drawn by area
_LEAST_HEIGHT = 0.002  # of a triangle that is being righted


@dataclass(frozen=True, eq=False)
class Target:
    """The source, scaled to a diagonal of 1."""

    finder: Finder
    outline: Mesh  # its even copy
    indexer: Indexer
    low: np.ndarray  # (3,): the box that the points must stay in
    high: np.ndarray
    favor_lods: float  # 0 to 1


def relax(
    target: Target, net: Net, points: np.ndarray, stage: float, samples: int, seed: int, may_fold: bool
) -> np.ndarray:
    """The points (P, 3) after one step. `stage` runs from 0, for stiff, broad moves, to 1, for fine ones."""
    grid = Mesh(points, net.triangles)
    sums, facing = closeness(target, net, grid, samples, seed)
    sums += [_straightness(net, grid, facing, stage), _righting(grid, facing), *_damping(grid, stage)]
    energy = Quadratic(len(points), sums)
    pressed = np.where(energy.slope > 0, points <= target.low, points >= target.high)
    moves = energy.minimum(pressed | pressed[net.partner], net.symmetrical)
    moved = (points + moves).clip(target.low, target.high)
    return moved if may_fold else _without_new_folds(net, grid, moved, facing)


def closeness(
    target: Target, net: Net, grid: Mesh, samples: int, seed: int
) -> tuple[list[Terms], np.ndarray]:
    """The squared distances between the surfaces, and the source's normal (T, 3) under each triangle."""
    sums, facing = _both_ways(target, grid, samples, seed, 1.0)
    sums += [_other_diagonals(target, net, grid), *rim_terms(target.outline, grid.positions, net.rim)]
    if target.favor_lods:
        for triangles, weight in zip(net.coarser, _COARSER_LEVELS, strict=True):
            coarse = Mesh(grid.positions, triangles)
            sums += _both_ways(target, coarse, samples // 4, seed, weight * target.favor_lods)[0]
    return sums, facing


def _other_diagonals(target: Target, net: Net, grid: Mesh) -> Terms:
    """A sharply bent quad must follow the source whichever way it is split."""
    ends = net.doubtful_quads(grid.positions / (target.high - target.low), margin=0.2)[:, 1::2]
    middles = grid.positions[ends].mean(axis=1)
    offsets = middles - target.finder.nearest(middles).points
    metrics = along(unit(offsets), np.full(len(ends), _OTHER_DIAGONAL / len(grid.positions)))
    return Terms(ends, np.full(ends.shape, 0.5), metrics, offsets)


def _both_ways(
    target: Target, grid: Mesh, samples: int, seed: int, weight: float
) -> tuple[list[Terms], np.ndarray]:
    outward, facing = _to_source(target.finder, grid)
    sums = [*outward, _from_source(target, grid, samples, seed)]
    squares = [np.einsum("ni,nij,nj->n", terms.offsets, terms.metrics, terms.offsets) for terms in sums]
    mean = sum(square.sum() for square in squares) / 2 + 1e-10
    scaled = []
    for terms in sums:  # far points count extra, which keeps tips and corners
        emphasis = np.minimum(1 + 0.05 * dot(terms.offsets, terms.offsets) / mean, 20)
        scaled.append(terms._replace(metrics=terms.metrics * (weight * emphasis)[:, None, None]))
    return scaled, facing


def _to_source(source: Finder, grid: Mesh) -> tuple[list[Terms], np.ndarray]:
    """From middles and corners, weighted 3 to 1, which averages a steadily curving gap exactly."""
    total = grid.areas.sum() + TINY
    middles = grid.positions[grid.triangles].mean(axis=1)
    matches = source.nearest_facing(middles, grid.normals)
    thirds = np.full(grid.triangles.shape, 1 / 3)
    offsets = middles - matches.points
    metrics = _metrics(offsets, source.mesh, matches, 0.75 * grid.areas / total)
    at_middles = Terms(grid.triangles, thirds, metrics, offsets)
    facing = source.mesh.normals[matches.triangles]

    used = np.flatnonzero(grid.vertex_areas)
    matches = source.nearest_facing(grid.positions[used], unit(grid.sum_at_vertices(grid.normals))[used])
    offsets = grid.positions[used] - matches.points
    metrics = _metrics(offsets, source.mesh, matches, 0.25 * grid.vertex_areas[used] / total)
    return [at_middles, Terms(used[:, None], np.ones((len(used), 1)), metrics, offsets)], facing


def _from_source(target: Target, grid: Mesh, samples: int, seed: int) -> Terms:
    """From points spread over the source, and from those of its vertices where it bends most."""
    source, outline = target.finder.mesh, target.outline
    triangles, weights = source.sample(samples, source.areas, seed)
    points, normals = source.points(triangles, weights), source.normals[triangles]
    edges = _bent_edges(outline, samples // 5, seed)
    tips = outline.edges.ends[edges, (np.arange(len(edges)) + seed) % 2]
    points = np.concatenate([points, outline.positions[tips]])
    normals = np.concatenate([normals, unit(outline.normals[outline.edges.sides[edges] // 3].sum(axis=1))])
    shares = np.append(np.ones(samples), np.full(len(tips), _BENT_POINT)) / samples

    matches = Finder(grid, target.indexer).nearest_facing(points, normals)
    offsets = matches.points - points
    blends = grid.weights(matches.triangles, matches.points)
    return Terms(grid.triangles[matches.triangles], blends, _metrics(offsets, grid, matches, shares), offsets)


def _bent_edges(mesh: Mesh, count: int, seed: int) -> np.ndarray:
    total = np.cumsum(mesh.bends**2 * np.sqrt(length(mesh.edge_vectors)) + TINY)
    return np.searchsorted(total, (np.arange(count) + seed * 0.618034 % 1) / count * total[-1])


def _metrics(offsets: np.ndarray, mesh: Mesh, matches: Matches, weights: np.ndarray) -> np.ndarray:
    """Distance to the plane at each match, so that points can slide. Past an edge, it faces the point."""
    directions = np.where(length(offsets)[:, None] > 1e-5, unit(offsets), mesh.normals[matches.triangles])
    return along(directions, weights * np.where(matches.facing < -0.3, 0.1, 1))


def _straightness(net: Net, grid: Mesh, facing: np.ndarray, stage: float) -> Terms:
    """Rows and columns should run straight and evenly within the surface."""
    count = len(grid.positions)
    normals = (
        grid.sum_at_vertices(facing) / np.bincount(grid.triangles.ravel(), minlength=count).clip(1)[:, None]
    )
    # Where the surface turns sharply its normals cancel: it has no one plane for a line to be straight in.
    weights = _fading(_STIFFNESS, stage) / count * length(normals) ** 4
    weights[grid.triangles[dot(grid.normals, facing) < 0.1]] = _FOLD_STIFFNESS / count
    metrics = weights[:, None, None] * np.eye(3) - along(unit(normals), weights)
    blends = np.broadcast_to([1.0, -2.0, 1.0], net.lines.shape)
    kinks = np.einsum("nk,nki->ni", blends, grid.positions[net.lines])
    return Terms(net.lines, blends, metrics[net.lines[:, 1]], kinks)


def _righting(grid: Mesh, facing: np.ndarray) -> Terms:
    """A triangle that leans over has its apex swung about its longest side, back into the surface."""
    leaning = np.flatnonzero(dot(grid.normals, facing) < UPRIGHT)
    corners = grid.positions[grid.triangles[leaning]]
    order = (length(corners[:, NEXT] - corners).argmax(axis=1)[:, None] + np.arange(3)) % 3
    triangles = np.take_along_axis(grid.triangles[leaning], order, axis=1)
    start, stop, apex = grid.positions[triangles.T]
    base = stop - start
    foot = dot(apex - start, base) / (dot(base, base) + TINY)
    height = apex - start - foot[:, None] * base
    wanted = unit(np.cross(facing[leaning], base)) * np.maximum(length(height), _LEAST_HEIGHT)[:, None]
    weights = _RIGHTING * (UPRIGHT - dot(grid.normals, facing)[leaning]) / len(grid.positions)
    blends = np.stack([foot - 1, -foot, np.ones(len(foot))], axis=1)
    return Terms(triangles, blends, weights[:, None, None] * np.eye(3), height - wanted)


def _damping(grid: Mesh, stage: float) -> list[Terms]:
    """Neighbours should move together, and not far, since a plane stands for the surface only nearby."""
    weight = _fading(_DAMPING, stage) / len(grid.positions)
    together = edge_terms(grid.edges.ends, weight * np.eye(3))
    return [together, point_terms(np.full(len(grid.positions), 0.05 * weight))]


def _fading(ends: tuple[float, float], stage: float) -> float:
    return ends[0] * (ends[1] / ends[0]) ** stage


def _without_new_folds(net: Net, grid: Mesh, moved: np.ndarray, facing: np.ndarray) -> np.ndarray:
    """`moved`, less the moves that make a triangle lean too far from `facing`, and further than before."""
    least = np.minimum(dot(grid.normals, facing) - 1e-6, UPRIGHT)
    is_by_fold = np.isin(grid.triangles, grid.triangles[least < 0]).any(axis=1)
    least[is_by_fold] = -2  # a fold cannot come out unless its neighbours give way
    shares = np.ones(len(moved))
    for attempt in range(12):
        points = grid.positions + shares[:, None] * (moved - grid.positions)
        leaning = dot(unit(area_vectors(points[grid.triangles])), facing) < least
        if not leaning.any():
            break
        shares[grid.triangles[leaning]] *= 0.5 if attempt < 2 else 0
        shares = np.minimum(shares, shares[net.partner])
    return points
