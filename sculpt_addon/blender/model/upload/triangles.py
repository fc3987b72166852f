"""An object's triangles as the scene shows them."""

from typing import Any, NamedTuple

import numpy as np
from bpy.types import Context

from ....errors import ShapeError
from ....geometry.lean.triangles import Triangles
from ....geometry.upload.making import check_count
from ...core import meshes
from ..types import Material, Object


class Shown(NamedTuple):
    mesh: Triangles  # in the object's own space; the looks are the material slots
    materials: list[Material | None]
    vertices: np.ndarray  # (T, 3), as Blender numbers them


def read_shown(context: Context, obj: Object) -> Shown:
    """With its modifiers. A hidden object must be `evaluated`."""
    if obj.type == "MESH" and obj.mode == "OBJECT" and not (obj.modifiers or obj.data.shape_keys):
        return read_mesh(obj, obj.data)
    with meshes.evaluated_mesh(context, obj) as mesh:
        return read_mesh(obj.evaluated_get(context.evaluated_depsgraph_get()), mesh)


def read_mesh(obj: Any, mesh: Any) -> Shown:
    """`mesh` is the object's, and both may be evaluated."""
    materials = [slot.material and slot.material.original for slot in obj.material_slots]
    if not mesh.polygons:
        return Shown(Triangles.joined([]), materials, np.zeros((0, 3), np.int32))
    check_count(meshes.triangle_count(mesh))
    points = meshes.read_positions(mesh)
    if not np.isfinite(points).all():
        raise ShapeError("some of its vertices are at no real place. Correct or delete them")
    corners = meshes.read_triangles(mesh)
    slots = meshes.read_array(mesh.loop_triangles, "material_index", dtype=np.int32)
    vertices = meshes.read_faces(mesh)[0][corners]
    triangles = Triangles(
        points[vertices].astype(float),
        meshes.read_array(mesh.corner_normals, "vector", 3)[corners].astype(float),
        meshes.read_shown_uvs(mesh)[corners].astype(float),
        slots.astype(np.int64),
        np.zeros(len(corners), np.int64),
    )
    return Shown(triangles, materials, vertices)


def check_place(matrix: np.ndarray) -> None:
    if not np.isfinite(matrix).all():
        raise ShapeError("it is at no real place. Correct its transform")


def is_rigged(obj: Any) -> bool:
    bends = any(each.type == "ARMATURE" and each.object and each.show_viewport for each in obj.modifiers)
    return bends or (obj.parent is not None and obj.parent_type == "ARMATURE")
