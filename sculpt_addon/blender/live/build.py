"""Making and rebuilding live meshes."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...geometry.prim.face_settings import FaceSettings
from ...geometry.surface import Surface
from .. import meshes, rebuild
from ..faces import settings, slots, store, uvs
from ..faces.materials import Palette
from . import sharing
from .state import Generator, announce


def new_live_mesh(
    name: str,
    surface: Surface,
    sides: Mapping[str, str],
    faces: Sequence[FaceSettings] = (),
    size: Sequence[float] = (1, 1, 1),
    palette: Palette | None = None,
    normals: Any = None,
) -> Any:
    """A mesh of `surface`, dressed as `faces.settings.dress` does it, whose hand edits will be noticed."""
    mesh: Any = meshes.new_mesh(name, surface)
    settings.dress(mesh, faces, size, sides, palette, normals)
    mesh.prim_live.fingerprint = rebuild.fingerprint(mesh)
    return mesh


def show(mesh: Any, surface: Surface, sides: Mapping[str, str]) -> str:
    """Rebuild `mesh` as `surface`, whose faces are `sides`. Returns why that was not done, or ""."""
    state = mesh.prim_live
    reason = rebuild.obstacle(mesh, state.fingerprint, surface)
    if state.stopped != reason:
        state.stopped = reason
    if reason:
        sharing.warn(mesh, f"{reason[0].lower()}{reason[1:]}. The new settings wait until that is undone")
        return reason
    if list(sides.items()) != list(store.sides_of(mesh).items()):
        slots.renumber(mesh, sides)
    rebuild.overwrite(mesh, surface)
    uvs.place_afresh(mesh)
    state.fingerprint = rebuild.fingerprint(mesh)
    announce(mesh)
    return ""


def is_edited(mesh: Any) -> bool:
    """Whether the vertices, faces or UVs differ from those last built. Not for Edit Mode."""
    built = mesh.prim_live.fingerprint
    return bool(built) and rebuild.fingerprint(mesh) != built


def discard_edits(obj: Any, generator: Generator) -> None:
    """Drop all that stands in the way of a rebuild, and rebuild. Materials stay with their sides."""
    sharing.separate(obj)
    mesh = obj.data
    obj.shape_key_clear()
    obj.vertex_groups.clear()
    mesh.clear_geometry()
    mesh.prim_live.fingerprint = ""
    slots.repair(mesh)
    generator.rebuild(mesh)


def convert_to_mesh(obj: Any, generator: Generator) -> None:
    """Make it an ordinary mesh that looks the same. Its faces keep their settings."""
    sharing.separate(obj)
    generator.forget(obj.data)
    obj.data.property_unset("prim_live")
