"""Properties that show a face's settings and change them, whichever faces those are. Nothing is stored."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, StringProperty

from ....geometry.prim.face_settings import FaceSettings, value_of
from ...core.interface import show_in_solid_view
from ...core.properties import mixin
from ..controls.faces import FACE_CONTROLS, PICTURES, choices, field_value

# The views that show another's value in other units.
STANDS_FOR = {"transparency": "alpha", "repeats_per_meter": "repeats"}


def face_views(shown: Callable[[Any], FaceSettings], change: Callable[[Any, str, Any], None]) -> Any:
    """A mix-in for a property group. Both functions are given it, and `change` a name and a value."""

    def view(field: str) -> object:
        names, control = choices(field), FACE_CONTROLS[field]

        def read(group: Any) -> object:
            value = value_of(shown(group), field)
            if not names:
                return bool(value) if control.func is BoolProperty else value
            return names.index(value) if value in names else value * (value < len(names))

        return control(
            get=read, set=lambda group, new: change(group, field, field_value(field, new)), options=set()
        )

    def picture(field: str) -> object:
        def write(group: Any, image: str) -> None:
            change(group, field, image)
            show_in_solid_view(bpy.context, "TEXTURE")

        name, description = PICTURES[field]
        return StringProperty(
            name=name, description=description, get=lambda group: value_of(shown(group), field), set=write
        )

    per_meter = FACE_CONTROLS["repeats"](
        name="Repeats per Meter",
        description="Across and up. Negative flips",
        get=lambda group: [2 * count for count in shown(group).repeats],
        set=lambda group, counts: change(group, "repeats", (counts[0] / 2, counts[1] / 2)),
        options=set(),
    )
    transparency = FloatProperty(
        name="Transparency",
        description="How much can be seen through the face",
        subtype="PERCENTAGE",
        min=0,
        max=100,
        precision=0,
        get=lambda group: 100 * (1 - shown(group).alpha),
        set=lambda group, percent: change(group, "alpha", 1 - percent / 100),
        options=set(),
    )
    views = {field: view(field) for field in FACE_CONTROLS} | {field: picture(field) for field in PICTURES}
    return mixin(views | {"repeats_per_meter": per_meter, "transparency": transparency})
