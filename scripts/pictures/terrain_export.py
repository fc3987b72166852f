"""The pictures of docs/terrain-export.md."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from scripts.benchmarks.harness import in_blender
from scripts.host import ROOT
from scripts.pictures import IMAGES
from scripts.pictures.window import Window, in_window

HEIGHTS, COLORS = ROOT / "examples/island.png", ROOT / "examples/island-colours.jpg"


def main(options: argparse.Namespace) -> None:
    in_blender(render_tiles, str(IMAGES / "terrain-tiles.jpg"))
    with tempfile.TemporaryDirectory() as folder:
        screen = Path(folder) / "screen.png"
        in_window(make_region, str(screen), size=(1400, 800))
        Image.open(screen).save(IMAGES / "terrain-region.jpg", quality=85)


def render_tiles(path: str) -> None:
    """Each tile is shown at a level that is unlike its neighbours', plain and with its edges."""
    import bpy

    from scripts.pictures import studio

    bpy.ops.import_mesh.height_field(filepath=str(HEIGHTS), color_image=str(COLORS))
    bpy.ops.object.terrain_split(split=(3, 3), max_error=0.02)
    black = bpy.data.materials.new("Edges")
    black.diffuse_color = (0, 0, 0, 1)
    for x in range(3):
        for y in range(3):
            for level in range(3):
                bpy.data.objects[f"island_x{x}_y{y}_LOD{level}"].hide_render = level != (x + y) % 3
            for has_edges in (False, True):
                copy = bpy.data.objects[f"island_x{x}_y{y}_LOD{(x + y) % 3}"].copy()
                bpy.context.collection.objects.link(copy)
                copy.location.x = 11
                if has_edges:
                    wires = copy.modifiers.new("Edges", "WIREFRAME")
                    wires.thickness, wires.use_even_offset = 0.015, False
                    copy.material_slots[0].link = "OBJECT"
                    copy.material_slots[0].material = black
    studio.render(path, (1200, 460), view_from=(0.02, -1, 0.9), samples=12)


def make_region(window: Window, path: str) -> Iterator[None]:
    import bpy

    with window.in_view():
        bpy.ops.import_mesh.height_field("EXEC_DEFAULT", True, filepath=str(HEIGHTS), size=9000, z_scale=900)
    yield
    with window.in_view():
        bpy.ops.object.terrain_make_region("EXEC_DEFAULT", True, split=(2, 2), sea_level=150, peak_height=90)
    yield from window.open_sidebar()
    window.show_only("VIEW3D_PT_height_field")
    yield
    window.press("F9", 20, 600)
    for _ in range(4):
        yield
    window.photograph(path, window.area())
