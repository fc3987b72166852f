"""Rebuilding a generated mesh without losing what the user did to it since.

Its checksum is kept after each build. A mesh that no longer matches was edited by hand.
"""

import bpy
import numpy as np

from ...errors import ShapeError
from ...geometry.surface import Surface
from ..core import meshes
from ..core.checksums import checksum
from .face_maps import numbered
from .face_maps.names import map_names
from .kinds import has
from .types import Mesh

IN_EDIT_MODE = "The mesh is in Edit Mode"
EDITED = "The mesh was edited by hand"
_GENERATED_ATTRIBUTES = {"position", "material_index", "sharp_edge", "sharp_face", "custom_normal"}
_SEAMS = ".uv_seam"  # hidden before Blender 4.5


def _checksum(mesh: Mesh) -> str:
    """Of everything that a rebuild overwrites."""
    names = mesh.attributes.keys()
    watched = ("position", ".corner_vert", *mesh.uv_layers.keys()[:1], "material_index", "sharp_edge")
    arrays = [meshes.read_attribute(mesh, name) for name in watched if name in names]
    # Edit Mode drops an attribute that is all zeros.
    return checksum(b"%d" % len(mesh.edges), *(values for values in arrays if np.count_nonzero(values)))


def mark_as_built(mesh: Mesh) -> None:
    mesh.prim_live.fingerprint = _checksum(mesh)


def built_checksum(mesh: Mesh) -> str:
    """Empty if the mesh follows no settings."""
    return has(mesh, "prim_live", "fingerprint") or ""


def is_edited(mesh: Mesh) -> bool:
    """Whether the vertices, faces or UVs differ from those last built. Not for Edit Mode."""
    built = built_checksum(mesh)
    return bool(built) and _checksum(mesh) != built


def obstacle(mesh: Mesh, surface: Surface | None = None, same_numbers: bool = False) -> str:
    """Why writing `surface` over `mesh` would lose the user's work, or "" if it would not.

    With no `surface`, assume new topology, and new face numbers unless `same_numbers`.
    """
    if mesh.is_editmode:
        return IN_EDIT_MODE
    if mesh.shape_keys:
        return "The mesh has shape keys"
    if is_edited(mesh):
        return EDITED
    return "" if surface and meshes.has_topology(mesh, surface) else addition(mesh, surface, same_numbers)


def require_no_obstacle(mesh: Mesh, surface: Surface | None = None) -> None:
    if reason := obstacle(mesh, surface):
        raise ShapeError(f"{mesh.name}: {reason}. Choose Discard Edits in its panel, or use another prim")


def overwrite(mesh: Mesh, surface: Surface) -> None:
    """Write `surface`, keeping the user's choice of flat shading."""
    was_flat = _flat_faces(mesh).any()
    with numbered.following(mesh, surface):
        meshes.write_surface(mesh, surface)
    if was_flat and not _flat_faces(mesh).any():
        mesh.shade_flat()


def addition(mesh: Mesh, surface: Surface | None, same_numbers: bool) -> str:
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


def _flat_faces(mesh: Mesh) -> np.ndarray:
    return meshes.read_attribute(mesh, "sharp_face") if "sharp_face" in mesh.attributes else np.zeros(0, bool)


def _has_vertex_groups(mesh: Mesh) -> bool:
    """The groups belong to the mesh, but only an object can list them without a pass over the vertices."""
    active = getattr(bpy.context, "object", None)
    if active is not None and active.data == mesh:
        return bool(active.vertex_groups)
    return any(vertex.groups for vertex in mesh.vertices)
