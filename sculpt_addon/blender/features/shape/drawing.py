"""The Build tab's controls, laid out for the operator and the panel."""

from collections.abc import Collection

from bpy.types import UILayout

from ....geometry.prim.tab import CONTROLS, Tab
from ...core.interface import draw_row
from ...core.properties import Options
from ...model.controls.prim import CUTS


def draw_controls(layout: UILayout, owner: Options, differing: Collection[str] = ()) -> None:
    """The controls that the shape has, in the tab's order, and the level of detail."""
    for control in (*CONTROLS[owner.shape], "lod", *["segments"] * (owner.lod == "CUSTOM")):
        is_pair = isinstance(Tab._field_defaults.get(control), tuple)
        letters = ("BE" if control in (*CUTS, "twist") else "XY") * is_pair
        name = "hollow_percent" if control == "hollow" else control
        row = draw_row(layout, owner, name, letters, differing=[name] * (control in differing))
        row.active = control != "hollow_shape" or owner.hollow > 0
