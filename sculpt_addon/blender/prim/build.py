"""Making, reading and reshaping live prims, with no operator."""

from collections.abc import Sequence
from typing import Any

from ...errors import ShapeError
from ...geometry.prim.detail import Lod
from ...geometry.prim.face_settings import FaceSettings
from ...geometry.prim.normals import prim_normals
from ...geometry.prim.roles import face_names
from ...geometry.prim.sweep import prim_surface
from ...geometry.prim.volume import Volume
from .. import rebuild
from ..faces.materials import Palette
from ..live import build, sharing
from ..live.state import is_local
from . import stored
from .controls import LODS
from .stored import volume_of

__all__ = ["new_prim_mesh", "rebuild_prim", "set_volume", "volume_of"]


def new_prim_mesh(
    name: str,
    volume: Volume,
    faces: Sequence[FaceSettings] = (),
    size: Sequence[float] = (1, 1, 1),
    lod: Lod = "HIGH",
    palette: Palette | None = None,
) -> Any:
    """A live prim's mesh, of unit size. `faces` are by number; `size` is for their planar mapping."""
    normals = prim_normals(volume, lod) if any(face.mapping == "PLANAR" for face in faces) else None
    surface = prim_surface(volume, lod)
    mesh = build.new_live_mesh(name, surface, face_names(volume), faces, size, palette, normals)
    stored.write(mesh, volume)
    if isinstance(lod, int):
        mesh.prim.segment_count, lod = lod, "CUSTOM"
    mesh.prim.lod_number = [item[0] for item in LODS].index(lod)
    return mesh


def set_volume(obj: Any, volume: Volume) -> None:
    """Reshape a prim. If that would lose the user's work, nothing changes and ShapeError says why."""
    mesh = obj.data
    if obj.type != "MESH" or not mesh.prim.is_prim:
        raise ShapeError(f"{obj.name} is not a prim. Select one")
    if not is_local(mesh):
        raise ShapeError(f"{obj.name} is linked from another file. Make its mesh local first")
    surface = prim_surface(volume, stored.lod_of(mesh))
    if reason := rebuild.obstacle(mesh, mesh.prim_live.fingerprint, surface):
        raise ShapeError(f"{obj.name}: {reason}. Choose Discard Edits in the Prim panel, or use another prim")
    sharing.separate(obj)
    stored.write(mesh, volume)
    build.show(mesh, surface, face_names(volume))


def rebuild_prim(mesh: Any) -> str:
    """Make the mesh show its settings. Returns why that was not done, or ""."""
    volume = volume_of(mesh)
    return build.show(mesh, prim_surface(volume, stored.lod_of(mesh)), face_names(volume))
