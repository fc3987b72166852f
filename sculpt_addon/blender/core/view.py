"""Bringing a terrain into sight, though it may be a thousand kilometres wide."""

from collections.abc import Sequence
from typing import Any

import bpy
from mathutils import Vector

_FRAMING = 2.4  # radii from the middle, for the whole to be seen
_REACH = 20  # radii that the view must see, to leave room for zooming out
_DEPTH_RANGE = 1e5  # of the far clipping distance to the near one, beyond which faces flicker


def bring_into_view(objects: Sequence[bpy.types.Object], always: bool = False) -> None:
    """In every workspace's 3D views, reach far enough, and frame the objects unless they are in sight.

    With `always`, they are framed even then.
    """
    corners = [obj.location + Vector(corner) for obj in objects for corner in obj.bound_box]
    low, high = (Vector([end(axis) for axis in zip(*corners, strict=True)]) for end in (min, max))
    middle, radius = (low + high) / 2, (high - low).length / 2
    spaces: list[Any] = [area.spaces.active for screen in bpy.data.screens for area in screen.areas]
    for space in (space for space in spaces if space and space.type == "VIEW_3D"):
        if space.clip_end < _REACH * radius:
            space.clip_end = _REACH * radius
            space.clip_start = max(space.clip_start, space.clip_end / _DEPTH_RANGE)
        view = space.region_3d
        needed = (middle - view.view_location).length + radius
        if view.view_perspective != "CAMERA" and (always or not needed <= view.view_distance <= 50 * radius):
            view.view_location, view.view_distance = middle, _FRAMING * radius
            space.clip_start = min(space.clip_start, radius / 10)
