"""The example sculpt maps in examples/, from their formulas."""

import argparse

import numpy as np

from scripts.host import ROOT
from sculpt_addon.formats.sculpt_map import encode_map
from sculpt_addon.geometry.sculpt.bake import bake_points
from sculpt_addon.geometry.sculpt.grid import Grid


def _turns(grid: Grid) -> tuple[np.ndarray, np.ndarray]:
    """The angle round, and the share of the way up, at each grid point."""
    rows, columns = grid.shape
    return np.meshgrid(np.linspace(0, 2 * np.pi, columns), np.linspace(0, 1, rows))


def _revolved(angle: np.ndarray, radius: np.ndarray, height: np.ndarray) -> np.ndarray:
    return np.dstack([radius * np.cos(angle), radius * np.sin(angle), height])


def pumpkin(grid: Grid) -> np.ndarray:
    angle, up = _turns(grid)
    latitude = np.pi * np.minimum(up * 32 / 28, 0.965)
    stalk = np.maximum(up * 32 - 27, 0) / 4
    radius = (
        np.sin(latitude) * (0.44 + 0.06 * np.abs(np.sin(4 * angle)) ** 0.6) * (1 - 0.3 * stalk) * (up < 1)
    )
    height = -np.cos(latitude) * (0.25 + 0.2 * np.sin(latitude)) + 0.22 * np.minimum(stalk, 1)
    return _revolved(angle, radius, height) + np.minimum(stalk, 1)[..., None] ** 2 * (0.06, 0, 0)


def vase(grid: Grid) -> np.ndarray:
    angle, up = _turns(grid)
    radius = (0.17 + 0.09 * np.sin(2.15 * np.pi * up - 0.3)) * (1 + 0.05 * np.cos(8 * angle))
    return _revolved(angle + 1.2 * up, radius, up * 0.9)


def knot(grid: Grid) -> np.ndarray:
    angle, up = _turns(grid)
    along = 2 * np.pi * up
    path = _revolved(2 * along, 0.32 + 0.14 * np.cos(3 * along), 0.14 * np.sin(3 * along))
    outward = _revolved(2 * along, np.cos(3 * along), np.sin(3 * along))
    tangent = np.roll(path[:-1], -1, axis=0) - np.roll(path[:-1], 1, axis=0)
    side = np.cross(np.concatenate([tangent, tangent[:1]]), outward)
    side /= np.linalg.norm(side, axis=2, keepdims=True)
    return path + 0.07 * (np.cos(angle)[..., None] * outward + np.sin(angle)[..., None] * side)


def main(options: argparse.Namespace) -> None:
    grids = {pumpkin: Grid(64, 64, "SPHERE"), vase: Grid(64, 64, "CYLINDER"), knot: Grid(16, 256, "TORUS")}
    for shape, grid in grids.items():
        points = shape(grid)
        points -= (points.min(axis=(0, 1)) + points.max(axis=(0, 1))) / 2
        (ROOT / "examples/sculpt-maps" / f"{shape.__name__}.png").write_bytes(
            encode_map(bake_points(points, grid))
        )
