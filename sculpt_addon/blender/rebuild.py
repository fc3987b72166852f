"""Rebuilding a generated mesh without losing what the user did to it since.

A feature stores `fingerprint(mesh)` after each build. A mesh that no longer matches was edited by hand.
"""

import zlib

import bpy

from ..geometry.surface import Surface
from . import meshes

_GENERATED_ATTRIBUTES = {"position", "material_index", "sharp_edge", "sharp_face", "custom_normal"}


def fingerprint(mesh: bpy.types.Mesh) -> str:
    """A checksum of everything that a rebuild overwrites."""
    surface = meshes.read_surface(mesh)
    checksum = 0
    for values in (surface.positions, surface.corners, surface.uvs, surface.face_numbers):
        if values is not None:
            checksum = zlib.crc32(values.data, checksum)
    return f"{checksum:08x}"


def obstacle(mesh: bpy.types.Mesh, built: str, surface: Surface | None = None) -> str:
    """Why writing `surface` over `mesh` would lose the user's work, or "" if it would not.

    `built` is the stored fingerprint, "" before the first build. With no `surface`, assume new topology.
    """
    if mesh.is_editmode:
        return "The mesh is in Edit Mode"
    if mesh.shape_keys:
        return "The mesh has shape keys"
    if built and fingerprint(mesh) != built:
        return "The mesh was edited by hand"
    if surface is not None and meshes.has_topology(mesh, surface):
        return ""
    if any(vertex.groups for vertex in mesh.vertices):
        return "The mesh has vertex groups"
    ours = _GENERATED_ATTRIBUTES | {layer.name for layer in mesh.uv_layers[:1]}
    if surface is not None and surface.colors is not None:
        ours.add(meshes.COLOR_LAYER)
    if any(not name.startswith(".") and name not in ours for name in mesh.attributes.keys()):  # noqa: SIM118
        return "The mesh has face maps or other attributes"
    return ""


def rebuild(mesh: bpy.types.Mesh, surface: Surface, built: str) -> tuple[str, str]:
    """Write `surface` unless work would be lost. Returns the fingerprint to store, and the obstacle."""
    if reason := obstacle(mesh, built, surface):
        return built, reason
    meshes.write_surface(mesh, surface)
    return fingerprint(mesh), ""
