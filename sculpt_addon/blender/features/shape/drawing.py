"""The Build tab's controls, laid out for the operator and the panel."""

from typing import Any

from bpy.types import UILayout

from ....geometry.prim.tab import CONTROLS, Tab
from ...core.interface import draw_pair, labelled
from ...core.properties import Options
from ...model.controls.prim import CUTS


def draw_controls(layout: UILayout, owner: Options) -> None:
    """The controls that the shape has, in the tab's order, and the level of detail."""
    for control in CONTROLS[owner.shape]:
        if isinstance(Tab._field_defaults[control], tuple):
            draw_pair(layout, owner, control, "BE" if control in (*CUTS, "twist") else "XY")
        elif control == "hollow_shape":
            _draw_single(layout, owner, control).active = owner.hollow > 0
        else:
            _draw_single(layout, owner, "hollow_percent" if control == "hollow" else control)
    _draw_single(layout, owner, "lod")
    if owner.lod == "CUSTOM":
        _draw_single(layout, owner, "segments")


def _draw_single(layout: UILayout, owner: Options, name: str) -> Any:
    row = labelled(layout.row())
    row.prop(owner, name)
    return row
