"""Operators that make sculpts from nothing, from curves and from paintings."""

from math import tau
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context

from ....errors import naming
from ....report import Report
from ...core import scene
from ...core.interface import DropHandler, draw_properties, show_in_solid_view
from ...core.operators import Importer, Operator
from ...model.controls.sculpt import MAP_SIZE_ITEMS, map_size_items, parse_map_size
from ...model.types import Object

SHAPE_ITEMS = (
    ("SPHERE", "Sphere", "A ball", "MESH_UVSPHERE", 0),
    ("HEMISPHERE", "Hemisphere", "A dome on a flat base", "SPHERECURVE", 1),
    ("CYLINDER", "Cylinder", "A tube, open or capped", "MESH_CYLINDER", 2),
    ("PLANE", "Plane", "A flat sheet, seen from above only", "MESH_GRID", 3),
    ("TORUS", "Torus", "A ring", "MESH_TORUS", 4),
    ("CUBE", "Cube", "A cube that keeps its edges at every level of detail", "MESH_CUBE", 5),
)
METHOD_ITEMS: tuple[tuple[str, str, str, Any, int], ...] = (
    ("LATHE", "Lathe", "Turn a profile about an axis", "MOD_SCREW", 0),
    ("EXTRUDE", "Extrude", "Push a closed outline out of its plane", "MOD_SOLIDIFY", 1),
)
PAINTING_EXTENSIONS = (".png", ".jpg", ".jpeg", ".tga", ".bmp", ".tif", ".tiff", ".webp", ".gif")
_MAP_SIZE_TIP = "The map's width and height in pixels. A wide map has more columns, a tall one more rows"
_CRISP_TIP = "Double the vertices at corners, where they can be spared, so that shading stops at the edge"


class MESH_OT_sculpt_add(Operator):
    """Add a sculpted prim in a base shape"""

    bl_idname = "mesh.sculpt_add"
    bl_label = "Add Sculpt"

    shape: EnumProperty(name="Shape", description="The shape to start from", items=SHAPE_ITEMS)
    map_size: EnumProperty(name="Map Size", description=_MAP_SIZE_TIP, items=MAP_SIZE_ITEMS, default="64x64")
    size: FloatProperty(
        name="Size", description="The width of the shape", default=1, min=0.001, soft_max=64, unit="LENGTH"
    )
    thickness: FloatProperty(
        name="Thickness",
        description="The diameter of the torus's tube, as a share of the whole width",
        default=0.25,
        min=0.01,
        max=0.5,
        subtype="FACTOR",
    )
    caps: BoolProperty(name="Caps", description="Close the ends of the cylinder")
    crisp: BoolProperty(name="Crisp Edges", description=_CRISP_TIP, default=True)

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        tip = next(item[2] for item in SHAPE_ITEMS if item[0] == properties.shape)
        return f"Add a sculpted prim: {tip.lower()}"

    def draw(self, context: Context) -> None:
        extras = {"TORUS": ["thickness"], "CYLINDER": ["caps"] + ["crisp"] * self.caps}
        extras |= {"CUBE": ["crisp"], "HEMISPHERE": ["crisp"]}
        draw_properties(self.layout, self, "shape", "map_size", "size", *extras.get(self.shape, []))

    def run(self, context: Context) -> None:
        from ....geometry.sculpt.makers.shapes import base_shape
        from ...model.sculpt.objects import new_sculpt

        sculpt = base_shape(self.shape, parse_map_size(self.map_size), self.thickness, self.caps, self.crisp)
        scene.leave_edit_mode(context)
        obj = new_sculpt(f"Sculpt {self.shape.title()}", sculpt)
        obj.scale, obj.location = obj.scale * self.size, (0, 0, 0)
        scene.add_objects(context, [obj])


class OBJECT_OT_sculpt_from_curve(Operator):
    """Make a sculpt from the active curve, which stays as it is"""

    bl_idname = "object.sculpt_from_curve"
    bl_label = "Sculpt from Curve"

    method: EnumProperty(name="Method", description="How the curve becomes a surface", items=METHOD_ITEMS)
    map_size: EnumProperty(
        name="Map Size",
        description=_MAP_SIZE_TIP,
        items=map_size_items("64 x 64, or an oblong map if the curve needs one"),
    )
    axis: EnumProperty(
        name="Axis",
        description="The axis that the lathe turns about",
        items=(
            (
                "AUTO",
                "Automatic",
                "The axis in the profile's plane that its ends touch, else the upright one",
            ),
            *((axis, axis, f"The {axis} axis") for axis in "XYZ"),
        ),
    )
    pivot: EnumProperty(
        name="Through",
        description="What the lathe's axis passes through",
        items=(
            ("AUTO", "Automatic", "The curve's origin, or the 3D cursor if the curve lies across its origin"),
            ("ORIGIN", "Origin", "The curve's origin, along its own axes"),
            ("CURSOR", "3D Cursor", "The 3D cursor, along the world's axes"),
        ),
    )
    sides: IntProperty(
        name="Sides",
        description="How many flat sides the lathe has. Fewer than 3 is round",
        min=0,
        max=256,
        soft_max=32,
    )
    close_ends: BoolProperty(
        name="Close Ends", description="Join the ends of the lathe's profile to the axis"
    )
    depth: FloatProperty(
        name="Depth",
        description="How far the outline is pushed. Negative goes the other way",
        default=1,
        soft_min=-64,
        soft_max=64,
        unit="LENGTH",
    )
    taper: FloatProperty(
        name="Taper",
        description="How much smaller the far end is: 1 is a point, and -1 is twice the size",
        min=-10,
        soft_min=-1,
        max=1,
    )
    twist: FloatProperty(
        name="Twist",
        description="How far the far end is turned",
        min=-8 * tau,
        max=8 * tau,
        step=500,
        unit="ROTATION",
    )
    caps: BoolProperty(name="Caps", description="Close both ends of the extrusion", default=True)
    crisp: BoolProperty(name="Crisp Edges", description=_CRISP_TIP, default=True)

    @classmethod
    def poll(cls, context: Context) -> bool:
        obj = context.active_object
        return cls.require(
            obj and obj.type in {"CURVE", "FONT", "MESH"}, "Select a curve, a text or a line of edges"
        )

    @classmethod
    def description(cls, context: Context, properties: Any) -> str:
        tip = next(item[2] for item in METHOD_ITEMS if item[0] == properties.method)
        return f"Make a sculpt from the active curve: {tip.lower()}"

    def draw(self, context: Context) -> None:
        is_lathe = self.method == "LATHE"
        names = ["axis", "pivot", "sides", "close_ends"] if is_lathe else ["depth", "taper", "twist", "caps"]
        draw_properties(self.layout, self, "method", "map_size", *names, "crisp")

    def run(self, context: Context) -> None:
        from ....geometry.sculpt.makers.extrude import Extrusion
        from .curves import extrude_object, lathe_object

        curve: Any = context.active_object
        size = parse_map_size(self.map_size)
        scene.leave_edit_mode(context)
        context.view_layer.update()
        report = Report()
        with naming(curve.name):
            if self.method == "LATHE":
                options = self.axis, self.pivot, self.sides, self.close_ends, self.crisp
                objects = lathe_object(context, curve, report, size, *options)
            else:
                how = Extrusion(self.depth, self.taper, self.twist, self.caps, self.crisp)
                objects = extrude_object(context, curve, report, size, how)
        scene.add_objects(context, objects, at_cursor=False)
        self.tell(report, curve.name)


class IMPORT_MESH_OT_sculpt_painting(Importer):
    """Blow a shape painted on a clear or plain background up into a rounded, textured sculpt"""

    bl_idname = "import_mesh.sculpt_painting"
    bl_label = "Inflate Painting"

    filter_glob: StringProperty(
        default=";".join(f"*{end}" for end in PAINTING_EXTENSIONS), options={"HIDDEN"}
    )
    map_size: EnumProperty(
        name="Map Size",
        description=_MAP_SIZE_TIP,
        items=map_size_items("64 x 64, or a tall map if the outline needs more points"),
    )
    size: FloatProperty(
        name="Size",
        description="The longer side of what is painted",
        default=1,
        min=0.001,
        soft_max=64,
        unit="LENGTH",
    )
    thickness: FloatProperty(
        name="Thickness",
        description="How far the body swells. At 1 a limb is round, and at 1.41 a disc becomes a ball",
        default=1,
        min=0.01,
        max=10,
        soft_max=2,
    )
    hole: EnumProperty(
        name="Hole",
        description="What becomes of a patch of background inside a shape",
        items=(
            ("AUTO", "Automatic", "A clear patch is a hole, and one of the background's colour is paint"),
            ("OPEN", "Open", "The largest patch is a hole, which makes the body a ring"),
            ("FILL", "Fill", "Everything that the shape encloses is part of it"),
        ),
    )

    def load(self, context: Context, path: Path, report: Report) -> list[Object]:
        from .paintings import inflate_painting

        with scene.rollback():
            objects, warnings = inflate_painting(
                path, parse_map_size(self.map_size), self.size, self.thickness, self.hole
            )
        report.warn(*warnings)
        return objects

    def finish(self, context: Context, objects: list[bpy.types.Object]) -> None:
        show_in_solid_view(context, "TEXTURE")


class IO_FH_sculpt_painting(DropHandler):
    bl_label = "Painting to Inflate"
    bl_import_operator = IMPORT_MESH_OT_sculpt_painting.bl_idname
    bl_file_extensions = ";".join(PAINTING_EXTENSIONS)
