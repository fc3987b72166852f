"""What vertex groups and face maps add to a glTF export, beside the same mesh with none."""

import argparse
import time
from pathlib import Path
from typing import Any

from scripts.benchmarks.harness import against, in_blender, peak_megabytes, print_table, seconds

GROUPS = 20
TARGET = 2.0
CASES = {
    "none": "No parts (baseline)",
    "bands": f"{GROUPS} groups, each vertex in two",
    "full": f"{GROUPS} groups, each vertex in all",
    "maps": f"{GROUPS} face maps",
}


def measure(side: int, case: str, repeats: int) -> dict[str, float]:
    """Runs in Blender, on a square grid of `side` x `side` vertices."""
    import bpy
    import numpy as np

    from sculpt_addon.blender.core import vertex_groups
    from sculpt_addon.blender.model.face_maps import members

    bpy.ops.mesh.primitive_grid_add(x_subdivisions=side - 1, y_subdivisions=side - 1)
    obj: Any = bpy.context.object
    place = np.linspace(0, GROUPS - 1, side * side)
    for index in range(GROUPS if case in {"bands", "full"} else 0):
        reach = 1 if case == "bands" else 2 * GROUPS
        vertex_groups.add_group(obj, f"Group {index}", (1 - abs(place - index) / reach).round(2))
    if case == "maps":
        bands = np.linspace(0, GROUPS, len(obj.data.polygons), endpoint=False).astype(int)
        members.assign_all(obj.data, [f"Map {index}" for index in range(GROUPS)], bands)
    path = Path(bpy.app.tempdir, "grid.glb")
    took = seconds(lambda: bpy.ops.export_scene.gltf(filepath=str(path)), repeats, time.process_time)
    return {"seconds": took, "file": path.stat().st_size / 2**20, "peak": peak_megabytes()}


def main(options: argparse.Namespace) -> None:
    rows = []
    for side, repeats in ((500, 5), (1582, 1)):
        results = {case: in_blender(measure, side, case, repeats) for case in CASES}
        for case, result in results.items():
            ratio = result["seconds"] / results["none"]["seconds"]
            shown = against(ratio, TARGET) if side == 500 and case in {"bands", "full"} else f"{ratio:.2f}"
            sizes = f"{result['file']:.1f}", f"{result['peak']:.0f}"
            rows.append([f"{side * side:,}", CASES[case], f"{result['seconds']:.2f}", shown, *sizes])
    header = ["Vertices", "Parts", "CPU seconds", "Against the baseline", "File MB", "Peak MB"]
    print_table("glTF export", header, rows)
