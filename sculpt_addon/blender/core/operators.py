"""What all our operators share: error reports, long jobs, file dialogs, and importing many files."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import bpy
from bpy.props import CollectionProperty, StringProperty

from ...errors import FileError, PrimwrightError, naming
from ...report import Report
from . import jobs, scene
from .properties import Options

if TYPE_CHECKING:  # the stubs of the two helpers say that their methods return nothing
    ExportHelper: Any
    ImportHelper: Any
else:
    from bpy_extras.io_utils import ExportHelper, ImportHelper

PICTURE_EXTENSIONS = tuple(".png .tga .bmp .jpg .jpeg .tif .tiff .webp .jp2 .j2c .j2k .jpc".split())  # noqa: SIM905


class Operator(bpy.types.Operator):
    """Subclasses write `run`. Our errors become reports; bugs keep their tracebacks."""

    if TYPE_CHECKING:
        layout: bpy.types.UILayout

    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    def execute(self, context: bpy.types.Context) -> set[Any]:
        with jobs.unbroken():  # in case a job called this operator
            return self.reporting(lambda: self.run(context))

    def reporting(self, work: Callable[[], None]) -> set[Any]:
        try:
            work()
        except PrimwrightError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    @property
    def given(self) -> Options:
        """The operator's properties, for the plain functions that do its work."""
        return cast(Options, self.properties)

    def tell(self, report: Report, subject: str = "") -> None:
        for level, line in report.lines:
            self.report({level}, f"{subject}: {line}" if subject else line)

    def report_result(self, result: str, warnings: Sequence[str]) -> None:
        """On one line, because the status bar shows only the last report."""
        self.report({"WARNING" if warnings else "INFO"}, ". ".join([result, *warnings]))

    @classmethod
    def require(cls, condition: object, reason: str) -> bool:
        """For `poll`: whether `condition` holds, with `reason` on the disabled button if not."""
        if not condition:
            cls.poll_message_set(reason)
        return bool(condition)


class LongJob:
    """A mix-in, named before Operator. Started from the interface, `run` shows progress and stops on Esc.

    Scripts and the redo panel need their result at once, so for them it runs to the end.
    """

    def execute(self: Any, context: bpy.types.Context) -> set[Any]:
        is_redo = self.options.is_repeat or self.options.is_repeat_last
        if (
            bpy.app.background
            or not context.window
            or not self.options.is_invoke
            or is_redo
            or jobs.Job.running
        ):
            return Operator.execute(self, context)

        def work() -> None:
            with jobs.undone_unless_finished(context):
                self.run(context)

        self._job = jobs.Job(context, self, lambda: self.reporting(work))
        return {"RUNNING_MODAL"}

    def modal(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        result: set[Any] = self._job.handle(event)
        if self._job.was_stopped:
            self.report({"INFO"}, f"{self.bl_label} was stopped. Nothing has changed")
        return result

    def cancel(self: Any, context: bpy.types.Context) -> None:
        if hasattr(self, "_job"):  # closing a dialog cancels too
            self._job.abandon()


class PictureChooser:
    """A mix-in, named before Operator, that asks for one picture in the file browser."""

    filepath: StringProperty(name="File Path", description="The picture", subtype="FILE_PATH")
    filter_glob: StringProperty(
        default=";".join(f"*{ending}" for ending in PICTURE_EXTENSIONS), options={"HIDDEN"}
    )

    def invoke(self: Any, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}


class _ChosenFiles(ImportHelper):
    """Apart, because Blender inherits properties only from classes that are not operators."""

    filepath: StringProperty(
        name="File Path",
        description="The file to import",
        subtype="FILE_PATH",
        options={"SKIP_PRESET", "HIDDEN"},  # remembered, so that the browser opens where it last was
    )
    files: CollectionProperty(
        description="Names of several files in the directory",
        type=bpy.types.OperatorFileListElement,
        options={"SKIP_SAVE", "HIDDEN"},
    )
    directory: StringProperty(
        description="The folder that holds the files", subtype="DIR_PATH", options={"SKIP_SAVE", "HIDDEN"}
    )


class Importer(Operator, _ChosenFiles):
    """Subclasses write `load`. One bad file does not stop the others."""

    bl_options = {"REGISTER", "UNDO", "PRESET"}

    def load(self, context: bpy.types.Context, path: Path, report: Report) -> list[Any]:
        """Make one file's objects, placed about the origin. What is said gets the file's name in front.

        In place of an object may stand a function that makes it once all the files are loaded: Blender
        searches every object each time an image or a material slot is added.

        Read the file before making anything, or work inside `scene.rollback()`.
        """
        raise NotImplementedError

    def finish(self, context: bpy.types.Context, objects: list[bpy.types.Object]) -> None:
        """Called once, when the objects of all the files are in the scene."""

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        return self.invoke_popup(context)  # a dialog of options after a drop, else the file browser

    def paths(self) -> list[Path]:
        names = [file.name for file in self.files if file.name]
        if names:
            folder = absolute_path(self.directory) if self.directory else absolute_path(self.filepath).parent
            return [folder / name for name in names]
        if not self.filepath or self.filepath == self.directory:
            raise FileError("No file was chosen. Choose one, or press A in the browser for the whole folder")
        return [absolute_path(self.filepath)]

    def run(self, context: bpy.types.Context) -> None:
        paths = self.paths()
        loaded: list[Any] = []
        failures: list[str] = []
        reports: list[tuple[Report, str]] = []
        with scene.rollback(), jobs.progress(context, self.bl_label) as show:
            for done, path in enumerate(paths):
                show(done / len(paths))
                try:
                    with naming(path.name):
                        loaded += self.load(context, path, report := Report())
                    reports.append((report, path.name))
                except PrimwrightError as error:
                    failures.append(str(error))
            if len(failures) == len(paths):
                raise FileError("\n".join(failures))
            objects = [each() if callable(each) else each for each in loaded]
            scene.leave_edit_mode(context)
            scene.add_objects(context, objects)
            self.finish(context, objects)
        for told in reports:
            self.tell(*told)
        for failure in failures:
            self.report({"WARNING"}, failure)


class Exporter(Operator, ExportHelper):
    """Subclasses write `run`, and set `filename_ext` or `extensions`."""

    bl_options = {"PRESET"}
    extensions: tuple[str, ...] = ()  # endings that a typed name may keep, besides `filename_ext`

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if not self.properties.is_property_set("filepath"):
            self.filepath = str(self.suggested_path(context))
        return ExportHelper.invoke(self, context, event)

    def suggested_path(self, context: bpy.types.Context) -> Path:
        """Named after what is written, in the folder and format of the last export."""
        from ...formats.files import safe_stem

        last, obj = Path(self.filepath or bpy.data.filepath), context.active_object
        is_alone = obj and all(obj in (other, other.parent) for other in context.selected_objects)
        stem = safe_stem(obj.name) if is_alone else Path(bpy.data.filepath).stem or "untitled"
        suffix = last.suffix if last.suffix in self.extensions else self.filename_ext
        return last.parent / (stem + suffix)

    def check(self, context: bpy.types.Context) -> bool:
        """Add the ending to a typed name. Blender's own would replace whatever follows the last dot."""
        from ...formats.files import without_picture_ending

        has_ending = self.filepath.lower().endswith((*self.extensions, self.filename_ext))
        if has_ending or not bpy.path.basename(self.filepath):
            return False
        self.filepath = without_picture_ending(self.filepath).rstrip(".") + self.filename_ext
        return True

    def path(self) -> Path:
        if not self.filepath:
            raise FileError("No file was chosen. Type a name to write to")
        return absolute_path(self.filepath)


def absolute_path(path: str) -> Path:
    """A path as Blender writes it, where // is the .blend's folder."""
    return Path(bpy.path.abspath(path)).absolute()
