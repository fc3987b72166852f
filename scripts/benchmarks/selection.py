"""One step of a slider in the Prim or Faces panel, with 250 prims selected."""

import itertools
import time
from typing import Any

from .harness import against, in_blender, print_table, seconds

PRIMS = 250


def steps() -> dict[str, list[float]]:
    """For each slider: the step, that with Blender's update, and the same change made prim by prim."""
    import bpy

    for number in range(PRIMS):
        shape = ("BOX", "BOX", "CYLINDER", "PRISM", "SPHERE")[number % 5]
        bpy.ops.mesh.prim_add(shape=shape, hollow=0.1, path_cut=(number // 5 % 10 / 50, 1))
        bpy.ops.object.prim_face_set(color=(number % 7 / 7, 0.5, 0.5))
    bpy.ops.object.select_all(action="SELECT")
    scene, objects, counter = bpy.context.scene, bpy.context.selected_objects, itertools.count(1)
    sliders = {
        "Size": ("prims", "size", lambda step: (1 + step, 1, 1)),
        "Hollow": ("prims", "hollow", lambda step: 0.1 + step),
        "Color": ("faces", "color", lambda step: (step, 0, 1)),
        "Repeats": ("faces", "repeats", lambda step: (1 + step, 1)),
    }

    def measure(owners: list[Any], name: str, value: Any) -> list[float]:
        def step() -> None:
            now = value(next(counter) % 60 / 100)
            for owner in owners:
                setattr(owner, name, now)

        def whole() -> None:
            own.append(seconds(step, clock=time.process_time))
            bpy.context.view_layer.update()

        own: list[float] = []
        total = seconds(whole, 7, time.process_time)
        return [sorted(own)[3], total]

    results = {}
    for label, (kind, name, value) in sliders.items():
        each = [obj.data.prim if kind == "prims" else obj.data.prim_faces for obj in objects]
        together = measure([getattr(scene, f"selected_{kind}")], name, value)
        results[label] = [*together, measure(each, name, value)[1]]
    return results


def main(options: Any) -> None:
    rows = [
        [name, f"{1000 * own:.0f}", against(1000 * whole, 100), f"{1000 * apart:.0f}"]
        for name, (own, whole, apart) in in_blender(steps).items()
    ]
    header = ["Slider", "The add-on's work", "With Blender's update", "Baseline: prim by prim"]
    print_table(f"One step on {PRIMS} selected prims, CPU ms", header, rows)
