"""Keeping poses while Blender's glTF exporter plays every action, which resets what has no keys."""

from collections.abc import Iterator
from typing import Any

import bpy

TRANSFORM = ("location", "rotation_quaternion", "rotation_euler", "rotation_axis_angle", "scale")


class Poses:
    """Of all that is animated, as it stands now."""

    def __init__(self) -> None:
        self._values = {
            obj: [(holder, name, _value(holder, name)) for holder, name in fields]
            for obj in bpy.data.objects
            if (fields := [*_animated_fields(obj)])
        }

    def put_back(self, obj: Any) -> None:
        for holder, name, value in self._values.get(obj, ()):
            if _value(holder, name) != value:
                setattr(holder, name, value)

    def put_all_back(self) -> None:
        for obj in self._values:
            self.put_back(obj)


def _animated_fields(obj: Any) -> Iterator[tuple[Any, str]]:
    if obj.animation_data:
        holders = [obj, *(obj.pose.bones if obj.pose else ())]
        yield from ((holder, name) for holder in holders for name in TRANSFORM)
    if (keys := getattr(obj.data, "shape_keys", None)) and keys.animation_data:
        yield from ((block, "value") for block in keys.key_blocks)


def _value(holder: Any, name: str) -> object:
    value = getattr(holder, name)
    return value if isinstance(value, float) else value[:]
