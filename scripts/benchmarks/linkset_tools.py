"""The tools on 250 prims, beside the nearest of Blender's own, and a flexible skirt's Length."""

import time
from collections.abc import Callable
from typing import Any

from .harness import in_blender, print_table, seconds

PRIMS = 250
SHAPES = ("BOX", "CYLINDER", "PRISM", "SPHERE", "TORUS")


def main(options: Any) -> None:
    header = ["Step", "CPU ms", "Beside", "CPU ms"]
    print_table(f"{PRIMS} prims, with the scene's update", header, in_blender(tool_rows))
    print_table(
        "One step of a skirt's Length", ["Panels", "Flexible, CPU ms", "Stiff"], in_blender(skirt_rows)
    )


def milliseconds(work: Callable[[], object], repeats: int = 1) -> str:
    import bpy

    return (
        f"{1000 * seconds(lambda: (work(), bpy.context.view_layer.update()), repeats, time.process_time):.0f}"
    )


def tool_rows() -> list[list[str]]:
    import bpy

    from sculpt_addon.blender.features.linkset.weights import count_and_impact

    tools = bpy.ops.object
    for number in range(PRIMS):
        bpy.context.scene.cursor.location.x = number
        bpy.ops.mesh.prim_add(shape=SHAPES[number % len(SHAPES)], hollow=number % 4 / 5)
    tools.select_all(action="SELECT")
    flip = {"constraint_axis": (True, False, False)}
    steps = [
        ("Parent", tools.parent_set),
        ("Clear Parent", lambda: tools.parent_clear(type="CLEAR_KEEP_TRANSFORM")),
        ("Link", tools.linkset_link),
        ("Duplicate Linkset", tools.linkset_duplicate),
        ("Duplicate", tools.duplicate),
        ("Mirror", tools.prim_mirror),
        ("Negative scale", lambda: bpy.ops.transform.mirror(**flip)),
        ("The panel's figures", lambda: count_and_impact(bpy.context, bpy.context.object)),
        ("Unlink", tools.linkset_unlink),
    ]
    times = {name: milliseconds(work) for name, work in steps}
    pairs = {
        "Link": "Parent",
        "Unlink": "Clear Parent",
        "Duplicate Linkset": "Duplicate",
        "Mirror": "Negative scale",
        "The panel's figures": "",
    }
    return [[ours, times[ours], theirs, times.get(theirs, "")] for ours, theirs in pairs.items()]


def skirt_rows() -> list[list[object]]:
    import bpy

    def step(count: int, flexible: bool) -> str:
        bpy.ops.object.prim_skirt_add(count=count, flexible=flexible)
        settings = bpy.context.object.prim_loop
        return milliseconds(lambda: setattr(settings, "length", settings.length + 0.01), 9)

    return [[count, step(count, True), step(count, False)] for count in (24, 48)]
