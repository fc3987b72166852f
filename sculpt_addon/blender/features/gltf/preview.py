"""Preview in Browser: the viewer's page, with the selection inside it."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context

from ....errors import FileError, LimitError
from ....report import Report
from ...core.operators import Operator, absolute_path

PAGE = Path(__file__).with_name("viewer.html")
MODEL_SLOT = b'<script id="model" type="application/octet-stream">'
MAX_MODEL_BYTES = 256 << 20  # as text, it must fit in one of a browser's strings


class EXPORT_SCENE_OT_browser_preview(Operator):
    """Open the selection in a web browser, with a colour picker for each part. It needs no network"""

    bl_idname = "export_scene.browser_preview"
    bl_label = "Preview in Browser"
    bl_options = set()

    filepath: StringProperty(
        name="File Path",
        description="Where to keep the page. If empty, it lasts until Blender closes",
        subtype="FILE_PATH",
        options={"SKIP_SAVE"},
    )
    open_browser: BoolProperty(
        name="Open", description="Open the page once it is written", default=True, options={"SKIP_SAVE"}
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.view_layer.objects.selected[:1], "Select the objects to preview")

    def run(self, context: Context) -> None:
        import webbrowser

        path = absolute_path(self.filepath) if self.filepath else Path(bpy.app.tempdir, "preview.html")
        report = Report()
        write_page(context, [*context.view_layer.objects.selected], path, report)
        if self.open_browser and not webbrowser.open(path.as_uri()):
            report.warn("No browser could be started, so open it in one")
        self.report_result(f"The preview is {path}", report.texts("WARNING"))


def write_page(context: Context, objects: list[Any], path: Path, report: Report) -> None:
    import base64

    from ....formats.writing import write_file
    from .preview_model import preview_glb

    if not PAGE.is_file():
        raise FileError("The viewer's page has not been built in this checkout. Run scripts/viewer.py")
    model = preview_glb(context, objects, report)
    if len(model) > MAX_MODEL_BYTES:
        raise LimitError(
            f"A preview holds up to {MAX_MODEL_BYTES >> 20} MB, and the selection is {len(model) >> 20} MB. "
            "Select less, or export a web model and drop it on the page of a smaller preview"
        )
    write_file(path, PAGE.read_bytes().replace(MODEL_SLOT, MODEL_SLOT + base64.b64encode(model), 1))
