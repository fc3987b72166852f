"""Making an upload's objects, looking at them, and writing its files."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context

from ....errors import ShapeError
from ....formats.upload import SUFFIXES
from ....report import Report
from ...core import jobs, scene
from ...core.interface import draw_properties
from ...core.operators import Exporter, LongJob, Operator
from ...core.properties import mixin
from ...model.controls.upload import ALL_LEVELS, UPLOAD_CONTROLS
from ...model.kinds import active, has
from ...model.upload.links import high_of, highs_under, levels_of

_Settings = mixin({name: control() for name, control in UPLOAD_CONTROLS.items()})


def selected_highs(context: Context) -> list[Any]:
    """The uploads of the selection and of the active object, which may be hidden."""
    objects: list[Any] = [*context.selected_objects, context.object]
    return [*dict.fromkeys(high for obj in objects for high in highs_under(obj))]


class OBJECT_OT_mesh_upload_make(LongJob, Operator, _Settings):  # type: ignore[misc]
    """Make one lean mesh of the selection, with lower levels and physics. The selection stays as it is"""

    bl_idname = "object.mesh_upload_make"
    bl_label = "Make Uploadable"

    beside: BoolProperty(
        name="Place Beside", description="Put the result next to its source, not over it", default=True
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.mode == "OBJECT", "Switch to Object Mode") and cls.require(
            context.selected_objects, "Select prims, sculpts or meshes"
        )

    def invoke(self, context: Context, event: object) -> set[Any]:
        return context.window_manager.invoke_props_dialog(self, confirm_text="Make")

    def draw(self, context: Context) -> None:
        draw_properties(self.layout, self, *UPLOAD_CONTROLS, "beside")

    def run(self, context: Context) -> None:
        from .making import add_upload

        add_upload(context, self.given, report := Report())
        self.report_result(report.texts("INFO")[0], report.texts("WARNING"))


class _UploadOperator(Operator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.mode == "OBJECT", "Switch to Object Mode") and cls.require(
            highs_under(active(context)), "Select the result of Make Uploadable"
        )


class OBJECT_OT_mesh_upload_remake(LongJob, _UploadOperator):
    """Make the lower levels and the physics shape again from the high level. Those of your own stay"""

    bl_idname = "object.mesh_upload_remake"
    bl_label = "Remake Levels"

    def run(self, context: Context) -> None:
        from ....formats.linkset.model import Summary
        from ...model.upload.objects import remake_levels

        highs, summary = selected_highs(context), Summary()
        with jobs.progress(context, self.bl_label) as show:
            remake_levels(context, highs, summary, show)
        _show(context, highs, "high")
        self.report_result("Made the levels again", summary.lines())


class OBJECT_OT_mesh_upload_show(_UploadOperator):
    """Show this level of the selected uploads, and hide their others"""

    bl_idname = "object.mesh_upload_show"
    bl_label = "Show Level"

    level: EnumProperty(
        name="Level",
        description="Which to show",
        items=[(field.upper(), name, f"The {name.lower()} one") for field, name in ALL_LEVELS.items()],
    )

    def run(self, context: Context) -> None:
        _show(context, selected_highs(context), self.level.lower())


def _show(context: Context, highs: list[Any], field: str) -> None:
    from ...model.upload.objects import dress

    owner, in_view = high_of(active(context)), context.view_layer.objects
    family = {high: {"high": high} | levels_of(high) for high in highs}
    for high, levels in family.items():
        if not (levels[field] and in_view.get(levels[field].name) == levels[field]):
            raise ShapeError(
                f"{high.name} has no such level in this view layer. Choose one, or use Remake Levels"
            )
    for high, levels in family.items():
        shown = levels[field]
        for level in {level for level in levels.values() if level and in_view.get(level.name) == level}:
            level.hide_set(level != shown)
            level.select_set(level == shown)
        if (
            field not in ("high", "shape")
            and has(shown, "mesh_upload", "checksum")
            and scene.is_local(shown.data)
        ):
            dress(shown, high)
        if high == owner:  # the panel must still find its way to the upload
            in_view.active = shown if high_of(shown) == high else high


class EXPORT_SCENE_OT_mesh_upload(LongJob, Exporter, _Settings):  # type: ignore[misc]
    """Write the selection as a lean mesh with its levels and physics, for the viewer's mesh uploader"""

    bl_idname = "export_scene.mesh_upload"
    bl_label = "Export Mesh Upload"
    filename_ext = ".glb"
    extensions = SUFFIXES

    filter_glob: StringProperty(default=";".join(f"*{suffix}" for suffix in SUFFIXES), options={"HIDDEN"})
    use_selection: BoolProperty(
        name="Selected Only",
        description="Write the selected objects instead of the whole scene",
        default=True,
    )

    def run(self, context: Context) -> None:
        from ....formats import history
        from .exporting import upload_files

        path, report = self.path(), Report()
        objects: Any = context.selected_objects if self.use_selection else context.view_layer.objects
        history.note_written(upload_files(context, objects, path, self.given, report).write(), path)
        self.report_result(f"{path.name}: wrote {'. '.join(report.texts('INFO'))}", report.texts("WARNING"))

    def draw(self, context: Context) -> None:
        draw_properties(self.layout, self, "use_selection", *UPLOAD_CONTROLS)
        column = self.layout.column(align=True)
        column.label(text="The name's ending picks the format:", icon="INFO")
        for text in (".glb for glTF", ".dae for Collada"):
            column.label(text=text, icon="BLANK1")
