"""Adding a prim."""

import math
from typing import Any

import bpy
from bpy.props import FloatVectorProperty

from ...geometry.prim.tab import CONTROLS, SHAPES, Tab, from_tab
from ...geometry.prim.volume import ROUND
from .. import scene
from ..interface import draw_properties
from ..operator_base import Operator
from .controls import SHAPE_ITEMS, declare, draw_controls, hollow_percent


def _option(control: str) -> Any:
    return declare(control, options={"SKIP_SAVE"})


class MESH_OT_prim_add(Operator):
    """Add a Second Life prim, whose shape stays adjustable in the sidebar"""

    bl_idname = "mesh.prim_add"
    bl_label = "Add Prim"

    shape: _option("shape")
    size: _option("size")
    path_cut: _option("path_cut")
    hollow: _option("hollow")
    hollow_percent: hollow_percent({"HIDDEN", "SKIP_SAVE"})
    hollow_shape: _option("hollow_shape")
    twist: _option("twist")
    taper: _option("taper")
    top_shear: _option("top_shear")
    slice: _option("slice")
    dimple: _option("dimple")
    profile_cut: _option("profile_cut")
    hole_size: _option("hole_size")
    radius_offset: _option("radius_offset")
    revolutions: _option("revolutions")
    skew: _option("skew")
    lod: _option("lod")
    segments: _option("segments")
    rotation: FloatVectorProperty(
        name="Rotation",
        description="The object's rotation; in-world, round prims are rezzed turned 90° about Y",
        subtype="EULER",
        min=-math.tau,
        max=math.tau,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        tip = next(item[2] for item in SHAPE_ITEMS if item[0] == properties.shape)
        return f"Add a prim: {tip[0].lower()}{tip[1:]}. Its shape stays adjustable in the sidebar"

    def draw(self, context: bpy.types.Context) -> None:
        draw_properties(self.layout, self, "shape", "size")
        draw_controls(self.layout.column(), self.properties)
        draw_properties(self.layout, self, "rotation")

    def run(self, context: bpy.types.Context) -> None:
        from . import build, stored

        values: list[Any] = [getattr(self, control) for control in Tab._fields]
        asked = Tab._make(it if isinstance(it, (str, float)) else tuple(it) for it in values)
        is_custom = self.lod == "CUSTOM" or (self.is_given("segments") and not self.is_given("lod"))
        name, volume = self.shape.title(), from_tab(asked)
        scene.leave_edit_mode(context)
        mesh = build.new_prim_mesh(name, volume, lod=self.segments if is_custom else self.lod)
        stored.write(mesh, volume, asked)
        obj = bpy.data.objects.new(name, mesh)
        obj.scale, obj.rotation_euler = self.size, self.rotation
        scene.add_objects(context, [obj])
        given = [key for key, value in asked._asdict().items() if value != Tab._field_defaults[key]]
        unused = [key for key in given if key not in ("shape", *CONTROLS[self.shape])]
        if unused and not self.options.is_repeat:
            self.report({"WARNING"}, f"A {name.lower()} has no {' or '.join(unused).replace('_', ' ')}")

    def is_given(self, name: str) -> bool:
        return self.properties.is_property_set(name)


class VIEW3D_MT_prim_add(bpy.types.Menu):
    """Add a Second Life prim"""

    bl_label = "Prim"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        for shape, text, _, icon, _ in SHAPE_ITEMS:
            entry: Any = self.layout.operator(MESH_OT_prim_add.bl_idname, text=text, icon=icon)  # type: ignore[arg-type]
            entry.shape = shape
            if SHAPES[shape][1] == ROUND:
                entry.rotation = (0, math.pi / 2, 0)
