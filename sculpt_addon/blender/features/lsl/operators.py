"""Writing, copying and pasting LSL."""

from typing import Any, cast

from bpy.props import BoolProperty, IntProperty, StringProperty
from bpy.types import Context

from ....errors import ShapeError
from ...core import scene
from ...core.operators import Exporter, Operator
from ...model.kinds import active, active_data, is_live

_SELECT = "Select a prim, sculpt, loop or linkset"


class _Options:
    reuse_keys: BoolProperty(
        name="Use Known UUIDs",
        description="Name imported pictures by UUID and do not write them: for the grid they came from",
    )
    move: BoolProperty(
        name="Region Position",
        description="Move the build to its position in the scene, instead of leaving it where it is rezzed",
    )


class EXPORT_SCENE_OT_lsl_script(Exporter, _Options):
    """Write scripts that rebuild the selected prim, sculpt, loop or linkset in-world, with their pictures"""

    bl_idname = "export_scene.lsl_script"
    bl_label = "Export LSL Script"

    filename_ext = ".lsl"
    filter_glob: StringProperty(default="*.lsl", options={"HIDDEN"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.selected_objects, _SELECT)

    def run(self, context: Context) -> None:
        from . import export

        self.report_result(*export.export_kit(context, self.path(), self.reuse_keys, self.move))


class OBJECT_OT_prim_copy_lsl(Operator, _Options):
    """Copy a script that rebuilds the selected prim, sculpt, loop or linkset in-world"""

    bl_idname = "object.prim_copy_lsl"
    bl_label = "Copy LSL Script"
    bl_options = set()

    number: IntProperty(
        name="Script",
        description="Which script to copy, when a large build takes several",
        default=1,
        min=1,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.selected_objects, _SELECT)

    def run(self, context: Context) -> None:
        from . import export

        kit = export.kit_of(context, "script", self.reuse_keys, self.move)
        scripts, manager = list(kit.scripts.values()), cast(Any, context.window_manager)
        if self.number > len(scripts):
            raise ShapeError(f"The build takes only {len(scripts)} script(s). Copy from the first again")
        manager.clipboard = scripts[self.number - 1]
        manager.prim_lsl_next = (self.number + 1) % (len(scripts) + 1)
        warnings = list(kit.warnings)
        if kit.pictures:
            warnings.append(f"It needs {len(kit.pictures)} file(s), which Export Script writes for upload")
        self.report_result(
            f"Copied script {self.number} of {len(scripts)}", warnings if self.number == 1 else []
        )


class OBJECT_OT_prim_paste_lsl(Operator):
    """Set the selected prim from rules or a script on the clipboard, or add one if none is selected"""

    bl_idname = "object.prim_paste_lsl"
    bl_label = "Paste from LSL"

    text: StringProperty(
        name="Text",
        description="A list, or a script with one in it; empty reads the clipboard",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.mode == "OBJECT", "Switch to Object Mode")

    def run(self, context: Context) -> None:
        from ....formats.lsl.reader import read_parameters
        from . import paste

        pasted = read_parameters(self.text or context.window_manager.clipboard)
        obj = active(context)
        if not (is_live(active_data(context)) and obj.select_get()):
            obj = paste.new_prim()
            scene.add_objects(context, [obj])
        for note in paste.apply(obj, pasted):
            self.report({"WARNING"}, note)


CLASSES = (EXPORT_SCENE_OT_lsl_script, OBJECT_OT_prim_copy_lsl, OBJECT_OT_prim_paste_lsl)
