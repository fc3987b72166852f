"""A slider step on a prim, beside adding Blender's own torus with as many vertices."""

import argparse
import math
import statistics
import time
from collections.abc import Callable
from typing import Any

from .harness import against, in_blender, print_table, seconds

STEPS = 60
ROUNDS = 5
TORUS = {"shape": "TORUS", "hollow": 0.5, "twist": (0, math.pi), "path_cut": (0.1, 0.9)}
# A control, and its value when the slider is this far through the drag. No value comes twice.
DRAGS: dict[str, tuple[str, Callable[[float], Any]]] = {
    "Hollow": ("hollow", lambda share: 0.2 + 0.6 * share),
    "Twist": ("twist", lambda share: (0, math.pi * (0.5 + share))),
    "Path cut": ("path_cut", lambda share: (0.2 * share, 0.9)),
    "Hole size": ("hole_size", lambda share: (1 - 0.6 * share, 0.25)),
    "Profile cut": ("profile_cut", lambda share: (0.02 + 0.2 * share, 1)),
}


def drag(name: str, placed: bool) -> dict[str, float]:
    """Mean CPU time of a step, and of adding a torus, in the middle one of several alternating rounds."""
    import bpy

    from sculpt_addon.geometry.prim.layout import small_layouts

    control, value_at = DRAGS[name]
    bpy.ops.mesh.prim_add(**TORUS | {control: value_at(0.5)})
    if placed:
        bpy.ops.object.prim_face_set(repeats=(4, 2), rotation=0.3)
    obj = bpy.context.object
    vertices, materials = len(obj.data.vertices), len(bpy.data.materials)

    def slide() -> None:
        for step in range(STEPS):
            setattr(obj.data.prim, control, value_at((step + start) / STEPS))

    def add_torus() -> None:
        bpy.ops.mesh.primitive_torus_add(major_segments=round(vertices / 24), minor_segments=24)

    ours, theirs = [], []
    for start in (index / ROUNDS for index in range(ROUNDS)):  # noqa: B007  (slide reads it)
        small_layouts.cache_clear()
        bpy.context.view_layer.objects.active = obj
        ours.append(seconds(slide, clock=time.process_time) / STEPS)
        theirs.append(seconds(add_torus, 5, time.process_time))
        bpy.data.batch_remove([other for other in bpy.data.objects if other != obj])
    return {
        "vertices": vertices,
        "ours": statistics.median(ours),
        "theirs": statistics.median(theirs),
        "materials": len(bpy.data.materials) - materials,
    }


def main(options: argparse.Namespace) -> None:
    rows = []
    for name, placed in *((name, False) for name in DRAGS), ("Hollow", True):
        result = in_blender(drag, name, placed)
        times = [f"{1000 * result[key]:.2f} ms" for key in ("ours", "theirs")]
        ratio = against(result["ours"] / result["theirs"], 1 / 3)
        label = f"{name}, with repeats and rotation" if placed else name
        rows.append([label, result["vertices"], *times, ratio, result["materials"]])
    header = ["Slider", "Vertices", "One step", "Adding Blender's torus", "Ratio", "New materials"]
    print_table("Prims: a slider step on a hollow, twisted, cut torus at High (CPU time)", header, rows)
