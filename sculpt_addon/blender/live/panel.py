"""The part of a prim's or a sculpt's panel that says whether its mesh follows the settings."""

from typing import Any

import bpy

from ..interface import draw_wrapped
from .state import generator_of, is_local

_MOST_CHECKED_CORNERS = 100_000  # a larger mesh is checked when a setting changes, not at every redraw


def draw_state(layout: Any, context: bpy.types.Context, mesh: Any, advice: str = "") -> bool:
    """Draw a box if the mesh cannot follow its settings, and return whether one was drawn.

    `advice` is added if the cause is a hand edit.
    """
    from .. import rebuild
    from .build import is_edited

    generator = generator_of(mesh)
    if generator is None:
        return False
    if not is_local(mesh):
        draw_wrapped(layout.box(), context, "Linked from another file. Make it local to change it.", "LINKED")
        return True
    if mesh.is_editmode:
        draw_wrapped(layout.box(), context, "Changes wait until you leave Edit Mode.", "EDITMODE_HLT")
        return True
    is_checked = len(mesh.loops) <= _MOST_CHECKED_CORNERS
    is_changed = is_checked and is_edited(mesh)
    reason = rebuild.EDITED if is_changed else mesh.prim_live.stopped
    if not reason:
        return False
    box = layout.box()
    text = f"{reason}, so it does not follow the {generator.noun}'s settings. {advice if is_changed else ''}"
    draw_wrapped(box, context, text, "INFO" if is_changed else "ERROR")
    buttons = box.column(align=True)
    if not is_changed:
        buttons.operator("object.prim_rebuild", icon="FILE_REFRESH")
    buttons.operator("object.prim_discard_edits", icon="TRASH")
    buttons.operator("object.prim_convert", icon="MESH_DATA")
    return True
