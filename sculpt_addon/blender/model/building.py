"""Making and rebuilding meshes that have numbered faces."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import bpy

from ...geometry.prim.face_settings import FaceSettings
from ...geometry.surface import Surface
from ..core import meshes
from . import live
from .faces import settings, slots, store, uvs
from .faces.materials import Palette, is_ours
from .kinds import is_live
from .stored import refuse
from .types import Mesh


def build(
    mesh: Mesh,
    surface: Surface,
    sides: Mapping[str, str],
    faces: Sequence[FaceSettings],
    size: Sequence[float],
    palette: Palette | None,
) -> None:
    """Fill a new mesh, which already has its prim's or sculpt's settings if it is to be live."""
    meshes.write_surface(mesh, surface)
    settings.add_faces(mesh, sides, faces, palette)
    uvs.place_afresh(mesh, surface, size)
    if is_live(mesh):
        live.mark_as_built(mesh)


def may_rebuild(mesh: Mesh, surface: Surface) -> bool:
    """If the user's work is in the way, the panel and the console say so."""
    reason = mesh.prim_live.stopped = live.obstacle(mesh, surface)
    if reason:
        refuse(mesh, f"{reason[0].lower()}{reason[1:]}. The new settings wait until that is undone")
    return not reason


def rebuild(
    mesh: Mesh,
    surface: Surface,
    sides: Mapping[str, str],
    faces: Sequence[FaceSettings] | None = None,
    size: Sequence[float] | None = None,
) -> None:
    """Make a live mesh show `surface`. Without `faces`, each side keeps its settings."""
    if list(sides.items()) != list(store.sides_of(mesh).items()):
        slots.renumber(mesh, sides)
    if faces is not None:
        settings.write_and_repaint({mesh: store.entries_for(mesh, faces)})
    live.overwrite(mesh, surface)
    uvs.place_afresh(mesh, surface, size)
    live.mark_as_built(mesh)
    mesh.prim_live.stopped = ""


def remove_unused(candidates: Iterable[Mesh]) -> None:
    """Those of the meshes that nothing uses, and the materials that we made for them alone."""
    if unused := [mesh for mesh in candidates if not mesh.users]:
        materials: set[Any] = {material for mesh in unused for material in mesh.materials if material}
        bpy.data.batch_remove(unused)
        bpy.data.batch_remove(
            [material for material in materials if not material.users and is_ours(material)]
        )
