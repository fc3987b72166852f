"""Making loops, with no operator."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
from bpy.types import Context

from ....geometry.prim.face_settings import FaceSettings
from ....geometry.prim.refit import resized
from ....geometry.prim.tab import Tab, from_tab
from ...core.frames import world_size
from ..faces.settings import set_faces
from ..faces.sizes import is_same_size, resized_mesh
from ..faces.store import faces_of
from ..kinds import has, is_prim
from ..prim import new_prim_mesh
from ..stored import VERSION, refusal
from ..types import Object, Pattern
from ..volumes import volume_of
from . import hanging, patterns
from .pieces import pieces_of, remove_leftovers
from .update import assign, update

_GOLD = FaceSettings(color=(1.0, 0.8, 0.35), shiny=3)
_RUBY = FaceSettings(color=(0.75, 0.05, 0.15), shiny=3)
WAIST_HEIGHT, COLLAR = 1.12, (-0.022, 0, 1.612)  # where the ready loops sit on the default avatar


class ReadyPiece(NamedTuple):
    """A prim that needs no object. No side is under the in-world limit of 1 cm."""

    name: str
    shape: Tab
    size: tuple[float, float, float]
    face: FaceSettings = FaceSettings()


Kind = Object | ReadyPiece
LINK = ReadyPiece("Link", Tab("TORUS", hole_size=(0.24, 0.15)), (0.01, 0.019, 0.012), _GOLD)
PENDANT = ReadyPiece("Pendant", Tab("SPHERE"), (0.01, 0.02, 0.03), _RUBY)


def skirt_panel(length: float) -> ReadyPiece:
    return ReadyPiece("Panel", Tab("BOX"), (0.01, 0.08, length))


def new_loop(
    context: Context,
    name: str,
    kinds: Sequence[Kind],
    pendant: Kind | None = None,
    flexible: bool = False,
    **values: object,
) -> Object:
    """An Empty with its pieces, at the origin. Settings may be refused, so use `scene.rollback()`.

    `values` are properties of `prim_loop`.
    """
    loop: Any = bpy.data.objects.new(name, None)
    context.collection.objects.link(loop)
    settings, loop.prim_attachment.invisible_root = loop.prim_loop, True
    assign(settings, **values)
    for kind in kinds:
        _fill(settings.patterns.add(), kind)
    if pendant:
        _fill(settings.pendant, pendant)
    if flexible:
        hanging.set_flexible(settings, True)
    patterns.renew_key(settings)
    settings.is_loop, loop.prim_version = True, VERSION
    update(loop)
    loop.empty_display_size = min(settings.radii) / 2
    return loop


def _fill(pattern: Pattern, kind: Kind) -> None:
    if isinstance(kind, ReadyPiece):
        pattern.mesh, pattern.size = (
            new_prim_mesh(kind.name, from_tab(kind.shape), [kind.face] * 9),
            kind.size,
        )
    else:
        patterns.set_source(pattern, kind)


def release(loop: Object) -> None:
    """Leave an ordinary linkset, each of whose prims has its own mesh."""
    pieces = pieces_of(loop).values()
    loop.property_unset("prim_loop")
    for piece in pieces:
        piece.property_unset("prim_loop_piece")
        if piece.data.users > 1:
            piece.data = piece.data.copy()
        piece.data.property_unset("prim_loop_member")
        if has(piece.data, "prim_faces", "has_planar") and not refusal(piece.data):
            _map_in_world(piece)
    remove_leftovers()


def _map_in_world(piece: Object) -> None:
    """Planar mapping was in the loop's space. The picture stays where it is, whatever the loop's scale."""
    mesh, size = piece.data, world_size(piece)
    faces, mapped = faces_of(mesh), mesh.prim_faces.size[:]
    if all(size) and not is_same_size(size, mapped):
        is_known = is_prim(mesh)
        fit = (
            resized(volume_of(mesh), faces, mapped, size)
            if is_known
            else resized_mesh(mesh, faces, mapped, size)
        )
        set_faces(mesh, fit.faces, size)
