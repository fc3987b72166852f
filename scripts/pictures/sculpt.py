"""The three builds of a sculpt map, and the Sculpt panel."""

import argparse
from collections.abc import Iterator

from scripts.benchmarks.harness import in_blender
from scripts.host import ROOT
from scripts.pictures import IMAGES
from scripts.pictures.window import Window, in_window

MAPS = ROOT / "examples/sculpt-maps"


def builds() -> None:
    import bpy

    from scripts.pictures.studio import render

    row = [
        ("vase", "MESH"),
        ("knot", "MESH"),
        ("pumpkin", "MESH"),
        ("pumpkin", "POINTS"),
        ("pumpkin", "NURBS"),
    ]
    colors = [(0.3, 0.6, 0.85), (0.9, 0.75, 0.3), (0.95, 0.5, 0.1)]
    for index, (name, build) in enumerate(row):
        bpy.context.scene.cursor.location.x = 1.1 * index + 0.25 * (index == 0)
        bpy.ops.import_mesh.sculpt_map(filepath=str(MAPS / f"{name}.png"), build=build)
        if build == "MESH":
            bpy.ops.object.prim_face_set(color=colors[index])
    render(IMAGES / "sculpt-builds.jpg", (1200, 300), view_from=(0, -1, 0.6))


def panel(window: Window) -> Iterator[None]:
    import bpy

    with window.in_view():
        bpy.ops.import_mesh.sculpt_map(filepath=str(MAPS / "pumpkin.png"))
        bpy.ops.view3d.view_selected()
    yield from window.open_sidebar()
    yield from [None] * 3  # the map's thumbnail is made in the background
    window.photograph(IMAGES / "sculpt-panel.png", window.area())


def main(options: argparse.Namespace) -> None:
    in_blender(builds)
    in_window(panel, size=(1100, 800))
