"""The pictures of docs/terrain.md, and the island in examples/ that they show."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from scripts.benchmarks.harness import in_blender
from scripts.host import ROOT
from scripts.pictures import IMAGES
from scripts.pictures.window import Window, in_window
from tests.terrains import fractal

HEIGHTS, COLORS = ROOT / "examples/island.png", ROOT / "examples/island-colours.jpg"
# The colour at each share of the full height.
TINTS = {
    0: (30, 80, 130),
    0.14: (70, 150, 175),
    0.17: (220, 205, 150),
    0.24: (95, 145, 70),
    0.55: (60, 100, 55),
}
TINTS |= {0.75: (130, 115, 100), 0.95: (240, 240, 240)}


def main(options: argparse.Namespace) -> None:
    _make_island()
    in_blender(render_meshes, str(IMAGES / "terrain-meshes.jpg"))
    with tempfile.TemporaryDirectory() as folder:
        screen = Path(folder) / "screen.png"
        in_window(import_island, str(screen), size=(1400, 1000))
        Image.open(screen).save(IMAGES / "terrain-import.jpg", quality=85)


def _make_island() -> None:
    y, x = np.mgrid[-1:1:512j, -1:1:512j]
    ridges = 1 - np.abs(fractal(512, seed=4) / 500 - 1)
    heights = np.exp(-((x**2 + y**2) ** 1.5) * 3) * (0.15 + ridges**2) + fractal(512, seed=9) / 5000
    heights = (heights - heights.min()) / np.ptp(heights)
    Image.fromarray(np.rint(heights[::2, ::2] * 65535).astype(np.uint16)).save(HEIGHTS, optimize=True)
    rgb = np.dstack(
        [np.interp(heights, list(TINTS), channel) for channel in zip(*TINTS.values(), strict=True)]
    )
    Image.fromarray(rgb.astype(np.uint8)).save(COLORS, quality=85)


def _import(**options: Any) -> Any:
    import bpy

    bpy.ops.import_mesh.height_field("EXEC_DEFAULT", True, filepath=str(HEIGHTS), **options)
    return bpy.context.active_object


def render_meshes(path: str) -> None:
    import bpy

    from scripts.pictures import studio

    _import(color_image=str(COLORS))
    _import(color_image=str(COLORS), max_error=0.06).location.x = 11
    edges = _import(max_error=0.06, color_mode="NONE")
    edges.location.x = 11
    wires = edges.modifiers.new("Edges", "WIREFRAME")
    wires.thickness, wires.use_even_offset = 0.025, False
    edges.data.materials.append(bpy.data.materials.new("Edges"))
    block = _import(
        solid=True, base_thickness=0.8, max_error=0.005, color_image=str(COLORS), color_mode="AUTO"
    )
    block.location.x = 22
    studio.render(path, (1200, 360), view_from=(0.03, -1, 0.7), samples=16)


def import_island(window: Window, path: str) -> Iterator[None]:
    with window.in_view():
        _import(size=255)
    yield from window.open_sidebar()
    yield
    window.press("F9", 20, 800)
    for _ in range(4):
        yield
    window.photograph(path, window.area())
