"""Lathe and Extrude: from a curve object to sculpt objects that lie where it does."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np
from bpy.types import Context
from mathutils import Matrix

from ....errors import LimitError, ShapeError
from ....geometry.sculpt.makers import extrude, lathe, spacing, strokes
from ....geometry.sculpt.makers.paths import Path
from ....geometry.sculpt.makers.strokes import Frame, Stroke
from ....geometry.sculpt.sculpt_map import SculptMap
from ....report import Report
from ...core import meshes
from ...core.frames import own_axes
from ...model.sculpt.objects import new_sculpt
from ...model.types import Object

MAX_LINES, MAX_POINTS = 64, 100_000
_RESOLUTION = 48  # points for each segment of a curve: enough to tell a bend from a corner
_PIVOT_NAMES = {"ORIGIN": "its own {} axis", "CURSOR": "the {} axis through the 3D cursor"}


def lathe_object(
    context: Context,
    obj: Object,
    report: Report,
    size: tuple[int, int] | None = None,
    axis: str = "AUTO",
    pivot: str = "AUTO",
    sides: int = 0,
    caps: bool = False,
    crisp: bool = True,
) -> list[Object]:
    """One unlinked sculpt for each line of `obj`."""
    lines = read_strokes(context, obj)
    pivots = {"ORIGIN": _own_frame(obj), "CURSOR": Frame(np.eye(3), np.array(context.scene.cursor.location))}
    pivots = pivots if pivot == "AUTO" else {pivot: pivots[pivot]}
    frame, pivot, axis = strokes.choose_axis(lines, pivots, "ZYX" if axis == "AUTO" else axis)
    report.info(f"turned about {_PIVOT_NAMES[pivot].format(axis)}")
    sculpts = []
    for line in lines:
        profile = lathe.lathe_profile(strokes.radii_and_heights(line, frame), line.closed, caps)
        sculpts.append(lathe.lathe(profile, size or lathe.best_size(profile, sides), sides, crisp))
        _check_corners(profile, sculpts[-1].grid().shape[0] - 1, "taller", report)
    return [_placed(f"{obj.name} Lathe", sculpt, frame) for sculpt in sculpts]


def extrude_object(
    context: Context, obj: Object, report: Report, size: tuple[int, int] | None, how: extrude.Extrusion
) -> list[Object]:
    """One unlinked sculpt for each solid piece of `obj`."""
    lines = read_strokes(context, obj)
    frame, stray = strokes.plane_frame(lines, _own_frame(obj))
    if stray > 0.01:
        report.warn("the outline is not flat, and was flattened")
    sculpts = []
    for points in strokes.solid_outlines(lines, frame):
        outline = extrude.extrude_outline(points)
        sculpts.append(extrude.extrude(outline, size, how))
        _check_corners(outline, sculpts[-1].grid().shape[1] - 1, "wider", report)
    return [_placed(f"{obj.name} Extrusion", sculpt, frame) for sculpt in sculpts]


def _check_corners(path: Path, cells: int, better: str, report: Report) -> None:
    corners = spacing.sharp_corners(path)
    if corners + (not path.closed) > cells:
        report.warn(f"its {corners} corners do not all fit, so some are cut. Choose a {better} map size")


def _placed(name: str, sculpt: SculptMap, frame: Frame) -> Object:
    obj = new_sculpt(name, sculpt)
    obj.rotation_euler = Matrix(frame.rotation.tolist()).to_euler()
    obj.location = frame.origin + frame.rotation @ sculpt.center
    return obj


def _own_frame(obj: Object) -> Frame:
    """The object's place and rotation, whatever its scale or shear."""
    return Frame(own_axes(obj)[0], np.array(obj.matrix_world.translation))


def read_strokes(context: Context, obj: Object) -> list[Stroke]:
    """In world space, the lines of a curve or text, or a mesh's loose edges and the rims of its faces."""
    with _bare(context, obj) as bare, meshes.evaluated_mesh(context, bare) as mesh:
        if len(mesh.vertices) > MAX_POINTS:
            raise LimitError(f"it has more than {MAX_POINTS:,} points along its lines. Simplify it")
        positions = meshes.read_positions(mesh).astype(float)
        edges = meshes.read_array(mesh.edges, "vertices", 2, np.int32)
        faces = np.bincount(meshes.read_array(mesh.loops, "edge_index", dtype=np.int32), minlength=len(edges))
    if not np.isfinite(positions).all():
        raise ShapeError("one of its points is at no real place. Delete that point")
    edges = edges[faces < 2]
    too_many = LimitError(f"it has more than {MAX_LINES} separate lines. Separate it into smaller objects")
    if np.count_nonzero(np.bincount(edges.ravel()) == 1) > 16 * MAX_LINES:
        raise too_many
    matrix = np.array(obj.matrix_world)
    lines = strokes.find_strokes(positions @ matrix[:3, :3].T + matrix[:3, 3], edges)
    if len(lines) > MAX_LINES:
        raise too_many
    return lines


@contextmanager
def _bare(context: Context, obj: Object) -> Iterator[bpy.types.Object]:
    """A passing copy of the object that is only a finely drawn line: no bevel, fill or thickness."""
    bare = obj.copy()
    data = bare.data = obj.data.copy()
    try:
        for modifier in [each for each in bare.modifiers if each.type in {"SCREW", "SOLIDIFY", "SKIN"}]:
            bare.modifiers.remove(modifier)
        if obj.type != "MESH":
            data.bevel_mode, data.bevel_depth, data.extrude, data.taper_object = "ROUND", 0, 0, None
            if data.dimensions == "2D":
                data.fill_mode = "NONE"
            segments = sum(len(spline.points) + len(spline.bezier_points) for spline in data.splines)
            data.resolution_u = _RESOLUTION // 4 if obj.type == "FONT" or segments > 200 else _RESOLUTION
        bare.hide_viewport = False
        context.scene.collection.objects.link(bare)
        yield bare
    finally:
        bpy.data.batch_remove([bare, data])
