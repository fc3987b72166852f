"""File > Export > Web Model."""

from typing import Any

from bpy.props import BoolProperty, FloatProperty, IntProperty, StringProperty
from bpy.types import Context

from ....report import Report
from ...core.interface import draw_properties
from ...core.operators import Exporter, LongJob


class EXPORT_SCENE_OT_web_model(LongJob, Exporter):
    """Write a small glTF file with few draw calls, for web pages and phones. Its parts can be recoloured"""

    bl_idname = "export_scene.web_model"
    bl_label = "Export Web Model"
    filename_ext = ".glb"

    filter_glob: StringProperty(default="*.glb", options={"HIDDEN"})
    use_selection: BoolProperty(
        name="Selected Only",
        description="Write the selected objects instead of the whole scene",
        default=True,
    )
    separate_files: BoolProperty(
        name="Separate Files",
        description="Write a file for each linkset or other object, and a list of their places",
    )
    texture_size: IntProperty(
        name="Texture Size",
        description="The longest side of a texture, in pixels. The ground's may be twice as long",
        default=1024,
        min=4,
        max=4096,
        subtype="PIXEL",
    )
    texture_megapixels: FloatProperty(
        name="Megapixels",
        description="The most pixels in all of a file's textures. The finest in the scene shrink first",
        default=64,
        min=0.01,
        max=4096,
        precision=0,
        step=100,
    )
    ground_error: FloatProperty(
        name="Ground Error",
        description="How far a terrain may move, in metres. 0 is a twentieth of a cell: 5 cm in a region",
        min=0,
        max=1000,
    )
    lights: BoolProperty(
        name="Lights", description="Write the lights too. Each slows a phone down", default=True
    )

    def run(self, context: Context) -> None:
        from ....formats import history
        from .exporting import web_files

        path, report = self.path(), Report()
        objects: Any = context.selected_objects if self.use_selection else context.view_layer.objects
        history.note_written(web_files(context, objects, path, self.given, report).write(), path)
        self.report_result(f"{path.name}: wrote {report.texts('INFO')[0]}", report.texts("WARNING"))

    def draw(self, context: Context) -> None:
        names = (
            "use_selection",
            "separate_files",
            "lights",
            "texture_size",
            "texture_megapixels",
            "ground_error",
        )
        draw_properties(self.layout, self, *names)
