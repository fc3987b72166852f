"""Each face's number, drawn on it in the 3D view."""

from typing import Any, cast

import blf

from ...core.overlays import Overlay
from ...model.kinds import has_faces

_MOST_OBJECTS = 12
_RAYS = 44  # a side, shared out among the objects
_FEWEST_RAYS = 18


def _draw(context: Any) -> None:
    from bpy_extras.view3d_utils import location_3d_to_region_2d

    from .anchors import visible_anchors

    view = context.region_data
    eye = view.view_matrix.inverted()
    chosen = [obj for obj in context.selected_objects if has_faces(obj.data) and not obj.data.is_editmode]
    chosen.sort(key=lambda obj: obj != context.object)
    blf.size(0, 22 * context.preferences.system.ui_scale)
    for obj in chosen[:_MOST_OBJECTS]:
        rays = max(int(_RAYS / len(chosen) ** 0.5), _FEWEST_RAYS)
        evaluated = obj.evaluated_get(context.evaluated_depsgraph_get())
        for number, point in visible_anchors(evaluated, eye, view.is_perspective, rays).items():
            if (pixel := location_3d_to_region_2d(context.region, view, point)) is not None:
                _draw_number(str(number), pixel.x, pixel.y)


def _draw_number(text: str, x: float, y: float) -> None:
    """White in a black rim, to be read on any colour."""
    width, height = cast(tuple[float, float], blf.dimensions(0, text))
    rim = [(right, up) for right in (-2, 0, 2) for up in (-2, 0, 2)]
    for shade, shifts in (0, rim), (1, [(0, 0)]):
        blf.color(0, shade, shade, shade, 1)
        for right, up in shifts:
            blf.position(0, x - width / 2 + right, y - height / 2 + up, 0)
            blf.draw(0, text)


NUMBERS = Overlay("prim_face_numbers", "POST_PIXEL", _draw)
