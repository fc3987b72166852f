"""The buttons that give a sculpt a texture to paint, and that bake one."""

from typing import Any

import bpy
from bpy.app.handlers import persistent
from bpy.props import EnumProperty
from bpy.types import Context

from ....report import Report
from ...core import scene
from ...core.interface import draw_properties, show_in_solid_view
from ...core.operators import LongJob, Operator
from ...core.selection import selection_with_children
from ...core.surfaces import SURFACE_TYPES
from ...model.controls.sculpt import TEXTURE_SIZE
from ...model.kinds import is_part, is_sculpt
from ...model.types import Object

_NO_SCULPT = "Select a sculpt that is built as a mesh"


def _is_paintable(obj: Any) -> bool:
    return obj is not None and obj.type == "MESH" and is_sculpt(obj.data) and obj.data.sculpt.build == "MESH"


def _sculpts(context: Context) -> list[Object]:
    """Those of the selection, or else the active one."""
    selected: list[Any] = [*filter(_is_paintable, selection_with_children(context))]
    return selected or [*filter(_is_paintable, list[Any]([context.object]))]


class _TextureMaker(LongJob):
    @classmethod
    def poll(cls: Any, context: Context) -> bool:
        return bool(cls.require(_is_paintable(context.object) or _sculpts(context), _NO_SCULPT))

    def chosen_side(self: Any) -> int | None:
        """Left alone, Texture Size follows the sculpts' pictures."""
        return int(self.texture_size) if self.properties.is_property_set("texture_size") else None

    def show(self: Any, context: Context, made: list[bpy.types.Image], report: Report) -> None:
        show_in_solid_view(context, "TEXTURE")
        if made:
            result = f"Made {made[0].name}" if len(made) == 1 else f"Made {len(made)} textures"
            self.report({"INFO"}, ". ".join([result, *report.texts("INFO")]))


class OBJECT_OT_sculpt_texture_add(_TextureMaker, Operator):
    """Paint on the sculpt. Each selected one that needs a texture gets one that looks as it does now"""

    bl_idname = "object.sculpt_texture_add"
    bl_label = "Add Texture to Paint"

    texture_size: TEXTURE_SIZE(options={"SKIP_SAVE"})

    def run(self, context: Context) -> None:
        from .textures import textures_to_paint

        scene.leave_edit_mode(context)
        made = textures_to_paint(context, _sculpts(context), self.chosen_side(), report := Report())
        self.show(context, made, report)
        if self.options.is_invoke and _is_paintable(context.object) and context.object in _sculpts(context):
            context.tool_settings.image_paint.mode = "MATERIAL"
            bpy.ops.object.mode_set(mode="TEXTURE_PAINT")


class OBJECT_OT_sculpt_texture_bake(_TextureMaker, Operator):
    """Bake each selected sculpt's material and shading into a texture, or those of other selected meshes"""

    bl_idname = "object.sculpt_texture_bake"
    bl_label = "Bake Texture"

    texture_size: TEXTURE_SIZE(options={"SKIP_SAVE"})
    shading: EnumProperty(
        name="Shading",
        description="The light and shadow that go into the texture",
        items=(
            ("OCCLUSION", "Ambient Occlusion", "Soft shadows in hollows and creases, which suit any light"),
            ("LIGHTS", "Scene Lights", "The light and shadow of the scene's lamps and world"),
            ("NONE", "None", "The material's colours alone"),
        ),
    )

    def invoke(self, context: Context, event: bpy.types.Event) -> set[Any]:
        from .textures import side_for

        self.texture_size = str(self.chosen_side() or side_for(_sculpts(context)))
        return context.window_manager.invoke_props_dialog(self, confirm_text="Bake")

    def draw(self, context: Context) -> None:
        draw_properties(self.layout, self, "texture_size", "shading")
        names = [obj.name for obj in _sources(context)]
        self.layout.label(text=f"From {', '.join(names) or 'its own material'}", icon="INFO", translate=False)

    def run(self, context: Context) -> None:
        from .textures import make_textures, side_for

        scene.leave_edit_mode(context)
        side, report = self.chosen_side() or side_for(_sculpts(context)), Report()
        made = make_textures(context, _sculpts(context), _sources(context), side, self.shading, report)
        self.show(context, made, report)


def _sources(context: Context) -> list[Object]:
    shown: list[Any] = selection_with_children(context)
    return [obj for obj in shown if obj.type in SURFACE_TYPES and not is_part(obj)]


@persistent
def pack_painted_textures(*_: object) -> None:
    """Blender does not save what was painted along with the file."""
    for image in (image for image in list[Any](bpy.data.images) if image.is_dirty):
        from ...model.sculpt.objects import MADE_FROM

        if image.packed_file and MADE_FROM in image and not image.library:
            image.pack()
