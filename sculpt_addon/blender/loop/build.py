"""Making loops, with no operator."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy

from ...geometry.prim.face_settings import FaceSettings
from ...geometry.prim.tab import Tab, from_tab
from ..live import sharing
from ..prim.build import new_prim_mesh
from . import edits
from .pieces import pieces_of, remove_unused
from .properties import quietly
from .update import update

_GOLD = FaceSettings(color=(1.0, 0.8, 0.35), shiny=3)
_RUBY = FaceSettings(color=(0.75, 0.05, 0.15), shiny=3)


class ReadyPiece(NamedTuple):
    """A prim that needs no object. No side is under the in-world limit of 1 cm."""

    name: str
    shape: Tab
    size: tuple[float, float, float]
    face: FaceSettings = FaceSettings()


LINK = ReadyPiece("Link", Tab("TORUS", hole_size=(0.24, 0.15)), (0.01, 0.019, 0.012), _GOLD)
PENDANT = ReadyPiece("Pendant", Tab("SPHERE"), (0.01, 0.02, 0.03), _RUBY)


def skirt_panel(length: float) -> ReadyPiece:
    return ReadyPiece("Panel", Tab("BOX"), (0.01, 0.08, length))


def new_loop(context: Any, name: str, pieces: Sequence[Any], pendant: Any = None, **values: Any) -> Any:
    """An Empty with its pieces, at the origin. Settings may be refused, so use `scene.rollback()`.

    `pieces` and `pendant` are objects or ReadyPieces; `values` are properties of `prim_loop`.
    """
    loop: Any = bpy.data.objects.new(name, None)
    context.collection.objects.link(loop)
    settings = loop.prim_loop
    with quietly():
        for setting, value in values.items():
            setattr(settings, setting, value)
        for piece in pieces:
            _fill(settings.patterns.add(), piece)
        if pendant:
            _fill(settings.pendant, pendant)
        settings.is_loop = True
    update(loop)
    loop.empty_display_size = min(settings.radii) / 2
    return loop


def _fill(pattern: Any, piece: Any) -> None:
    if isinstance(piece, ReadyPiece):
        pattern.mesh = new_prim_mesh(piece.name, from_tab(piece.shape), [piece.face] * 9)
        pattern.size = piece.size
    else:
        edits.take_after(pattern, piece)


def release(loop: Any) -> None:
    """Leave an ordinary linkset whose pieces can be edited one by one."""
    pieces = list(pieces_of(loop).values())
    settings = loop.prim_loop
    patterns = {pattern.mesh for pattern in (*settings.patterns, settings.pendant) if pattern.mesh}
    for piece in pieces:
        piece.property_unset("prim_loop_piece")
    with quietly():
        settings.patterns.clear()
        settings.pendant.source = settings.pendant.mesh = settings.picture = None
    loop.property_unset("prim_loop")
    remove_unused(patterns)
    sharing.mark_imported(pieces)
