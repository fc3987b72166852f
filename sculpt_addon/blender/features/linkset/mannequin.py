"""The mannequin, drawn over the 3D view. It is no object, so no exporter or render can pick it up."""

from functools import cache
from typing import Any, cast

import blf
from mathutils import Matrix, Vector

from ....geometry.avatar.points import POINTS
from ...core.overlays import Overlay
from ...core.scene import metres_per_unit
from ...model.kinds import has
from ...model.linkset.selection import head_of

_SKIN = (0.6, 0.58, 0.56)  # as displayed
_LIGHTS = ((0.4, 0.2, 0.35), (-0.3, -0.25, 0.12), (0.05, -0.2, -0.05))  # so that it has a shape from any side
_MARK, _CHOSEN = (0.55, 0.85, 1.0), (1.0, 0.65, 0.15)
_LEAST_NAMED_HEIGHT = 250  # pixels. A body that is drawn smaller would be lost among its names


def _is_shown(context: Any) -> bool:
    return has(context.scene, "prim_mannequin", "is_shown")


def _matrix(context: Any) -> Matrix:
    return Matrix.Translation(context.scene.prim_mannequin.place) @ Matrix.Scale(1 / metres_per_unit(), 4)


@cache
def _batch() -> tuple[Any, Any]:
    import gpu
    import numpy as np
    from gpu_extras.batch import batch_for_shader

    from ....geometry.avatar.body import body

    positions, normals, triangles = body()
    light = 0.55 + np.maximum(normals @ np.transpose(_LIGHTS), 0).sum(axis=1, keepdims=True)
    colors = np.hstack([light * _SKIN, np.ones_like(light)])
    shader: Any = gpu.shader.from_builtin("SMOOTH_COLOR")
    content: Any = {"pos": positions.astype("f"), "color": colors.astype("f")}
    return shader, batch_for_shader(shader, "TRIS", content, indices=triangles.tolist())


def _draw_body(context: Any) -> None:
    import gpu

    shader, batch = _batch()
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.depth_mask_set(True)
    with cast(Any, gpu.matrix.push_pop()):
        gpu.matrix.multiply_matrix(_matrix(context))
        batch.draw(shader)
    gpu.state.depth_mask_set(False)
    gpu.state.depth_test_set("NONE")


def _draw_points(context: Any) -> None:
    from bpy_extras.view3d_utils import location_3d_to_region_2d

    def pixel_of(position: Any) -> Any:
        return location_3d_to_region_2d(context.region, context.region_data, matrix @ Vector(position))

    matrix, scale = _matrix(context), context.preferences.system.ui_scale
    chosen = context.object and has(head_of(context.object), "prim_attachment", "number")
    shows_all = context.scene.prim_mannequin.points == "ALL"
    points = [each for each in POINTS.values() if each.position and (shows_all or each.number == chosen)]
    marks = [(each, pixel) for each in points if (pixel := pixel_of(each.position)) is not None]
    spread = max(((pixel - marks[0][1]).length for _, pixel in marks), default=0)
    blf.size(0, 11 * scale)
    taken: list[tuple[float, float, float]] = []  # each name's left, right and height
    for point, (x, y) in sorted(marks, key=lambda mark: mark[0].number != chosen):
        color = _CHOSEN if point.number == chosen else _MARK
        width = cast(tuple[float, float], blf.dimensions(0, point.name))[0] + 14 * scale
        is_clear = all(x > right or x + width < left or abs(y - at) > 12 * scale for left, right, at in taken)
        is_named = point.number == chosen or (is_clear and spread > _LEAST_NAMED_HEIGHT * scale)
        taken += [(x, x + width, y)] * is_named
        _draw_text(f"\N{BULLET} {point.name * is_named}", x - 3 * scale, y - 4 * scale, color)


def _draw_text(text: str, x: float, y: float, color: tuple[float, float, float]) -> None:
    for shade, shift in ((0.0, 0.0, 0.0), 1), (color, 0):
        blf.color(0, *shade, 1)
        blf.position(0, x + shift, y - shift, 0)
        blf.draw(0, text)


OVERLAYS = Overlay(_is_shown, "POST_VIEW", _draw_body), Overlay(_is_shown, "POST_PIXEL", _draw_points)
