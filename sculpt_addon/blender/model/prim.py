"""Making and reshaping live prims."""

from collections.abc import Sequence
from typing import Any

import bpy

from ...geometry.prim.detail import Flexible, Lod
from ...geometry.prim.face_settings import FaceSettings
from ...geometry.prim.roles import face_names
from ...geometry.prim.sweep import prim_surface
from ...geometry.prim.volume import Volume
from . import building, live, volumes
from .controls.prim import LODS
from .faces.materials import Palette
from .stored import require_editable
from .types import Mesh


def new_prim_mesh(
    name: str,
    volume: Volume,
    faces: Sequence[FaceSettings] = (),
    size: Sequence[float] = (1, 1, 1),
    lod: Lod = "HIGH",
    palette: Palette | None = None,
) -> Mesh:
    """Of unit size. `faces` are by number; `size` is for their planar mapping."""
    mesh: Any = bpy.data.meshes.new(name)
    volumes.write(mesh, volume)
    level = lod.lod if isinstance(lod, Flexible) else lod
    if level != lod:
        mesh.prim.is_flexible = True
    if isinstance(level, int):
        mesh.prim.segment_count = level
    mesh.prim.lod_number = [item[0] for item in LODS].index("CUSTOM" if isinstance(level, int) else level)
    building.build(mesh, prim_surface(volume, lod), face_names(volume), faces, size, palette)
    return mesh


def set_volume(
    mesh: Mesh,
    volume: Volume,
    faces: Sequence[FaceSettings] | None = None,
    size: Sequence[float] | None = None,
) -> None:
    """Reshape a prim. If that would lose the user's work, nothing changes and ShapeError says why."""
    surface = prim_surface(volume, volumes.lod_of(mesh))
    require_editable(mesh)
    live.require_no_obstacle(mesh, surface)
    volumes.write(mesh, volume)
    building.rebuild(mesh, surface, face_names(volume), faces, size)


def rebuild_prim(mesh: Mesh) -> None:
    """Make the mesh show its settings, unless that would lose the user's work."""
    volume = volumes.volume_of(mesh)
    surface = prim_surface(volume, volumes.lod_of(mesh))
    if building.may_rebuild(mesh, surface):
        building.rebuild(mesh, surface, face_names(volume))
