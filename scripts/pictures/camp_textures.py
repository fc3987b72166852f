"""The pictures of the example camp, from their formulas. Rows run from the bottom."""

import numpy as np
from PIL import Image, ImageDraw

from sculpt_addon.geometry.terrain.noise import noise

SIDE = 256
V, U = (np.mgrid[:SIDE, :SIDE] + 0.5) / SIDE


def as_bytes(*channels: np.ndarray) -> np.ndarray:
    return np.rint(np.dstack(channels).clip(0, 1) * 255).astype(np.uint8)


def normal_map(height: np.ndarray, depth: float) -> np.ndarray:
    slopes = [(np.roll(height, 1, axis) - np.roll(height, -1, axis)) * depth for axis in (1, 0)]
    normals = np.dstack([*slopes, np.ones_like(height)])
    return as_bytes(0.5 + 0.5 * normals / np.linalg.norm(normals, axis=2, keepdims=True))


def cobbles() -> tuple[np.ndarray, np.ndarray]:
    """The colour and the normal map."""
    random = np.random.default_rng(3)
    centres = (np.mgrid[:5, :5].reshape(2, -1).T + 0.15 + 0.7 * random.random((25, 2))) / 5
    gaps = np.abs(np.dstack([U, V])[:, :, None] - centres)
    distances = np.linalg.norm(np.minimum(gaps, 1 - gaps), axis=3)
    nearest = np.sort(distances, axis=2)
    height = np.sqrt(np.minimum((nearest[..., 1] - nearest[..., 0]) * 14, 1))
    shade = (0.25 + 0.75 * height) * random.uniform(0.42, 0.6, 25)[distances.argmin(axis=2)]
    return as_bytes(shade, shade * 0.96, shade * 0.9), normal_map(height, 4)


def bricks() -> tuple[np.ndarray, np.ndarray]:
    row, up = np.divmod(V * 8, 1)
    column, across = np.divmod(U * 4 + row / 2, 1)
    height = np.minimum(np.minimum(np.minimum(up, 1 - up), 2 * np.minimum(across, 1 - across)) * 7, 1)
    shade = np.random.default_rng(5).uniform(0.8, 1.1, (8, 4))[row.astype(int), column.astype(int) % 4]
    color = np.where(height[..., None] > 0.5, shade[..., None] * (0.68, 0.4, 0.3), (0.62, 0.58, 0.52))
    return as_bytes(color), normal_map(height, 3)


def flames() -> np.ndarray:
    """Four rows of four frames."""
    cell = SIDE // 2
    up, across = (np.mgrid[:cell, :cell] + 0.5) / cell - np.reshape((0, 0.5), (2, 1, 1))
    frames = []
    for frame in range(16):
        flicker = noise(across[0] * 7 + 9, up[:, 0] * 3 - frame * 0.4 + 50)
        heat = (
            (1.05 - up) * (1 + 1.3 * flicker)
            - (across * (3 + 2 * up)) ** 2
            - 0.15
            + np.minimum(up * 8 - 1, 0)
        )
        frames.append(as_bytes(heat * 0 + 1, 0.25 + 0.9 * heat, heat - 0.5, heat * 4))
    return np.vstack([np.hstack(frames[4 * row : 4 * row + 4]) for row in reversed(range(4))])


def leaves() -> np.ndarray:
    random, image = np.random.default_rng(7), Image.new("RGBA", (SIDE, SIDE), (70, 110, 50, 0))
    for _ in range(420):
        angle, reach, turn = random.random(3) * (2 * np.pi, 1, 2 * np.pi)
        centre = SIDE / 2 * (1 + 1j) + 112 * np.sqrt(reach) * np.exp(1j * angle)
        points = centre + np.exp(1j * turn) * np.array([-11, -3 + 5j, 5 + 4j, 12, 5 - 4j, -3 - 5j])
        color = random.integers((50, 100, 35, 255), (115, 165, 65, 256))
        ImageDraw.Draw(image).polygon([(each.real, each.imag) for each in points], tuple(color))
    return np.array(image)


def window() -> np.ndarray:
    """Four panes, whose alpha makes them shine."""
    is_pane = np.maximum(np.abs(np.abs(U - 0.5) - 0.235), np.abs(np.abs(V - 0.5) - 0.235)) < 0.205
    return as_bytes(np.where(is_pane[..., None], (1, 0.8, 0.42), (0.25, 0.16, 0.1)), is_pane * (1 - 0.35 * V))
