"""The gallery of base shapes, lathes, extrusions and inflated paintings, and the panel that makes them."""

import math
import tempfile
from argparse import Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from scripts.benchmarks.harness import in_blender
from scripts.pictures import IMAGES
from scripts.pictures.window import Window, in_window

_CLAYS = ((0.88, 0.62, 0.45), (0.5, 0.68, 0.85), (0.62, 0.78, 0.55), (0.9, 0.8, 0.5))
_GOBLET = [(0, 0), (0.3, 0), (0.3, 0.04), (0.06, 0.1), (0.05, 0.42), (0.3, 0.62), (0.34, 1.1), (0.3, 1.1)]
_GOBLET += [(0.26, 0.66), (0, 0.52)]
_VASE = [(0, 0), (0.2, 0), (0.2, 0), (0.2, 0), (0.55, 0.45), (0.2, 0.8), (0.06, 0.95), (0.25, 1.15)]
_TOWER = [(0, 0), (0.38, 0), (0.38, 0.12), (0.27, 0.12), (0.27, 0.7), (0.4, 0.7), (0.1, 0.92), (0, 1.2)]
_STAR = [
    (r * math.sin(i * math.pi / 5), r * math.cos(i * math.pi / 5)) for i, r in enumerate([0.5, 0.24] * 5)
]
_SQUARE = [(-0.25, -0.25), (0.25, -0.25), (0.25, 0.25), (-0.25, 0.25)]
_CRESCENT = [(0.5, 0.3), (-0.1, 0.75), (-0.75, 0), (-0.1, -0.75), (0.5, -0.3), (0.4, -0.1), (0, -0.35)]
_CRESCENT += [(-0.3, 0), (0, 0.35), (0.4, 0.1)]


def _curve(points: Sequence[Sequence[float]], kind: str = "POLY", closed: bool = False) -> Any:
    import bpy

    curve = bpy.data.curves.new("Curve", "CURVE")
    spline = curve.splines.new(kind)
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", [value for point in points for value in (*point, 0, 1)])
    spline.use_cyclic_u, spline.use_endpoint_u, spline.order_u = closed, True, 4
    obj = bpy.data.objects.new("Curve", curve)
    bpy.context.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    return obj


def _from_curve(curve: Any, **options: Any) -> Any:
    import bpy

    bpy.ops.object.sculpt_from_curve(**options)
    bpy.data.objects.remove(curve)
    return bpy.context.active_object


def _lathe(points: Sequence[Sequence[float]], kind: str = "POLY", **options: Any) -> Any:
    curve = _curve(points, kind)
    curve.rotation_euler.x = math.pi / 2
    return _from_curve(curve, method="LATHE", **options)


def _letter(letter: str) -> Any:
    import bpy

    bpy.ops.object.text_add(radius=1.5)
    bpy.context.active_object.data.body = letter
    return _from_curve(bpy.context.active_object, method="EXTRUDE", depth=0.2)


def _colour(objects: Sequence[Any]) -> None:
    import bpy

    for index, obj in enumerate(objects):
        bpy.ops.object.select_all(action="DESELECT")
        obj.select_set(True)
        bpy.context.view_layer.objects.active = obj
        bpy.ops.object.prim_face_set(face=-1, color=_CLAYS[index % len(_CLAYS)])


def _line_up(objects: Sequence[Any], turn: float = 0.0, step: float = 1.25) -> None:
    for index, obj in enumerate(objects):
        obj.location.xy = index * step, 0
        obj.rotation_euler.z += turn


def _render(name: str, height: int, view_from: Sequence[float]) -> None:
    from scripts.pictures import studio

    studio.render(IMAGES / f"{name}.jpg", (1400, height), view_from, samples=12)


def base_shapes() -> None:
    import bpy

    for shape in ("SPHERE", "HEMISPHERE", "CYLINDER", "PLANE", "TORUS", "CUBE"):
        bpy.ops.mesh.sculpt_add(shape=shape, caps=True)
    objects = list(bpy.context.scene.objects)
    _colour(objects)
    _line_up(objects, turn=0.5, step=1.4)
    _render("makers-shapes", 280, (0, -1, 0.55))


def lathes() -> None:
    objects = [
        _lathe(_GOBLET),
        _lathe(_VASE, "NURBS"),
        _lathe(_TOWER, sides=6),
        _lathe(_VASE, "NURBS", sides=5),
    ]
    objects.append(_lathe(_TOWER))
    _colour(objects)
    _line_up(objects, turn=0.2, step=1.0)
    _render("makers-lathe", 430, (0, -1, 0.35))


def extrusions() -> None:
    objects = [
        _from_curve(_curve(_STAR, closed=True), method="EXTRUDE", depth=0.3),
        _from_curve(_curve(_CRESCENT, "NURBS", closed=True), method="EXTRUDE", depth=0.3),
        _letter("B"),
        _from_curve(_curve(_SQUARE, closed=True), method="EXTRUDE", depth=1.4, twist=math.pi),
        _from_curve(_curve(_STAR, closed=True), method="EXTRUDE", depth=1.3, taper=0.8, twist=1.6),
    ]
    _colour(objects)
    _line_up(objects, step=1.15)
    _render("makers-extrude", 400, (0, -1, 1))


def inflations() -> None:
    """Each painting, above the body made from it."""
    import bpy
    from PIL import Image

    from scripts.pictures.paintings import PAINTERS, paint

    with tempfile.TemporaryDirectory() as folder:
        for name in PAINTERS:
            paint(name, 600).save(Path(folder) / f"{name}.png")
            bpy.ops.import_mesh.sculpt_painting(filepath=str(Path(folder) / f"{name}.png"))
    _line_up(list(bpy.context.scene.objects), turn=0.5, step=1.1)
    _render("makers-inflate", 400, (0, -1, 0.3))
    bodies = Image.open(IMAGES / "makers-inflate.jpg")
    sheet = Image.new("RGB", (bodies.width, bodies.height + 170), bodies.getpixel((0, 0)))
    sheet.paste(bodies, (0, 170))
    for index, name in enumerate(PAINTERS):
        sheet.paste(paint(name, 150, "white"), (110 + index * 343, 20))
    sheet.save(IMAGES / "makers-inflate.jpg", quality=90)


def levels() -> None:
    import bpy

    obj = _lathe(_GOBLET)
    _colour([obj])
    bpy.ops.object.sculpt_preview()
    obj.hide_render = True
    _render("makers-levels", 560, (0, -1, 0.3))


def panel(window: Window) -> Iterator[None]:
    import bpy

    bpy.utils.unregister_class(bpy.types.VIEW3D_PT_prim_faces)  # which would push the tools down
    yield from window.open_sidebar()
    with window.in_view():
        _lathe(_TOWER, sides=6)
        bpy.ops.object.sculpt_preview()
    view = window.area().spaces.active.region_3d
    view.view_location, view.view_distance = (2.9, 0, 1.2), 5.5
    view.view_rotation, view.view_perspective = (0.79, 0.61, 0, 0), "ORTHO"
    yield
    top = window.region().y + window.region().height - 110
    window.window.event_simulate("MOUSEMOVE", "NOTHING", x=200, y=top)
    yield
    with window.in_view():
        bpy.ops.wm.call_menu(name="VIEW3D_MT_sculpt_add")
    yield
    yield
    window.photograph(IMAGES / "makers-panel.png", window.area())


def main(options: Namespace) -> None:
    for picture in (base_shapes, lathes, extrusions, inflations, levels):
        in_blender(picture)
    in_window(panel, size=(1400, 800))
