"""Adding a prim."""

import math
from typing import Any

import bpy
from bpy.props import FloatVectorProperty
from bpy.types import Context

from ....geometry.prim.tab import CONTROLS, SHAPES, Tab, from_tab
from ....geometry.prim.volume import ROUND
from ....report import Report
from ...core import scene
from ...core.interface import draw_properties
from ...core.operators import Operator
from ...core.properties import Options, mixin
from ...model import volumes
from ...model.controls.prim import HOLLOW_PERCENT, PRIM_CONTROLS, SHAPE_ITEMS
from ...model.types import Object
from .drawing import draw_controls

_ORDER = dict.fromkeys(("shape", "size", *Tab._fields, "lod", "segments"))
_Controls = mixin({name: PRIM_CONTROLS[name](options={"SKIP_SAVE"}) for name in _ORDER})


def new_prim(options: Options, report: Report) -> Object:
    """Not yet in a scene."""
    from ...model.prim import new_prim_mesh

    values: list[Any] = [getattr(options, name) for name in Tab._fields]
    asked = Tab._make(it if isinstance(it, (str, float)) else tuple(it) for it in values)
    is_given = options.is_property_set
    is_custom = options.lod == "CUSTOM" or (is_given("segments") and not is_given("lod"))
    name, volume = asked.shape.title(), from_tab(asked)
    mesh = new_prim_mesh(name, volume, lod=options.segments if is_custom else options.lod)
    volumes.write(mesh, volume, asked)
    obj: Any = bpy.data.objects.new(name, mesh)
    obj.scale, obj.rotation_euler = options.size, options.rotation
    given = [key for key, value in asked._asdict().items() if value != Tab._field_defaults[key]]
    if unused := [key for key in given if key not in ("shape", *CONTROLS[asked.shape])]:
        report.warn(f"A {name.lower()} has no {' or '.join(unused).replace('_', ' ')}")
    return obj


class MESH_OT_prim_add(Operator, _Controls):  # type: ignore[misc]
    """Add a Second Life prim, whose shape stays adjustable in the sidebar"""

    bl_idname = "mesh.prim_add"
    bl_label = "Add Prim"

    hollow_percent: HOLLOW_PERCENT(options={"HIDDEN", "SKIP_SAVE"})
    rotation: FloatVectorProperty(
        name="Rotation",
        description="The object's rotation; in-world, round prims are rezzed turned 90° about Y",
        subtype="EULER",
        min=-math.tau,
        max=math.tau,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        tip = next(item[2] for item in SHAPE_ITEMS if item[0] == properties.shape)
        return f"Add a prim: {tip[0].lower()}{tip[1:]}. Its shape stays adjustable in the sidebar"

    def draw(self, context: Context) -> None:
        draw_properties(self.layout, self, "shape", "size")
        draw_controls(self.layout.column(), self.given)
        draw_properties(self.layout, self, "rotation")

    def run(self, context: Context) -> None:
        scene.leave_edit_mode(context)
        scene.add_objects(context, [new_prim(self.given, report := Report())])
        if not self.options.is_repeat:
            self.tell(report)


class VIEW3D_MT_prim_add(bpy.types.Menu):
    """Add a Second Life prim"""

    bl_label = "Prim"

    def draw(self, context: Context) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        for shape, text, _, icon, _ in SHAPE_ITEMS:
            entry: Any = self.layout.operator(MESH_OT_prim_add.bl_idname, text=text, icon=icon)  # type: ignore[arg-type]
            entry.shape = shape
            if SHAPES[shape][1] == ROUND:
                entry.rotation = (0, math.pi / 2, 0)
