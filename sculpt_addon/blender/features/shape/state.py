"""The part of a prim's or a sculpt's panel that says whether its mesh follows the settings."""

from bpy.types import Context, UILayout

from ...core.interface import draw_wrapped
from ...model.stored import refusal
from ...model.types import Mesh

_MOST_CHECKED_CORNERS = 100_000  # a larger mesh is checked when a setting changes, not at every redraw


def draw_state(layout: UILayout, context: Context, mesh: Mesh, advice: str = "") -> bool:
    """Draw a box if the mesh cannot follow its settings, and return whether one was drawn.

    `advice` is added if the cause is a hand edit.
    """
    from ...model.live import EDITED, is_edited

    if reason := refusal(mesh):
        draw_wrapped(layout.box(), context, f"This cannot be changed: {reason}.", "LINKED")
        return True
    if mesh.is_editmode:
        draw_wrapped(layout.box(), context, "Changes wait until you leave Edit Mode.", "EDITMODE_HLT")
        return True
    is_checked = len(mesh.loops) <= _MOST_CHECKED_CORNERS
    is_changed = is_checked and is_edited(mesh)
    reason = EDITED if is_changed else mesh.prim_live.stopped
    if not reason:
        return False
    box = layout.box()
    text = f"{reason}, so it does not follow its settings. {advice if is_changed else ''}"
    draw_wrapped(box, context, text, "INFO" if is_changed else "ERROR")
    buttons = box.column(align=True)
    if not is_changed:
        buttons.operator("object.prim_rebuild", icon="FILE_REFRESH")
    buttons.operator("object.prim_discard_edits", icon="TRASH")
    buttons.operator("object.prim_convert", icon="MESH_DATA")
    return True
