"""File > Export > Height Field, and the sidebar panel that leads to it."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context

from ....formats.terrain.writers import EXPORT_EXTENSIONS
from ....report import Report
from ...core.interface import SidebarPanel, draw_properties
from ...core.operators import Exporter
from ...model.kinds import active, active_data, is_build, is_terrain, is_water

_FORMATS = (
    ("R32", "OpenSimulator (.r32)", "Exact heights in metres"),
    ("RAW", "Second Life (.raw)", "The 13-channel file of the estate tools, from 0 to 508 m"),
    ("PNG", "16-Bit Picture (.png)", "Grey values, which other terrain tools read"),
)
_OF_ONE_FILE: Any = {"SKIP_SAVE"}


def _kind(operator: Any) -> int:
    kind = EXPORT_EXTENSIONS.get(Path(operator.filepath).suffix.lower(), "R32")
    return [item[0] for item in _FORMATS].index(kind)


def _set_kind(operator: Any, number: int) -> None:
    stem = operator.filepath
    if Path(stem).suffix.lower() in EXPORT_EXTENSIONS:
        stem = stem.rpartition(".")[0]
    operator.filepath = f"{stem}.{_FORMATS[number][0].lower()}"
    space: Any = bpy.context.space_data
    if space and space.type == "FILE_BROWSER":  # which would put its own name back
        space.params.filename = Path(operator.filepath).name


def _ground(context: Context) -> Any:
    """The active object, unless it is a region's water, or a build that is selected with its one terrain."""
    obj = active(context)
    if is_water(obj) and is_terrain(obj.parent):
        return obj.parent
    terrains = [*filter(is_terrain, list[Any](context.selected_objects))]
    return terrains[0] if len(terrains) == 1 and is_build(obj) else obj


class EXPORT_MESH_OT_height_field(Exporter):
    """Write the active object, as seen from above, as a region's terrain or a picture of heights"""

    bl_idname = "export_mesh.height_field"
    bl_label = "Export Height Field"
    filename_ext = ".r32"
    extensions = tuple(EXPORT_EXTENSIONS)

    filter_glob: StringProperty(default=";".join(f"*{ending}" for ending in extensions), options={"HIDDEN"})
    file_format: EnumProperty(
        name="Format",
        description="The kind of file, which is the ending of its name",
        items=_FORMATS,
        get=_kind,
        set=_set_kind,
        options={"HIDDEN", "SKIP_SAVE"},
    )
    columns: IntProperty(
        name="Columns",
        description="Samples from west to east. 0 keeps the terrain's own, or follows Rows",
        min=0,
        max=65536,
        options=_OF_ONE_FILE,
    )
    rows: IntProperty(
        name="Rows",
        description="Samples from south to north. 0 keeps the terrain's own, or follows Columns",
        min=0,
        max=65536,
        options=_OF_ONE_FILE,
    )
    undo_scale: BoolProperty(
        name="Undo Import Scale",
        description="Give a region's heights back without the vertical scale that it was imported with",
        default=True,
    )
    clamp: BoolProperty(
        name="Clamp", description="Level off the heights that the file cannot hold", options=_OF_ONE_FILE
    )
    black_height: FloatProperty(
        name="Black",
        description="The height that black stands for in a picture. Chosen to suit, while it equals White",
        min=-1e9,
        max=1e9,
        unit="LENGTH",
    )
    white_height: FloatProperty(
        name="White",
        description="The height that white stands for in a picture. OpenSimulator reads it as 128 m",
        min=-1e9,
        max=1e9,
        unit="LENGTH",
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.active_object, "Select the terrain first")

    def run(self, context: Context) -> None:
        from .exporting import export_height_field

        export_height_field(context, _ground(context), self.path(), self.given, report := Report())
        self.tell(report)

    def draw(self, context: Context) -> None:
        of_format = {"R32": (), "RAW": ("clamp",), "PNG": ("black_height", "white_height", "clamp")}
        draw_properties(
            self.layout, self, "file_format", "columns", "rows", "undo_scale", *of_format[self.file_format]
        )


class VIEW3D_PT_height_field(SidebarPanel):
    bl_label = "Terrain"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return is_terrain(active(context))

    def draw(self, context: Context) -> None:
        record = active_data(context).height_field
        facts = self.layout.column(align=True)
        facts.label(text=f"{record.columns:,} x {record.rows:,} samples")
        facts.label(text=f"Vertical scale {record.z_scale:.4g}")
        draw_properties(self.layout, record, "water_height")
        self.layout.operator(
            EXPORT_MESH_OT_height_field.bl_idname, text="Export Height Field...", icon="EXPORT"
        )
