"""From an object, as it is shown, to a sculpt map."""

from collections.abc import Sequence
from dataclasses import replace

import bpy
import numpy as np
from bpy.types import Context

from ....errors import NotAGridError, ShapeError
from ....geometry.prim.face_settings import FaceSettings
from ....geometry.prim.refit import flipped_across
from ....geometry.sculpt.bake import resized
from ....geometry.sculpt.grid import Grid, layout
from ....geometry.sculpt.rounding import Baked, Reading, read_edited, rounded, sign_of_volume
from ....geometry.sculpt.sampling import Sheet, read_unwrapped
from ....geometry.sculpt.sculpt_map import SculptMap, lossless_size
from ....geometry.surface import Surface
from ...core import meshes
from ...core.frames import evaluated, own_axes, world_matrix
from ...core.scene import metres_per_unit
from ..kinds import is_sculpt
from ..types import Object, SculptSettings
from .objects import GRID_ATTRIBUTE, stored_map

_NOWHERE = np.zeros((3, 3))


def bake_object(
    context: Context,
    obj: Object,
    map_size: tuple[int, int] | None = None,
    box: str = "GROW",
    stitching: str = "AUTO",
    stretch: np.ndarray | None = None,
) -> Baked:
    """Bake a sculpt, a NURBS surface or a mesh whose UVs fill a rectangle. `box` is as for `choose_box`.

    `stretch` (3, 3) takes the mesh to metres, in place of the object's own scale in the world.
    """
    stored = stored_map(obj.data) if is_sculpt(obj.data) else None
    with evaluated(context, [obj]), meshes.evaluated_mesh(context, obj) as mesh:
        if stretch is None:
            stretch = (
                own_axes(obj)[1] * metres_per_unit() if np.isfinite(world_matrix(obj)).all() else _NOWHERE
            )
        scale = stretch.diagonal()
        if not (np.abs(scale) > 0).all() or not np.isfinite(meshes.read_positions(mesh)).all():
            raise ShapeError("its scale is zero, or a vertex is at no real place. Correct that first")
        if stored is None or obj.type != "MESH":
            reading = _read_unwrapped(obj, mesh, map_size)
        else:
            width, height = map_size or lossless_size(stored.grid().width, stored.grid().height)
            grid = replace(stored.grid(), width=width, height=height)
            is_plain = np.array_equal(stretch, np.diag(np.abs(scale)))
            keeps_bytes = box == "GROW" and is_plain and grid.shape == stored.grid().shape
            if (
                keeps_bytes
                and stitching in ("AUTO", grid.stitching)
                and _is_unedited(mesh, stored, obj.data.sculpt)
            ):
                same = replace(resized(stored, width, height), size=tuple(scale.tolist()))
                return Baked(same, 0.0, [], is_unedited=True)
            reading = _read_sculpt(mesh, grid, stored, obj.data.sculpt)
    if stitching != "AUTO":
        reading = reading._replace(grid=replace(reading.grid, stitching=stitching))
    return rounded(reading, stretch, box, stored)


def faces_on_map(baked: Baked, faces: Sequence[FaceSettings]) -> tuple[FaceSettings, ...]:
    """The settings that lay the textures on the baked map as `faces` lay them on its object."""
    return tuple(
        flipped_across(face) if baked.is_flipped and face.mapping != "PLANAR" else face for face in faces
    )


def _is_unedited(mesh: bpy.types.Mesh, stored: SculptMap, settings: SculptSettings) -> bool:
    surface = stored.drawn(settings.lod)[1]
    if settings.build == "POINTS":
        positions = _loose_positions(mesh)
    elif meshes.has_topology(mesh, surface) or _is_split(mesh, surface):
        positions = meshes.read_positions(mesh)
    else:
        return False
    return positions.shape == surface.positions.shape and np.allclose(positions, surface.positions, 0, 1e-6)


def _is_split(mesh: bpy.types.Mesh, surface: Surface) -> bool:
    """Whether the mesh has the triangles that the viewer makes of `surface`, in any order."""
    wanted, corners = surface.corners[surface.triangle_corners()], meshes.read_faces(mesh)[0]
    if (len(mesh.polygons), len(corners)) != (len(wanted), wanted.size):
        return False
    own, viewers = (
        np.sort(np.left_shift(each, 32, dtype=np.int64) | np.roll(each, 1, axis=1), axis=None)
        for each in (corners.reshape(-1, 3), wanted)
    )
    return np.array_equal(own, viewers)


def _loose_positions(mesh: bpy.types.Mesh) -> np.ndarray:
    return np.delete(meshes.read_positions(mesh), meshes.read_faces(mesh)[0], axis=0)


def _read_sculpt(mesh: bpy.types.Mesh, grid: Grid, stored: SculptMap, settings: SculptSettings) -> Reading:
    sheet = (
        _sheet_of_points(mesh, stored.grid(settings.lod))
        if settings.build == "POINTS"
        else _sheet(mesh, GRID_ATTRIBUTE)
    )
    return read_edited(sheet, grid, stored, settings.lod)


def _read_unwrapped(obj: Object, mesh: bpy.types.Mesh, map_size: tuple[int, int] | None) -> Reading:
    if not mesh.polygons:
        raise ShapeError("it has no faces. To turn a line into a shape, use Lathe or Extrude")
    if not mesh.uv_layers:
        raise NotAGridError("it has no UVs")
    if obj.type == "SURFACE" and len(obj.data.splines) > 1:
        raise NotAGridError(f"it has {len(obj.data.splines)} NURBS patches, and a map holds one")
    # Primstar kept the grid in a layer of this name, beside any for texturing.
    layer = mesh.uv_layers.get("sculptie") or mesh.uv_layers.active
    spline = obj.data.splines[0] if obj.type == "SURFACE" else None
    may_close = spline is None or spline.use_cyclic_u or spline.use_cyclic_v
    sheet, grid, points = read_unwrapped(_sheet(mesh, layer.name).stretched(), map_size, may_close)
    is_flipped = bool(sheet.uv_areas().sum() < 0)
    notes = []
    # Nobody sees which way a NURBS surface faces, and an imported one keeps the way it had.
    has_inside = grid.stitching in ("SPHERE", "TORUS") or (spline is not None and grid.wraps_across)
    if has_inside and not is_sculpt(obj.data) and sign_of_volume(points) == (1 if is_flipped else -1):
        is_flipped = not is_flipped
        if spline is None:
            notes.append("it was inside out, and was turned. Tick Inside-out in-world if that was meant")
    return Reading(grid, points, is_flipped, notes)


def _sheet(mesh: bpy.types.Mesh, attribute: str) -> Sheet:
    if attribute not in mesh.attributes or not mesh.polygons:
        raise NotAGridError("its faces have been deleted or replaced, as by remeshing")
    triangles = meshes.read_triangles(mesh)
    positions = meshes.read_positions(mesh)[meshes.read_faces(mesh)[0][triangles]]
    return Sheet(positions, meshes.read_attribute(mesh, attribute)[triangles, :2])


def _sheet_of_points(mesh: bpy.types.Mesh, grid: Grid) -> Sheet:
    positions, welded = _loose_positions(mesh), layout(grid)
    if len(positions) != len(welded.point_of):
        raise NotAGridError(f"it has {len(positions):,} points, and its grid needs {len(welded.point_of):,}")
    triangles = welded.surface.triangle_corners()
    return Sheet(positions[welded.surface.corners[triangles]], welded.coordinates[triangles, :2])
