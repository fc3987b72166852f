"""Picking a sculpt's rows and columns from a fine grid: those between which the rest is straightest."""

from itertools import pairwise

import numpy as np

from ...vectors import TINY, dot, length
from .rings import Rings
from .symmetry import mirror_signs

_EVENNESS = 0.008  # how much a long cell costs, beside a cell that leaves the surface


def pick_grid(rings: Rings, shape: tuple[int, int], coarse_first: bool = False) -> np.ndarray:
    """(R, C, 3) grid points, seams repeated. `coarse_first` gives every fourth line the best places."""
    form, points = rings.form, rings.points
    stride = 4 if coarse_first else 1
    cells, wraps = [shape[0] - 1, shape[1] - 1], [form.wraps_up, form.wraps_across]
    if rings.symmetry:
        axis, dimension = rings.symmetry
        points = _first_half(points.swapaxes(0, dimension), axis, wraps[dimension]).swapaxes(0, dimension)
        cells[dimension], wraps[dimension] = shape[dimension] // 2, False
    rows = _pick_lines(points, cells[0], wraps[0], stride)
    columns = _pick_lines(points.transpose(1, 0, 2), cells[1], wraps[1], stride)
    grid = _lines_at(_lines_at(points, rows).transpose(1, 0, 2), columns).transpose(1, 0, 2)
    if rings.symmetry:
        half = grid.swapaxes(0, dimension)
        images = half[-2::-1] * mirror_signs(axis)
        grid = np.concatenate([half[: shape[dimension] - len(images)], images]).swapaxes(0, dimension)
    if wraps[1]:  # put the seam at the back, turning by whole cells of the coarser levels
        turn = 4 * grid[:, :-1:4, 1].mean(axis=0).argmax()
        grid = grid[:, (np.arange(shape[1]) + turn) % (shape[1] - 1)]
    return grid


def _first_half(lines: np.ndarray, axis: int, wraps: bool) -> np.ndarray:
    """Those of `lines` (N, M, 3) up to the mirror's plane, and one on it. If they wrap, from the back one."""
    heights = lines[..., axis].mean(axis=1)
    if wraps:
        order = np.roll(np.arange(len(lines)), -heights.argmin())
        inside = np.flatnonzero(heights[order] > 1e-9)
        order = order[np.arange(inside[0] - 1, inside[-1] + 2) % len(order)]
    else:
        heights = heights * np.sign(heights[0] - heights[-1])
        order = np.arange(np.flatnonzero(heights > 1e-9)[-1] + 2)
    half, heights = lines[order], heights[order]
    for end, inner in ((-1, -2), (0, 1))[: 1 + wraps]:
        half[end] += (half[inner] - half[end]) * heights[end] / (heights[end] - heights[inner])
        half[end, :, axis] = 0
    if wraps and half[-1, :, 1].mean() > half[0, :, 1].mean():
        return half[::-1] * mirror_signs(axis)
    return half


def _lines_at(lines: np.ndarray, places: np.ndarray) -> np.ndarray:
    before, share = np.floor(places).astype(np.int64), (places % 1)[:, None, None]
    return (1 - share) * lines[before % len(lines)] + share * lines[(before + 1) % len(lines)]


def _pick_lines(lines: np.ndarray, cells: int, wraps: bool, stride: int) -> np.ndarray:
    """(cells + 1,) rising places among `lines` (N, M, 3). They pass N if the lines wrap."""
    lines = lines[:, :: max(lines.shape[1] // 48, 1)]
    first = 0
    if wraps:
        ahead, behind = np.roll(lines, -1, axis=0) - lines, lines - np.roll(lines, 1, axis=0)
        first = int(
            (length(np.cross(ahead, behind)) / (length(ahead) * length(behind) + TINY)).sum(1).argmax()
        )
        lines = lines[(np.arange(len(lines) + 1) + first) % len(lines)]
    if len(lines) < 2 * cells:
        return first + np.linspace(0, len(lines) - 1, cells + 1)
    if cells % stride or cells < 4 * stride:
        stride = 1
    costs = _span_costs(lines, min(len(lines) - 1, 4 * stride * len(lines) // cells))
    knots = _cheapest_path(np.where(_gaps(len(lines)) < stride, np.inf, costs), cells // stride)
    fine = [a + _cheapest_path(costs[a : b + 1, a : b + 1], stride)[:-1] for a, b in pairwise(knots)]
    return first + np.append(fine, knots[-1]).astype(float)


def _gaps(count: int) -> np.ndarray:
    return np.arange(count) - np.arange(count)[:, None]


def _span_costs(lines: np.ndarray, longest: int) -> np.ndarray:
    """(N, N): the squared distance, over its area, of the strip from line i to line j from a straight one."""
    count = len(lines)
    steps = np.sqrt((np.diff(lines, axis=0) ** 2).sum(axis=2).mean(axis=1))
    along = np.append(0, np.cumsum(steps + TINY))
    widths = length(np.diff(lines, axis=1)).sum(axis=1)
    areas = np.gradient(along) * (widths + 0.2 * widths.mean())
    flat = lines.reshape(count, -1)
    products = np.einsum("ik,jk->ij", flat, flat) / lines.shape[1]
    squares = np.diag(products)[:, None] + np.diag(products) - 2 * products
    costs = np.full((count, count), np.inf)
    for span in range(1, longest + 1):
        i = np.arange(count - span)[:, None]
        j, k = i + span, i + np.arange(span + 1)
        t = (along[k] - along[i]) / (along[j] - along[i] + TINY)
        strays = (1 - t) * squares[i, k] + t * squares[k, j] - t * (1 - t) * squares[i, j]
        size = along[j] - along[i]
        costs[i, j] = dot(strays, areas[k])[:, None] + (_EVENNESS * size) ** 2 * size * widths.mean()
    return costs


def _cheapest_path(costs: np.ndarray, steps: int) -> np.ndarray:
    """(steps + 1,) nodes from the first to the last."""
    totals = np.full(len(costs), np.inf)
    totals[0] = 0
    choices = []
    for _ in range(steps):
        options = totals[:, None] + costs
        choices.append(options.argmin(axis=0))
        totals = options.min(axis=0)
    path = [len(costs) - 1]
    for choice in reversed(choices):
        path.append(choice[path[-1]])
    return np.array(path[::-1])
