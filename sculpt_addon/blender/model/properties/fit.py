"""What a fit measured, kept on the sculpt's mesh as `sculpt_fit`."""

import bpy
from bpy.props import FloatProperty

ERROR_COLORS = "Fit Error"  # the colour attribute
RED_AT = 1.0  # the error, in percent, at the top of its scale


def _percentage(name: str, description: str) -> object:
    return FloatProperty(
        name=name, description=description, subtype="PERCENTAGE", min=0, max=100, precision=3
    )


class FitError(bpy.types.PropertyGroup):
    rms: _percentage("RMS", "The typical distance from the source, as a share of its bounding diagonal")
    worst: _percentage("Worst", "The greatest distance from the source, as a share of its bounding diagonal")
    folded: _percentage("Folded", "The share of the sculpt's area that faces against the source")
