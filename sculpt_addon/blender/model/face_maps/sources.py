"""Making face maps from what a mesh already has."""

from typing import NamedTuple

import bpy
import numpy as np

from ....formats.web.names import without_asset_ids
from ...core import meshes, vertex_groups
from ..kinds import has_faces, is_live, is_water
from ..types import Object
from . import members
from .members import NO_MAP


class Division(NamedTuple):
    names: list[str]
    indices: np.ndarray  # (F,) into `names`, or NO_MAP


def by_material(obj: Object, naming: str = "AUTO") -> Division:
    """`naming` is MATERIAL, NUMBER, or AUTO: numbers where the slots are a prim's faces."""
    numbered = naming == "NUMBER" or (naming == "AUTO" and (is_live(obj.data) or has_faces(obj.data)))
    materials = [slot.material for slot in obj.material_slots] or [None]
    names = [
        f"Face {slot}" if numbered or material is None else without_asset_ids(material.name)
        for slot, material in enumerate(materials)
    ]
    if naming == "AUTO" and is_water(obj):  # whose material is named after its colour
        names = ["Water"]
    slots = meshes.read_array(obj.data.polygons, "material_index", dtype=np.int32)
    return Division(names, slots.clip(0, len(names) - 1))


def by_vertex_group(obj: Object, threshold: float = 0.5, use_bones: bool = False) -> Division:
    """A face goes to the strongest of the groups in which all its vertices weigh at least `threshold`."""
    mesh = obj.data
    names = obj.vertex_groups.keys() if use_bones else vertex_groups.part_groups(obj)
    corners, starts = meshes.read_faces(mesh)
    indices = np.full(len(starts), NO_MAP)
    best = np.zeros(len(starts), np.float32)
    for index, weights in enumerate(vertex_groups.read_weights(obj, mesh, names)):
        at_corners = weights[corners]
        weakest, total = np.minimum.reduceat(at_corners, starts), np.add.reduceat(at_corners, starts)
        wins = (weakest > 0) & (weakest >= threshold) & (total > best)
        indices[wins], best[wins] = index, total[wins]
    return Division(names, indices)


def make_maps(mesh: bpy.types.Mesh, division: Division, replace: bool = False) -> tuple[set[str], int]:
    """Make a map of each name that gets a face. Unless `replace`, faces that have a map stay in it.

    Returns the names, and the number of faces that stayed.
    """
    staying = (division.indices != NO_MAP) & (members.map_indices(mesh) != NO_MAP) & (not replace)
    indices = np.where(staying, NO_MAP, division.indices)
    used = np.unique(indices[indices != NO_MAP])
    names = [division.names[index] for index in used]
    members.assign_all(mesh, names, np.where(indices == NO_MAP, NO_MAP, np.searchsorted(used, indices)))
    return set(names), int(staying.sum())
