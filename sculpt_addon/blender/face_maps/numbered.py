"""Maps that are made of whole numbered faces, which can follow a prim to a new shape."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np

from ...geometry.surface import Surface
from .. import meshes
from . import members
from .names import PREFIX, map_names


def portable_attributes(mesh: bpy.types.Mesh, surface: Surface | None) -> set[str]:
    """The attributes of the mesh's maps if `following` can move them to `surface`, else none."""
    return set() if _map_of_number(mesh, surface) is None else {PREFIX + name for name in map_names(mesh)}


@contextmanager
def following(mesh: bpy.types.Mesh, surface: Surface) -> Iterator[None]:
    """Keep each face number in its map while the block writes `surface` over the mesh."""
    names, table = map_names(mesh), _map_of_number(mesh, surface)
    yield
    if table is not None:
        members.assign_all(mesh, names, table[surface.face_numbers])


def _map_of_number(mesh: bpy.types.Mesh, surface: Surface | None) -> np.ndarray | None:
    """Each face number's map index. None if a numbered face is split between maps, or the numbers change."""
    if surface is None or surface.face_numbers is None or not map_names(mesh):
        return None
    numbers = meshes.read_array(mesh.polygons, "material_index", dtype=np.int32)
    if not np.array_equal(np.unique(numbers), np.unique(surface.face_numbers)):
        return None
    indices = members.map_indices(mesh)
    table = np.full(numbers.max(initial=0) + 1, members.NO_MAP)
    table[numbers] = indices
    return table if np.array_equal(table[numbers], indices) else None
