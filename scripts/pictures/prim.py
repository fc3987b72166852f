"""Each shape's numbered faces, and the Prim and Faces panels."""

import argparse
import math
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..benchmarks.harness import in_blender
from . import IMAGES
from .window import Window, in_window

TILE = 280
_STRAIGHT = {"path_cut": (0.14, 0.86), "hollow": 0.5}
_FLAT = {"rotation": (0, math.pi / 2, 0), "size": (0.25, 0.5, 0.5)}
_ROUND = _FLAT | {"path_cut": (0.15, 0.85), "hollow": 0.45, "hole_size": (1, 0.32), "profile_cut": (0.1, 0.9)}
# A shape -> its settings when plain, its settings when cut and hollow, and the bearing of the cut in degrees.
EXAMPLES: dict[str, tuple[dict[str, Any], dict[str, Any], int]] = {
    "BOX": ({}, _STRAIGHT, -135),
    "CYLINDER": ({}, _STRAIGHT, 0),
    "PRISM": ({}, {"path_cut": (0.22, 0.78), "hollow": 0.8}, 0),
    "SPHERE": (
        {},
        {"path_cut": (0.2, 0.8), "hollow": 0.5, "dimple": (0.2, 0.8), "rotation": _FLAT["rotation"]},
        90,
    ),
    "TORUS": (_FLAT, _ROUND, 90),
    "TUBE": (_FLAT, _ROUND, 90),
    "RING": (
        _FLAT,
        _ROUND | {"profile_cut": (0.15, 0.85), "hollow": 0.7, "hole_size": (1, 0.4), "size": (0.4, 0.5, 0.5)},
        90,
    ),
}


def _direction(bearing: float, height: float) -> tuple[float, float, float]:
    return math.cos(math.radians(bearing)), math.sin(math.radians(bearing)), height


def shape_picture(shape: str, folder: str) -> None:
    """Four tiles: plain, then cut and hollow, each from above and from below."""
    import bpy
    from PIL import Image

    sheet = Image.new("RGB", (4 * TILE, TILE))
    plain, opened, cut = EXAMPLES[shape]
    views = (
        (_direction(-50, 0.6), _direction(130, -0.6)),
        (_direction(cut + 55, 0.6), _direction(cut - 55, -0.6)),
    )
    for example, settings in enumerate((plain, opened)):
        bpy.ops.mesh.prim_add(shape=shape, **settings)
        bpy.ops.object.prim_faces_color()
        for view, direction in enumerate(views[example]):
            sheet.paste(_tile(bpy.context.object, direction, Path(folder)), ((2 * example + view) * TILE, 0))
        bpy.data.objects.remove(bpy.context.object)
    sheet.save(IMAGES / f"prim-{shape.lower()}.jpg", quality=88)


def _tile(obj: Any, direction: tuple[float, float, float], folder: Path) -> Any:
    import bpy
    from bpy_extras.object_utils import world_to_camera_view
    from PIL import Image, ImageDraw, ImageFont

    from sculpt_addon.blender.features.faces.anchors import visible_anchors

    from . import studio

    places = {}

    def find_places(scene: Any, _: Any) -> None:
        """While the studio's camera exists."""
        evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        for number, point in visible_anchors(evaluated, scene.camera.matrix_world, False, 120).items():
            places[number] = world_to_camera_view(scene, scene.camera, point)

    bpy.app.handlers.render_complete.append(find_places)
    studio.render(folder / "tile.png", (TILE, TILE), direction, samples=32)
    bpy.app.handlers.render_complete.remove(find_places)
    tile = Image.open(folder / "tile.png").convert("RGB")
    style = {"font": ImageFont.load_default(20), "anchor": "mm", "stroke_width": 2, "stroke_fill": "black"}
    for number, place in places.items():
        ImageDraw.Draw(tile).text((place.x * TILE, (1 - place.y) * TILE), str(number), "white", **style)
    return tile


def panel_picture(window: Window) -> Iterator[None]:
    import bpy
    from mathutils import Vector

    with window.in_view():
        bpy.ops.mesh.prim_add(size=(1, 1, 1), hollow=0.5, path_cut=(0.1, 0.85), twist=(0, math.pi / 5))
        bpy.ops.object.prim_faces_color()
    view = window.area().spaces.active.region_3d
    view.view_rotation = Vector(_direction(-100, 0.55)).to_track_quat("Z", "Y")
    view.view_location, view.view_distance = (0.35, -0.06, 0), 3.3
    bpy.context.window_manager.prim_face_numbers = True
    with window.in_view():
        bpy.context.scene.selected_faces.face = "1"
    yield from window.open_sidebar()
    yield
    yield
    window.photograph(IMAGES / "prim-panel.png", window.area())


def main(options: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for shape in EXAMPLES:
            in_blender(shape_picture, shape, folder)
    in_window(panel_picture, size=(1250, 1080))
