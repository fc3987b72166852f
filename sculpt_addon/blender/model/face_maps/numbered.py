"""Maps that are made of whole numbered faces, which can follow a prim to a new shape."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np

from ....geometry.surface import Surface
from ...core import meshes
from . import members
from .names import PREFIX, map_names


def portable_attributes(mesh: bpy.types.Mesh) -> dict[str, list[int]]:
    """The face numbers in each map's attribute. Nothing, if any numbered face is split between maps."""
    table = _map_of_number(mesh)
    names = [] if table is None else map_names(mesh)
    return {PREFIX + name: np.flatnonzero(table == index).tolist() for index, name in enumerate(names)}


def keeps_numbers(mesh: bpy.types.Mesh, surface: Surface | None) -> bool:
    if surface is None or surface.face_numbers is None:
        return False
    return np.array_equal(np.unique(_numbers(mesh)), np.unique(surface.face_numbers))


@contextmanager
def following(mesh: bpy.types.Mesh, surface: Surface) -> Iterator[None]:
    """Keep each face number in its map while the block writes `surface` over the mesh."""
    names = map_names(mesh)
    table = _map_of_number(mesh) if names and keeps_numbers(mesh, surface) else None
    yield
    if table is not None:
        members.assign_all(mesh, names, table[surface.face_numbers])


def _numbers(mesh: bpy.types.Mesh) -> np.ndarray:
    return meshes.read_array(mesh.polygons, "material_index", dtype=np.int32)


def _map_of_number(mesh: bpy.types.Mesh) -> np.ndarray | None:
    """Each face number's map index. None if there are no maps, or a numbered face is split between them."""
    if not map_names(mesh):
        return None
    numbers, indices = _numbers(mesh), members.map_indices(mesh)
    table = np.full(numbers.max(initial=0) + 1, members.NO_MAP)
    table[numbers] = indices
    return table if np.array_equal(table[numbers], indices) else None
