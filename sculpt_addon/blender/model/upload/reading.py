"""The objects of an upload, as the user has left them."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np
from bpy.types import Context

from ....errors import LimitError, ShapeError, naming
from ....formats.upload.prims import MeshPrim
from ....geometry.frames import transform
from ....geometry.lean.triangles import Triangles, loose_parts
from ....geometry.prim.face_settings import FaceSettings
from ....geometry.upload.making import check_mesh, finished
from ....geometry.upload.model import LONGEST_PART, MOST_FACES, MOST_VERTICES
from ....geometry.upload.parts import most_vertices
from ....geometry.vectors import unit
from ...core import meshes
from ...core.checksums import checksum
from ...core.frames import evaluated, in_metres, own_axes, world_matrix
from ...core.nearest import index_triangles
from ...core.scene import metres_per_unit
from ..controls.upload import ALL_LEVELS
from ..kinds import has
from ..types import Object
from .links import is_high, levels_of
from .looks import Looks, for_faces
from .sources import RIGGED
from .triangles import Shown, is_rigged, read_shown

_AGAIN = "Use Make Uploadable on it, which splits it"


def mesh_checksum(obj: Object) -> str:
    surface = meshes.read_surface(obj.data)
    arrays = surface.positions, surface.corners, surface.face_numbers, surface.uvs
    return checksum(*(each for each in arrays if each is not None))


def is_as_made(level: Object) -> bool:
    is_plain = not (level.modifiers or level.data.is_editmode or level.data.shape_keys)
    return is_plain and has(level, "mesh_upload", "checksum") == mesh_checksum(level)


def high_checksum(context: Context, high: Object) -> str:
    """Of the high level as it is shown."""
    if not (high.modifiers or high.data.shape_keys):
        return mesh_checksum(high)
    return checksum(read_shown(context, high).mesh.positions.round(4) + 0.0)


def stale_levels(context: Context, high: Object) -> list[str]:
    """The fields of the levels that were made before the high one changed, and have not been edited."""
    now = "" if high.data.is_editmode else high_checksum(context, high)
    return [
        field
        for field, level in levels_of(high).items()
        if (then := has(level, "mesh_upload", "made_from")) and then != now and is_as_made(level)
    ]


def own_frame(obj: Object) -> tuple[np.ndarray, np.ndarray]:
    """Two (4, 4) in metres: the object's place and turn, and the scale, mirroring and shear before those."""
    if not np.isfinite(matrix := in_metres(world_matrix(obj))).all() or not np.linalg.det(matrix):
        raise ShapeError("its scale is zero, or it is at no real place. Correct that first")
    turn, stretch = own_axes(obj)
    return transform(turn, matrix[:3, 3]), transform(stretch * metres_per_unit())


def read_upload(
    context: Context,
    high: Any,
    show: Callable[[float], None],
    remade: Collection[str] = (),
    matrix: np.ndarray | None = None,
) -> MeshPrim:
    """Its faces are its material slots. Missing and stale levels are made, as are those of `remade`.

    `matrix` (4, 4) takes its mesh to metres; by default it only sizes it.
    """
    levels = {field: None if field in remade else level for field, level in levels_of(high).items()}
    with naming(high.name), evaluated(context, [high, *filter(None, levels.values())]):
        levels |= dict.fromkeys(stale_levels(context, high))
        mesh, faces, given = read_levels(
            context, high, levels, own_frame(high)[1] if matrix is None else matrix
        )
    settings = high.mesh_upload
    with naming(high.name):
        upload = finished(mesh, given, settings.error, settings.physics, index_triangles, show)
    return MeshPrim(high.name, upload, faces)


def read_levels(
    context: Context, high: Object, levels: dict[str, Any], matrix: np.ndarray
) -> tuple[Triangles, tuple[FaceSettings, ...], list[Triangles | None]]:
    """The high level, its faces, and the other four meshes where `levels` has an object."""
    if is_rigged(high):
        raise ShapeError(RIGGED)
    shown, looks = _read_clean(context, high), Looks()
    slots = looks.slots(high, shown.materials)
    mesh = for_faces(shown.mesh, slots).moved(matrix)
    check_mesh(mesh)
    check_mesh(mesh := mesh.drawable())
    if mesh.looks.max() >= MOST_FACES:
        raise LimitError(f"it uses more than the first {MOST_FACES} material slots. {_AGAIN}")
    if mesh.size.max() > LONGEST_PART + 1e-3:
        raise LimitError(f"it is over {LONGEST_PART} m long. {_AGAIN}")
    given: list[Triangles | None] = []
    for field, level in levels.items():
        with naming(level.name if level else ""):
            given.append(
                level
                and _level(level, _read_clean(context, level), high, shown, field == "shape").moved(matrix)
            )
    for name, each in zip(ALL_LEVELS.values(), (mesh, *given[:3]), strict=False):
        if each and 3 * len(each) > MOST_VERTICES and most_vertices(each) > MOST_VERTICES:
            raise LimitError(f"a face of its {name} level has over {MOST_VERTICES:,} vertices. {_AGAIN}")
    return mesh, tuple(slot.face for slot in slots[: mesh.looks.max() + 1]), given


def _read_clean(context: Context, obj: Object) -> Shown:
    """Blender's custom normals come back with a noise that would make equal ones cost more bytes."""
    shown = read_shown(context, obj)
    return shown._replace(mesh=replace(shown.mesh, normals=unit(np.round(shown.mesh.normals * 256))))


def _level(level: Object, shown: Shown, high: Object, shown_high: Shown, is_shape: bool) -> Triangles:
    """In the high level's space. A slot is the face that has its material, or else the one of its number."""
    check_mesh(shown.mesh, np.inf, 0)
    owner = level.parent if is_high(level.parent) else high  # a duplicate shares the levels of its original
    mesh = replace(shown.mesh, pieces=loose_parts(shown.vertices)) if is_shape else shown.mesh
    mesh = mesh.moved(np.linalg.pinv(world_matrix(owner)) @ world_matrix(level))
    check_mesh(mesh := mesh.drawable(), np.inf, 0)
    if is_shape:
        return Triangles.plain(mesh.positions, mesh.pieces)
    known, own = shown_high.materials, shown.materials or [None]
    is_made = bool(has(level, "mesh_upload", "checksum"))
    numbers = [
        n if is_made or each not in known or known[n : n + 1] == [each] else known.index(each)
        for n, each in enumerate(own)
    ]
    slots = Looks().slots(high, known)
    return for_faces(replace(mesh, looks=np.array(numbers).take(mesh.looks, mode="clip")), slots)
