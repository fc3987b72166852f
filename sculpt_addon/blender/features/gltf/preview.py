"""Preview in Browser: the viewer's page, with the selection inside it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context

from ....errors import FileError, ShapeError, naming
from ...core.operators import Operator, absolute_path
from ...core.selection import outside_edit_mode, selection_with_children

PAGE = Path(__file__).with_name("viewer.html")
MODEL_SLOT = b'<script id="model" type="application/octet-stream">'
MAX_MODEL_BYTES = 256 << 20  # as text, it must fit in one of a browser's strings
_SHAPES = {"MESH", "CURVE", "SURFACE", "FONT"}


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
        write_page(context, selection_with_children(context), path)
        if self.open_browser and not webbrowser.open(path.as_uri()):
            self.report({"WARNING"}, f"No browser could be started. Open {path} in one")
        else:
            self.report({"INFO"}, f"The preview is {path}")


def write_page(context: Context, objects: list[bpy.types.Object], path: Path) -> None:
    import base64

    from ....formats.writing import write_file

    if not any(obj.type in _SHAPES or obj.instance_collection for obj in objects):
        raise ShapeError("The selection has no surface to show. Select a mesh")
    if not PAGE.is_file():
        raise FileError("The viewer's page has not been built in this checkout. Run scripts/viewer.py")
    model = base64.b64encode(_as_glb(context, objects))
    write_file(path, PAGE.read_bytes().replace(MODEL_SLOT, MODEL_SLOT + model, 1))


def _as_glb(context: Context, objects: list[bpy.types.Object]) -> bytes:
    import tempfile

    from ....formats.files import read_file
    from ....formats.metadata import strip_gltf

    if "io_scene_gltf2" not in context.preferences.addons:
        raise FileError("Blender's glTF add-on is off. Turn it on in Preferences > Add-ons")
    rigs = [rig for obj in objects if (rig := obj.find_armature())]
    # Applying modifiers drops shape keys, so it is done only when it changes something.
    apply = any(modifier.type != "ARMATURE" for obj in objects for modifier in obj.modifiers)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "preview.glb")
        with outside_edit_mode(context), _also_selected([*objects, *rigs]), _all_parts(context):
            try:
                bpy.ops.export_scene.gltf(
                    filepath=str(path), use_selection=True, use_active_scene=True, export_apply=apply
                )
            except RuntimeError as error:
                raise FileError(str(error).removeprefix("Error: ").strip()) from error
        with naming("The exported selection"):
            if path.is_file():
                strip_gltf(path)
            return read_file(path, MAX_MODEL_BYTES)


@contextmanager
def _also_selected(objects: list[bpy.types.Object]) -> Iterator[None]:
    added = [obj for obj in objects if obj.visible_get() and not obj.select_get()]
    try:
        for obj in added:
            obj.select_set(True)
        yield
    finally:
        for obj in added:
            obj.select_set(False)


@contextmanager
def _all_parts(context: Context) -> Iterator[None]:
    scene = context.scene
    unticked = [option for option in ("gltf_face_maps", "gltf_vertex_groups") if not getattr(scene, option)]
    try:
        for option in unticked:
            setattr(scene, option, True)
        yield
    finally:
        for option in unticked:
            setattr(scene, option, False)
