"""The pictures of docs/loops.md."""

import math
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scripts.benchmarks.harness import in_blender
from scripts.pictures.window import in_window

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def paint(folder: Path) -> tuple[str, str]:
    """A checker with rings, and a landscape with a photograph's soft detail."""
    import numpy as np
    from PIL import Image

    y, x = np.mgrid[0:1:1024j, 0:1:1024j]
    squares = (np.floor(x * 24) + np.floor(y * 24)) % 2
    rings = np.abs(np.hypot(x * 6 % 1 - 0.5, (y * 6 + 0.5) % 1 - 0.5) - 0.36) < 0.035
    checker = np.where(
        rings[..., None], (200, 40, 40), np.where(squares[..., None], (235, 235, 225), (40, 70, 120))
    )

    random = np.random.default_rng(3)

    def noise(cells: int) -> Any:
        octaves = (Image.fromarray(random.random((cells << n, cells << n), "f")) for n in range(5))
        return (
            sum(np.asarray(grid.resize((1024, 1024), Image.BICUBIC)) / 2**n for n, grid in enumerate(octaves))
            / 2
        )

    def over(below: Any, colour: Any, share: Any) -> Any:
        return below + (colour - below) * np.clip(share, 0, 1)[..., None]

    land = over(np.full((1024, 1024, 3), (50.0, 90, 170)), (255, 175, 100), (y - 0.3) * 4)
    land = over(land, (255, 235, 225), (noise(10) - 0.55) * 4)
    land = over(land, (255, 250, 200), (0.035 - np.hypot(x - 0.53, y - 0.5)) * 300)
    for level, colour in ((0.5, (130, 105, 150)), (0.55, (60, 85, 105)), (0.6, (45, 100, 55))):
        land = over(
            land, colour * (0.6 + 0.8 * noise(40))[..., None], (y - level - 0.14 * noise(8)[0] + 0.02) * 400
        )
    for name, pixels in (("checker", checker), ("landscape", land)):
        Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(folder / f"{name}.png")
    return str(folder / "checker.png"), str(folder / "landscape.png")


def render() -> None:
    import bpy

    from scripts.pictures import studio
    from scripts.session import start_empty

    def skirt(place: float, **settings: Any) -> None:
        bpy.context.scene.cursor.location = (0, place, 0)
        bpy.ops.object.prim_skirt_add(**settings)

    with tempfile.TemporaryDirectory() as folder:
        checker, landscape = paint(Path(folder))
        skirt(0, picture=checker)
        skirt(0.74, picture=landscape)
        skirt(1.48, picture=checker, wrap="BAND")
        bpy.ops.object.prim_loop_join()
        studio.render(IMAGES / "loop-wrap.jpg", (1100, 340), (1, 0, 0.3))

    start_empty()
    skirt(0, flare=0, poof=0.65, tiers=4)
    skirt(0.8, flare=math.radians(5), back_flare=math.radians(35), bend=0.02)
    bpy.context.object.rotation_euler.z = -math.pi / 2
    bpy.context.scene.cursor.location = (0, 1.65, 0.15)
    bpy.ops.object.prim_necklace_add()
    bpy.context.object.scale = (4, 4, 4)
    studio.render(IMAGES / "loop-shapes.jpg", (1100, 360), (1, 0, 0.45))


def sidebar(window: Any) -> Iterator[None]:
    import bpy

    with tempfile.TemporaryDirectory() as folder, window.in_view():
        bpy.ops.object.prim_skirt_add(picture=paint(Path(folder))[0])
        bpy.ops.view3d.view_selected()
    yield from window.open_sidebar()
    yield
    window.photograph(IMAGES / "loop-panel.png", window.region("UI"))


def main(options: Any) -> None:
    in_blender(render)
    in_window(sidebar, size=(1200, 900))
