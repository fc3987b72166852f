"""What flexible prims, animated faces and lights cost while an object is moved or the timeline plays."""

import itertools
import time
from typing import Any

from .harness import against, in_blender, print_table, seconds

_HANDLERS = ("depsgraph_update_post", "frame_change_post")


def play() -> dict[str, list[float]]:
    """For each step, the time in the add-on's handlers, the whole, and the whole with the handlers off."""
    import bpy

    scene, steps = bpy.context.scene, itertools.count(2)
    scene.collection.objects.link(parent := bpy.data.objects.new("Parent", None))
    for number in range(320):
        bpy.ops.mesh.prim_add(size=(0.1, 0.1, 2))
        obj = bpy.context.object
        obj.location.x, obj.rotation_euler.x = number, 1
        if number < 200:
            obj.parent, obj.linkset.flexi.enabled = parent, True
        elif number < 300:
            star = "examples/paintings/star.png"
            bpy.ops.object.prim_face_set(face=1, texture=star, animation_rate=number)
        else:
            obj.linkset.light.enabled = True
    handlers = {event: list(getattr(bpy.app.handlers, event)) for event in _HANDLERS}
    spent = [0.0]

    def timed(handler: Any) -> Any:
        def call(scene: Any, depsgraph: Any) -> None:
            spent[0] += seconds(lambda: handler(scene, depsgraph), clock=time.process_time)

        return call

    def turn(obj: Any) -> None:
        obj.rotation_euler.y = next(steps) / 100
        bpy.context.view_layer.update()

    actions = {
        "Turn one flexible prim": lambda: turn(parent.children[0]),
        "Turn one lamp": lambda: turn(obj),
        "Turn the parent of all 200": lambda: turn(parent),
        "Change frame": lambda: scene.frame_set(next(steps)),
    }
    results: dict[str, list[float]] = {}
    for is_on in True, False:
        for event, own in handlers.items():
            getattr(bpy.app.handlers, event)[:] = [*map(timed, own)] * is_on
        for name, action in actions.items():
            action()
            spent[0] = 0
            whole = seconds(action, 20, time.process_time)
            results.setdefault(name, [spent[0] / 20]).append(whole)
    return results


def main(options: Any) -> None:
    rows = [
        [name, against(1000 * ours, 5), f"{1000 * whole:.1f}", f"{1000 * bare:.1f}"]
        for name, (ours, whole, bare) in in_blender(play).items()
    ]
    header = ["Step", "The add-on's work", "With Blender's update", "Baseline: no handlers"]
    print_table("Among 200 flexible prims, 100 animated faces and 20 lamps, CPU ms", header, rows)
