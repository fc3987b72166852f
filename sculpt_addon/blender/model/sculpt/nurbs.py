"""A Blender NURBS surface on a sculpt's control vertices."""

from typing import Any

import bpy
import numpy as np

from ....geometry.prim.face_settings import FaceSettings
from ....geometry.sculpt.grid import Grid
from ....geometry.sculpt.sculpt_map import SculptMap
from ...core.checksums import checksum
from ...core.meshes import read_array
from ..faces.materials import material_for
from ..types import Curve, Image


def control_net(points: np.ndarray, grid: Grid) -> np.ndarray:
    """(V, U, 3) from `points` (R, C, 3) in the map's order. A cyclic direction does not repeat its seam."""
    points = points if grid.is_reversed else points[:, ::-1]  # a NURBS surface faces the other way
    up, across = int(grid.wraps_up and len(points) > 2), int(grid.wraps_across)
    # A cyclic surface starts by its second control point, and the texture's seam belongs at the map's.
    return np.roll(points[: len(points) - up, : points.shape[1] - across], (up, across), axis=(0, 1))


def _checksum(curve: Curve) -> str:
    """Of every control point and its weight."""
    net = np.concatenate(
        [np.empty((0, 4), np.float32), *(read_array(each.points, "co", 4) for each in curve.splines)]
    )
    return checksum(net)


def obstacle(curve: Curve) -> str:
    """Why a rebuild would lose the user's work, or ""."""
    built = curve.sculpt.nurbs_fingerprint
    if curve.is_editmode:
        return "The surface is in Edit Mode"
    if curve.shape_keys:
        return "The surface has shape keys"
    return "The surface was edited by hand" if built and built != _checksum(curve) else ""


def show(curve: Curve, sculpt: SculptMap, lod: str) -> None:
    """Rebuild the surface, unless there is an obstacle."""
    if not obstacle(curve):
        layout, surface = sculpt.drawn(lod)
        _write_net(curve, surface.positions[layout.vertex_of], sculpt.grid(lod))
        curve.sculpt.nurbs_fingerprint = _checksum(curve)


def show_texture(curve: Curve, image: Image | None) -> None:
    if not curve.materials:
        curve.materials.append(None)
    if image and not (image.packed_file or image.library) and image.size[0]:
        image.pack()
    curve.materials[0] = material_for("Sculpt", FaceSettings(texture=image.name_full if image else ""))


def _write_net(curve: Curve, points: np.ndarray, grid: Grid) -> None:
    net = control_net(points, grid)
    rows, columns = net.shape[:2]
    spline = curve.splines[0] if len(curve.splines) == 1 else None
    if spline is None or (spline.point_count_v, spline.point_count_u) != (rows, columns):
        spline = _new_patch(curve, rows, columns)
    spline.points.foreach_set("co", np.dstack([net, np.ones((rows, columns))]).astype(np.float32).ravel())
    spline.use_cyclic_u, spline.use_cyclic_v = grid.wraps_across, grid.wraps_up
    spline.use_endpoint_u, spline.use_endpoint_v = not grid.wraps_across, not grid.wraps_up
    spline.order_u, spline.order_v = min(4, columns), min(4, rows)
    spline.resolution_u = spline.resolution_v = 4
    spline.use_smooth = True
    curve.update_tag()


def _new_patch(curve: Curve, rows: int, columns: int) -> Any:
    """Only an Edit Mode operator can give a spline a second direction. It turns lines into columns."""
    curve.splines.clear()
    for column in range(columns):
        line = curve.splines.new("NURBS")
        line.points.add(rows - 1)
        line.points.foreach_set("co", [value for row in range(rows) for value in (column, row, 0, 1)])
        line.points.foreach_set("select", [True] * rows)
    # In a scene of its own, so that the user's selection and mode are left alone.
    scene = bpy.data.scenes.new("Sculpt NURBS")
    obj = bpy.data.objects.new("Sculpt NURBS", curve)
    try:
        scene.collection.objects.link(obj)
        layer = scene.view_layers[0]
        layer.update()
        layer.objects.active = obj
        members: Any = {
            "scene": scene,
            "view_layer": layer,
            "active_object": obj,
            "object": obj,
            "edit_object": obj,
        }
        with bpy.context.temp_override(**members):
            bpy.ops.object.mode_set(mode="EDIT")
            bpy.ops.curve.make_segment()
            bpy.ops.object.mode_set(mode="OBJECT")
    finally:
        bpy.data.objects.remove(obj)
        bpy.data.scenes.remove(scene)
    return curve.splines[0]
