"""File > Export > Height Field."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context, Event

from ....formats.terrain.writers import EXPORT_EXTENSIONS
from ....report import Report
from ...core import jobs
from ...core.interface import draw_properties, draw_wrapped, labelled
from ...core.operators import Exporter, LongJob
from ...core.properties import mixin
from ...model.controls.terrain import OF_ONE_FILE, REGION_CONTROLS, SPLIT
from .choosing import chosen_ground, is_elevation_model, offer_own_water

_FORMATS = (
    ("R32", "OpenSimulator (.r32)", "Exact heights in metres"),
    ("RAW", "Raw Terrain (.raw)", "For Second Life, unless the terrain came from another kind, like Unity's"),
    ("PNG", "16-Bit Picture (.png)", "Grey values, which other terrain tools read"),
    ("OAR", "Region Archive (.oar)", "One region or several with their water, for OpenSimulator"),
    ("R16", "16-Bit Raw (.r16)", "Samples with no header, for Unity and Unreal"),
    ("TIF", "GeoTIFF (.tif)", "Exact heights in metres, with the place that the terrain came from"),
    ("EXR", "OpenEXR (.exr)", "Exact heights in a picture, for displacement and game engines"),
)
_TARGETS = (
    (
        "AUTO",
        "Automatic",
        "Make a real place into a region if the file is a region's. Keep all else as it is",
    ),
    ("REGION", "Region", "Fit the ground and its heights to a region of Second Life or OpenSimulator"),
    (
        "UNITY",
        "Unity",
        "Write 16-bit squares of a size that Unity takes, and the settings to import them with",
    ),
    (
        "UNREAL",
        "Unreal",
        "Write 16-bit squares of a size that Unreal takes, and the settings to import them with",
    ),
    ("PLAIN", "As It Is", "Keep the heights as they are, and stretch the ground over Columns and Rows"),
)
_REGION = {name: declare(options=OF_ONE_FILE) for name, declare in REGION_CONTROLS.items()}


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


class EXPORT_MESH_OT_height_field(LongJob, Exporter, mixin(_REGION)):  # type: ignore[misc]
    """Write the ground, as seen from above, as a region's terrain or as heights for other programs"""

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
    use_selection: BoolProperty(
        name="Selected Only",
        description="Write the selected terrains as one ground, instead of all that are shown",
        default=True,
    )
    target: EnumProperty(name="For", description="What the file is for", items=_TARGETS, options=OF_ONE_FILE)
    split: SPLIT(options=OF_ONE_FILE)
    columns: IntProperty(
        name="Columns",
        description="Samples from west to east in each file. 0 keeps the terrain's own, or follows Rows",
        min=0,
        max=65536,
        options=OF_ONE_FILE,
    )
    rows: IntProperty(
        name="Rows",
        description="Samples from south to north in each file. 0 keeps the terrain's own, or follows Columns",
        min=0,
        max=65536,
        options=OF_ONE_FILE,
    )
    undo_scale: BoolProperty(
        name="Undo Import Scale",
        description="Give a region or a GeoTIFF its heights back without the scale that it was imported with",
        default=True,
    )
    clamp: BoolProperty(
        name="Clamp", description="Level off the heights that the file cannot hold", options=OF_ONE_FILE
    )
    black_height: FloatProperty(
        name="Black",
        description="The height that black, or 0, stands for. Chosen to suit, while it equals White",
        min=-1e9,
        max=1e9,
        unit="LENGTH",
    )
    white_height: FloatProperty(
        name="White",
        description="The height that white, or the largest number, stands for. To OpenSimulator it is 128 m",
        min=-1e9,
        max=1e9,
        unit="LENGTH",
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.view_layer.objects, "Import or make a terrain first")

    def invoke(self, context: Context, event: Event) -> set[Any]:
        offer_own_water(self, context)
        return Exporter.invoke(self, context, event)

    def suggested_path(self, context: Context) -> Path:
        """OpenSimulator's console takes a space for the end of the name."""
        path = Exporter.suggested_path(self, context)
        return path.with_name(path.name.replace(" ", "_"))

    def run(self, context: Context) -> None:
        from ....formats import history
        from ...model.terrain.sampling import shown_land
        from .exporting import export_height_field

        path, report = self.path(), Report()
        land = shown_land(context, chosen_ground(context, report, self.use_selection))
        with jobs.progress(context, path.name) as show:
            history.note_written(export_height_field(land, path, self.given, report, show), path)
        self.tell(report)

    def draw(self, context: Context) -> None:
        kind = self.file_format
        draw_properties(self.layout, self, "file_format", "target", "use_selection", "split")
        sections = {"Samples": ["columns", "rows", "undo_scale"]}
        if self.target == "REGION" or kind == "OAR" or (self.target == "AUTO" and kind in ("R32", "RAW")):
            sections = {"Region": list(REGION_CONTROLS)} | sections
            if is_elevation_model(context):
                draw_wrapped(self.layout, context, "A real place is fitted to a region as set below", "INFO")
        if kind in ("PNG", "R16") or (kind == "RAW" and self.target != "REGION"):
            sections["Samples"] += ["black_height", "white_height"]
        sections["Samples"] += ["clamp"] * (kind in ("PNG", "R16", "RAW"))
        for title, names in sections.items():
            header, body = labelled(self.layout).panel(f"export_height_field_{title}")
            header.label(text=title)
            if body:
                draw_properties(body, self, *names)
