"""Rebuilding a generated mesh without losing what the user did to it since.

A feature stores `fingerprint(mesh)` after each build. A mesh that no longer matches was edited by hand.
"""

import bpy
import numpy as np

from ..geometry.surface import Surface
from . import meshes
from .checksums import checksum
from .face_maps import numbered
from .face_maps.names import map_names

IN_EDIT_MODE = "The mesh is in Edit Mode"
EDITED = "The mesh was edited by hand"
_GENERATED_ATTRIBUTES = {"position", "material_index", "sharp_edge", "sharp_face", "custom_normal"}
_SEAMS = ".uv_seam"  # hidden before Blender 4.5


def fingerprint(mesh: bpy.types.Mesh) -> str:
    """A checksum of everything that a rebuild overwrites."""
    names = mesh.attributes.keys()
    watched = ("position", ".corner_vert", *mesh.uv_layers.keys()[:1], "material_index", "sharp_edge")
    arrays = [meshes.read_attribute(mesh, name) for name in watched if name in names]
    # Edit Mode drops an attribute that is all zeros.
    return checksum(b"%d" % len(mesh.edges), *(values for values in arrays if values.any()))


def obstacle(
    mesh: bpy.types.Mesh, built: str, surface: Surface | None = None, same_numbers: bool = False
) -> str:
    """Why writing `surface` over `mesh` would lose the user's work, or "" if it would not.

    `built` is the stored fingerprint, "" before the first build. With no `surface`, assume new topology,
    and new face numbers unless `same_numbers`.
    """
    if mesh.is_editmode:
        return IN_EDIT_MODE
    if mesh.shape_keys:
        return "The mesh has shape keys"
    if built and fingerprint(mesh) != built:
        return EDITED
    addition = _addition(mesh, surface, same_numbers)
    return "" if addition and surface is not None and meshes.has_topology(mesh, surface) else addition


def overwrite(mesh: bpy.types.Mesh, surface: Surface) -> None:
    """Write `surface`, keeping the user's choice of flat shading."""
    was_flat = _flat_faces(mesh).any()
    with numbered.following(mesh, surface):
        meshes.write_surface(mesh, surface)
    if was_flat and not _flat_faces(mesh).any():
        mesh.shade_flat()


def _addition(mesh: bpy.types.Mesh, surface: Surface | None, same_numbers: bool) -> str:
    """What the mesh holds that only lasts while its faces are joined up as they are."""
    if _has_vertex_groups(mesh):
        return "The mesh has vertex groups"
    ours = _GENERATED_ATTRIBUTES.union(mesh.uv_layers.keys()[:1])
    if map_names(mesh) and (same_numbers or numbered.keeps_numbers(mesh, surface)):
        ours.update(numbered.portable_attributes(mesh))
    if surface is not None and surface.colors is not None:
        ours.add(meshes.COLOR_LAYER)
    added = set(mesh.attributes.keys()) - ours
    if any(name == _SEAMS or not name.startswith(".") for name in added):
        return "The mesh has face maps, seams or other attributes"
    if mesh.has_custom_normals and (surface is None or surface.normals is None):
        return "The mesh has custom normals"
    flat = _flat_faces(mesh)
    return "Some faces were shaded flat" if flat.any() and not flat.all() else ""


def _flat_faces(mesh: bpy.types.Mesh) -> np.ndarray:
    return meshes.read_attribute(mesh, "sharp_face") if "sharp_face" in mesh.attributes else np.zeros(0, bool)


def _has_vertex_groups(mesh: bpy.types.Mesh) -> bool:
    """The groups belong to the mesh, but only an object can list them without a pass over the vertices."""
    active = getattr(bpy.context, "object", None)
    if active is not None and active.data == mesh:
        return bool(active.vertex_groups)
    return any(vertex.groups for vertex in mesh.vertices)
