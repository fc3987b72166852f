"""From an object to fitted sculpt objects, and what to tell the user about them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from bpy.types import Context
from mathutils import Matrix

from ....errors import ShapeError, naming
from ....geometry.sculpt.bake import paint_map
from ....geometry.sculpt.fit.budget import Outcome, fit_parts
from ....geometry.sculpt.fit.mesh import Mesh
from ....geometry.sculpt.fit.parts import Parts, check_size, find_parts
from ....geometry.sculpt.fit.search import FULL_SIZES, Fit, Size, Wishes
from ....geometry.sculpt.grid import layout
from ....geometry.sculpt.sculpt_map import SculptMap
from ....report import Report, within
from ...core import jobs, meshes, scene
from ...core.frames import evaluated, own_axes, world_matrix
from ...core.properties import Options
from ...model.controls.sculpt import parse_map_size
from ...model.faces.settings import change_face
from ...model.linkset.linking import link
from ...model.properties.fit import ERROR_COLORS, RED_AT
from ...model.sculpt.objects import new_sculpt, texture_image
from ...model.types import Object
from .texture import source_textures
from .tools import TOOLS

_POOR_RMS, _POOR_WORST, _POOR_FOLDS = 0.0025, 0.04, 0.01  # past any of these, the report is a warning
_MUCH_LOST = 0.05  # and so it is if more of the surface than this is dropped
# The error scale in sRGB: blue, green, yellow and red, at these shares of its top.
_STOPS = (0, 0.25, 0.5, 1)
_COLORS = np.array([(0.2, 0.35, 0.85, 1), (0.2, 0.75, 0.5, 1), (0.98, 0.88, 0.2, 1), (0.9, 0.12, 0.1, 1)])


def add_fitted(context: Context, source: Object, options: Options, report: Report) -> list[Object]:
    """`fit_object` with the operator's options. The sculpts are put in the scene, linked and selected."""
    with scene.rollback(), jobs.progress(context, f"Fitting {source.name}") as show, naming(source.name):
        sculpts = fit_object(
            context,
            source,
            report,
            stitching=options.stitching,
            map_size=parse_map_size(options.map_size),
            favor_lods=options.favor_lods,
            texture_size=int(options.texture_size) if options.transfer_colors else None,
            show_error=options.show_error,
            max_sculpts=options.max_sculpts,
            symmetry=options.symmetry,
            show=show,
        )
    scene.add_objects(context, sculpts, at_cursor=False)
    if len(sculpts) > 1:
        _link_in_place(context, sculpts[::-1])
    return sculpts


def _link_in_place(context: Context, sculpts: list[Object]) -> None:
    """As Blender's own parenting does, this leaves each one's location and rotation those in the world."""
    places = [(obj.location.copy(), obj.rotation_euler.copy(), obj.scale.copy()) for obj in sculpts]
    empty = link(context, sculpts[0], sculpts)
    for obj, place in zip(sculpts, places, strict=True):
        obj.location, obj.rotation_euler, obj.scale = place
        obj.matrix_parent_inverse = empty.matrix_basis.inverted()


def fit_object(
    context: Context,
    source: Object,
    report: Report,
    stitching: str = "AUTO",
    map_size: Size | None = (64, 64),
    favor_lods: float = 0.0,
    texture_size: int | None = None,
    show_error: bool = False,
    max_sculpts: int = 0,
    symmetry: bool = True,
    show: Callable[[float], None] = lambda share: None,
) -> list[Object]:
    """Sculpts in the place of `source`, not yet in a scene, the largest last.

    With no `map_size` the best is chosen. With a `texture_size` the colours are carried over.
    """
    with evaluated(context, [source]):
        frame, positions, triangles = _read(context, source)
    parts = find_parts(positions, triangles, stitching, may_drop=max_sculpts > 0)
    wishes = Wishes([map_size] if map_size else FULL_SIZES, stitching, favor_lods, symmetry=symmetry)
    fitting = 0.7 if texture_size else 1
    outcome = fit_parts(parts.kept, max_sculpts, wishes, TOOLS, within(show, 0, fitting))
    fits = outcome.fits
    sculpts = [_new_object(f"{source.name} Sculpt", fit, frame) for fit in fits]
    report.info(*_describe_parts(parts))
    if texture_size:
        mesh, painting = Mesh(positions, triangles), within(show, fitting, 1 - fitting)
        textures = source_textures(context, source, mesh, np.array(frame), fits, texture_size, painting)
        for sculpt, pixels in zip(sculpts, textures, strict=True):
            change_face(sculpt.data, 0, texture=texture_image(sculpt.name, pixels).name)
    for sculpt, fit in reversed(list(zip(sculpts, fits, strict=True))):
        _describe_fit(sculpt.name, fit, report)
        if show_error:
            _color_by_error(sculpt.data, fit)
    _describe_whole(parts, outcome, report)
    return sculpts[::-1]


def _read(context: Context, source: Object) -> tuple[Matrix, np.ndarray, np.ndarray]:
    """The source's place and turn, its positions in metres from there, and its triangles.

    A sculpt's own scale is its size, so any scale, mirroring or shear goes into the positions.
    """
    world = world_matrix(source)
    if not np.isfinite(world).all() or np.linalg.matrix_rank(world[:3, :3], tol=0) < 2:
        raise ShapeError("its scale is zero. Give it a size")
    turn, stretch = own_axes(source)
    with meshes.evaluated_mesh(context, source) as mesh:
        check_size(meshes.triangle_count(mesh))
        positions = np.einsum("ij,vj->vi", stretch, meshes.read_positions(mesh))
        triangles = meshes.read_faces(mesh)[0][meshes.read_triangles(mesh)]
    frame = Matrix.Translation(world[:3, 3].tolist()) @ Matrix(turn.tolist()).to_4x4()
    return frame, positions, triangles[:, ::-1] if np.linalg.det(stretch) < 0 else triangles


def _new_object(name: str, fit: Fit, frame: Matrix) -> Object:
    size, center = tuple(fit.box.size.tolist()), tuple(fit.box.center.tolist())
    sculpt = SculptMap(paint_map(fit.values, fit.grid), fit.grid.stitching, size=size, center=center)
    if reason := sculpt.refusal():
        raise ShapeError(
            f"the viewer would refuse the sculpt, because {reason}. Lay the mesh along one of its own axes"
        )
    obj: Any = new_sculpt(name, sculpt)
    obj.rotation_euler = frame.to_euler()
    obj.location = frame @ obj.location
    for field in ("rms", "worst", "folded"):
        setattr(obj.data.sculpt_fit, field, 100 * getattr(fit.error, field))
    return obj


def _color_by_error(mesh: Any, fit: Fit) -> None:
    shares = fit.error.at_points.ravel()[layout(fit.grid).point_of] * 100 / RED_AT
    colors = np.stack([np.interp(shares, _STOPS, channel) for channel in _COLORS.T], axis=1)
    meshes.write_attribute(mesh, ERROR_COLORS, "BYTE_COLOR", "POINT", colors)
    mesh.color_attributes.active_color_name = ERROR_COLORS


def _describe_parts(parts: Parts) -> list[str]:
    counts = (
        (parts.holes_closed, "Closed {} hole{}"),
        (sum(part.openings for part in parts.kept), "Kept {} large opening{}; Sphere stitching closes them"),
        (parts.cavities, "Left out {} sealed hollow{}, which cannot be seen"),
        (parts.scraps, "Left out {} stray scrap{}"),
    )
    return [text.format(count, "s" * (count > 1)) for count, text in counts if count]


def _describe_whole(parts: Parts, outcome: Outcome, report: Report) -> None:
    """Last, because the status bar shows only that line."""
    count, dropped = len(outcome.fits), len(outcome.dropped) + parts.surplus
    report.figures |= {"sculpts": count, "merged": outcome.merged, "dropped": dropped}
    lost = sum(part.mesh.areas.sum() for part in outcome.dropped) / sum(
        part.mesh.areas.sum() for part in parts.kept
    )
    poor = sum(map(_is_poor, outcome.fits))
    notes = [
        f"Made a linkset of {count} sculpts" * (count > 1),
        f"Merged {outcome.merged} of the parts into larger ones" * bool(outcome.merged),
        f"Dropped {dropped} of the parts, with {lost:.1%} of the surface. To keep them, raise Max Sculpts"
        * bool(dropped),
        f"{poor} of the sculpts fit poorly" * (count > 1 and bool(poor)),
    ]
    if any(notes):
        (report.warn if poor or lost > _MUCH_LOST else report.info)(". ".join(filter(None, notes)))


def _is_poor(fit: Fit) -> bool:
    return fit.error.rms > _POOR_RMS or fit.error.worst > _POOR_WORST or fit.error.folded > _POOR_FOLDS


def _describe_fit(name: str, fit: Fit, report: Report) -> None:
    error, grid = fit.error, fit.grid
    report.add("fits", name=name, rms=error.rms, worst=error.worst, folded=error.folded)
    summary = (
        f"{name}: {grid.stitching.title()} stitching, {grid.width} x {grid.height}"
        f"{', symmetrical' * fit.is_symmetrical}; "
        f"error {error.rms:.3%} RMS, {error.worst:.2%} at worst; {error.folded:.2%} folded"
    )
    if _is_poor(fit):
        report.warn(f"{summary}. For a closer fit, raise Max Sculpts or choose the Best map size")
    else:
        report.info(summary)
