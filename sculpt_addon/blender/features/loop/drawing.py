"""A loop's controls, laid out for the operators and the panel."""

import math
from typing import Any

from bpy.types import UILayout

from ...core.interface import labelled
from ...core.properties import Options
from ...model.kinds import has_faces
from ...model.types import Loop


def draw_shape(layout: UILayout, settings: Options) -> None:
    labelled(layout)
    column = layout.column(align=True)
    column.prop(settings, "count")
    column.prop(settings, "gap")
    layout.prop(settings, "spacing")
    layout.column().prop(settings, "radii")
    layout.prop(settings, "arc")
    layout.prop(settings, "flare")
    row = layout.row(heading="Back Flare", align=True)
    row.prop(settings, "use_back_flare", text="")
    _when(row, settings.use_back_flare).prop(settings, "back_flare", text="")
    column = layout.column(align=True)
    column.prop(settings, "poof")
    _when(column, settings.poof > 0).prop(settings, "tiers")
    layout.prop(settings, "bend")
    _when(layout, settings.bend != 0 and not settings.fit).prop(settings, "upright")
    layout.prop(settings, "fit")
    _when(layout, settings.fit).prop(settings, "overlap")


def draw_turns(layout: UILayout, settings: Options) -> None:
    labelled(layout)
    layout.column().prop(settings, "turn")
    layout.column().prop(settings, "alternate_turn", text="Alternate")


def _when(layout: UILayout, is_active: bool) -> Any:
    row = layout.row(align=True)
    row.active = is_active
    return row


def mismatch_text(settings: Loop) -> str:
    """What the prims, here and in-world, cannot show of the picture."""
    if not any(has_faces(pattern.mesh) for pattern in settings.patterns):
        return "These pieces are not prims, so only Join to Mesh shows the picture"
    pixels = math.ceil(settings.mismatch * 10240) / 10
    text = f"In-world the picture is off by at most {pixels:g} pixels in 1024"
    is_flared = settings.flare or settings.poof or (settings.use_back_flare and settings.back_flare)
    is_seamed = settings.wrap == "CLOTH" and settings.arc > 6.283 and is_flared
    return text + (", and its cut edges meet in a seam at the back" if is_seamed else "")
