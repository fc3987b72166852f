"""Importing sculpt maps, and judging their stitching."""

import argparse
import json
import statistics
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np

from scripts.benchmarks.harness import against, in_blender, print_table, seconds
from scripts.pictures.examples import pumpkin
from sculpt_addon.formats.images import encode_image
from sculpt_addon.formats.sculpt_map import STITCHINGS, decode_map
from sculpt_addon.geometry.sculpt.bake import bake_points
from sculpt_addon.geometry.sculpt.grid import Grid

FEW, MANY = 300, 3000


def write_maps(folder: Path) -> None:
    """All different, and with no metadata, so that each one's stitching has to be judged."""
    grid, random = Grid(64, 64, "SPHERE"), np.random.default_rng(1)
    for index in range(MANY):
        points = pumpkin(grid) @ (np.eye(3) + random.normal(0, 0.2, (3, 3)))
        (folder / f"{index:04}.png").write_bytes(encode_image(bake_points(points, grid).pixels))


def time_import(folder: str, count: int, ending: str) -> float:
    import bpy

    operator = bpy.ops.wm.obj_import if ending == "obj" else bpy.ops.import_mesh.sculpt_map
    files = [{"name": f"{index:04}.{ending}"} for index in range(count)]
    taken = seconds(lambda: (operator(directory=folder, files=files), bpy.context.view_layer.update()))
    assert len(bpy.data.objects) == count
    return taken


def write_objs(folder: str) -> None:
    import bpy

    for index in range(FEW):
        bpy.ops.import_mesh.sculpt_map(filepath=f"{folder}/{index:04}.png")
        bpy.ops.wm.obj_export(filepath=f"{folder}/{index:04}.obj", export_materials=False)
        bpy.data.objects.remove(bpy.context.active_object)


def report_stitching(samples: Path) -> None:
    entries = json.loads((samples / "expected.json").read_text("utf-8"))["sculpt_maps"]
    known = {
        name: entry["stitching_from_xml"].upper()
        for name, entry in entries.items()
        if entry.get("stitching_from_xml")
    }
    counts = Counter(
        (stitching, decode_map((samples / name).read_bytes()).sculpt.stitching)
        for name, stitching in known.items()
    )
    rows = [[own.title(), *(f"{counts[own, judged]:,}" for judged in STITCHINGS)] for own in STITCHINGS]
    heads = ["The object's stitching", *(f"Judged {each.title()}" for each in STITCHINGS)]
    print_table("Automatic stitching", heads, rows)


def main(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_maps(Path(folder))
        in_blender(write_objs, folder)
        runs = [
            [in_blender(time_import, folder, *case) for case in ((FEW, "png"), (FEW, "obj"), (MANY, "png"))]
            for _ in range(3)
        ]
    few, obj, many = map(statistics.median, zip(*runs, strict=True))
    rows = [
        [
            f"{FEW} maps",
            f"{few:.2f}",
            f"Blender's OBJ importer, same meshes: {obj:.2f}",
            against(few / obj, 1),
        ],
        [f"{MANY:,} maps", f"{many:.2f}", f"{FEW} maps", against(many / few, 12)],
    ]
    print_table("Importing 64 x 64 sculpt maps (median of 3)", ["Case", "Seconds", "Baseline", "Ratio"], rows)
    if options.samples:
        report_stitching(options.samples)
