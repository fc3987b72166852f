"""Drivers that are simple expressions, which Blender runs with no add-on and no leave to run scripts."""

from collections.abc import Mapping
from typing import Any

from bpy.types import ID

SECONDS = "max(frame-s,0)*b/f"  # since the scene's first frame
_OF_SCENE = {"s": "frame_start", "b": "render.fps_base", "f": "render.fps"}  # a driver has 255 characters


def drive(
    owner: Any, path: str, index: int, expression: str, sources: Mapping[str, tuple[ID, str]] | None = None
) -> None:
    """`index` is -1 for a single value. `sources` has further variables, each an object and its property."""
    owner.driver_remove(path, index)
    curve = owner.driver_add(path, index)
    curve.keyframe_points.clear()
    for modifier in curve.modifiers[:]:
        curve.modifiers.remove(modifier)
    for name, data_path in _OF_SCENE.items() if SECONDS in expression else ():
        target = _variable(curve.driver, name, "CONTEXT_PROP")
        target.context_property, target.data_path = "ACTIVE_SCENE", data_path
    for name, (block, data_path) in (sources or {}).items():
        target = _variable(curve.driver, name, "SINGLE_PROP")
        target.id, target.data_path = block, data_path
    curve.driver.expression = expression


def timed_drivers(block: Any) -> list[Any]:
    """The F-curves that `drive` made on this data-block from expressions in SECONDS."""
    drivers = block.animation_data.drivers if block.animation_data else ()
    return [curve for curve in drivers if SECONDS in curve.driver.expression]


def _variable(driver: Any, name: str, kind: str) -> Any:
    variable = driver.variables.new()
    variable.name, variable.type = name, kind
    return variable.targets[0]
