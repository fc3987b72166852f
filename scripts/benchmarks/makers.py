"""How long the sculpt makers take, and how closely their exported maps follow what they were given."""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from scripts.benchmarks.harness import in_blender, print_table, seconds

SIDE = 512


def _timed(operator: Callable[[], object]) -> str:
    return f"{seconds(operator, clock=time.process_time):.2f}"


def _exported(folder: str):  # noqa: ANN202  (numpy is not installed on the host)
    """The selected sculpt's points in metres, read back by the tests' own map reader."""
    import bpy

    from tests.viewer_sculpts import viewer_points

    bpy.ops.export_mesh.sculpt_map(filepath=f"{folder}/map.png")
    return viewer_points(f"{folder}/map.png", "SPHERE")


def _map_size() -> str:
    import bpy

    return "{} x {}".format(*bpy.context.active_object.data.sculpt.map.size)


def extrusions(folder: str) -> list[list[str]]:
    """The baseline is the area of Blender's own filling of the same letter."""
    import bpy

    from tests.viewer_sculpts import volume

    bpy.ops.mesh.sculpt_add()  # loads the modules
    rows = []
    for letter in "LESOB8&":
        bpy.ops.object.text_add()
        text = bpy.context.active_object
        text.data.body = letter
        bpy.context.view_layer.update()
        area = sum(face.area for face in text.to_mesh().polygons)
        took = _timed(partial(bpy.ops.object.sculpt_from_curve, method="EXTRUDE"))
        rows.append([letter, _map_size(), took, f"{volume(_exported(folder)) / area:.1%}"])
    return rows


def inflations(folder: str) -> list[list[str]]:
    import bpy
    import numpy as np

    from scripts.pictures.paintings import PAINTERS, paint
    from tests.made_sculpts import covered, overlap, triangles

    rows = []
    for name in PAINTERS:
        picture, path = paint(name, SIDE), Path(folder) / f"{name}.png"
        picture.save(path)
        took = _timed(partial(bpy.ops.import_mesh.sculpt_painting, filepath=str(path)))
        mask = np.asarray(picture)[::-1, :, 3] > 127
        painted = np.argwhere(mask)[:, ::-1]
        low, high = painted.min(axis=0), painted.max(axis=0) + 1
        seen = covered(triangles(_exported(folder)[..., ::2] * (high - low).max() + (low + high) / 2), SIDE)
        rows.append([name.title(), _map_size(), took, f"{overlap(seen, mask):.1%}"])
    return rows


def main(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        header = ["Letter", "Map", "CPU seconds", "Volume, against Blender's own extrusion"]
        print_table("Extrude, on Blender's built-in font", header, in_blender(extrusions, folder))
        header = ["Painting", "Map", "CPU seconds", "Silhouette and paint: shared area over joint area"]
        print_table(f"Inflate, on {SIDE} x {SIDE} paintings", header, in_blender(inflations, folder))
