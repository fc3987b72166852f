"""Which faces are in which map. A mask is (F,) bool. Nothing here works in Edit Mode."""

import bpy
import numpy as np

from ...core import meshes
from ...core.text import shortened
from .names import PREFIX, add_map, map_names

NO_MAP = -1


def faces_in(mesh: bpy.types.Mesh, name: str) -> np.ndarray:
    return meshes.read_attribute(mesh, PREFIX + name)


def map_indices(mesh: bpy.types.Mesh) -> np.ndarray:
    """(F,) each face's index into `map_names`, or NO_MAP. Where a weld left a face in two, the first wins."""
    indices = np.full(len(mesh.polygons), NO_MAP, np.int32)
    for index, name in reversed(list(enumerate(map_names(mesh)))):
        indices[faces_in(mesh, name)] = index
    return indices


def assign(mesh: bpy.types.Mesh, name: str, faces: np.ndarray) -> None:
    """Move the faces into a map, which is made if it is missing, and out of every other."""
    assign_all(mesh, [name], np.where(faces, 0, NO_MAP))


def assign_all(mesh: bpy.types.Mesh, names: list[str], indices: np.ndarray) -> None:
    """Move each face into `names[indices[face]]`, leaving those with NO_MAP where they are."""
    existing = map_names(mesh)
    moving = indices != NO_MAP
    for name in existing:
        remove_from(mesh, name, moving)
    made = {
        name: shortened(name) if shortened(name) in existing else add_map(mesh, name)
        for name in dict.fromkeys(names)
    }
    for index, name in enumerate(names):
        _write(mesh, made[name], faces_in(mesh, made[name]) | (indices == index))


def remove_from(mesh: bpy.types.Mesh, name: str, faces: np.ndarray) -> None:
    _write(mesh, name, faces_in(mesh, name) & ~faces)


def _write(mesh: bpy.types.Mesh, name: str, faces: np.ndarray) -> None:
    meshes.write_attribute(mesh, PREFIX + name, "BOOLEAN", "FACE", faces)
    mesh.update_tag()


def shown_faces(mesh: bpy.types.Mesh) -> np.ndarray:
    return ~meshes.read_array(mesh.polygons, "hide", dtype=np.bool_)


def selected_faces(mesh: bpy.types.Mesh) -> np.ndarray:
    return meshes.read_array(mesh.polygons, "select", dtype=np.bool_) & shown_faces(mesh)


def select_only(mesh: bpy.types.Mesh, faces: np.ndarray) -> None:
    """Select those of the faces that are not hidden, with their edges and vertices."""
    faces = faces & shown_faces(mesh)
    mesh.polygons.foreach_set("select", faces)
    corners = per_corner(mesh, faces)
    for items, field in ((mesh.vertices, "vertex_index"), (mesh.edges, "edge_index")):
        selected = np.zeros(len(items), bool)
        selected[meshes.read_array(mesh.loops, field, dtype=np.int32)[corners]] = True
        items.foreach_set("select", selected)


def per_corner(mesh: bpy.types.Mesh, values: np.ndarray) -> np.ndarray:
    """(L,) each face's value, repeated for its corners."""
    starts = meshes.read_array(mesh.polygons, "loop_start", dtype=np.int32)
    return np.repeat(values, np.diff(starts, append=len(mesh.loops)))
