"""The Features panel, which reads like the viewer's tab of that name."""

from typing import Any, cast

from bpy.types import Context, UILayout

from ...core import scene
from ...core.interface import SidebarPanel, draw_image_choice, draw_properties
from ...core.operators import Operator, PictureChooser, absolute_path
from ...model.controls.part import SECTIONS
from ...model.kinds import active, is_part
from ...model.stored import refusal


def _is_editable_part(context: Context) -> bool:
    return bool(context.object) and is_part(active(context)) and not refusal(active(context))


class OBJECT_OT_prim_projector_open(PictureChooser, Operator):
    """Open a picture for the prim's light to project"""

    bl_idname = "object.prim_projector_open"
    bl_label = "Open Picture"
    bl_options = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(_is_editable_part(context), "Select a prim of this file")

    def run(self, context: Context) -> None:
        from ...model.faces.textures import open_texture

        settings = active(context).linkset
        with scene.rollback(["images"]):
            settings.projector.texture = open_texture(absolute_path(self.filepath)).name
        settings.projector.enabled = settings.light.enabled = True


class VIEW3D_PT_prim_features(SidebarPanel):
    bl_label = "Features"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return bool(context.object) and is_part(active(context))

    def draw(self, context: Context) -> None:
        settings, layout = active(context).linkset, cast(Any, self.layout)
        names = [name for name in SECTIONS if name != "projector" or settings.light.enabled]
        switches = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name in sorted(names, key="projector".__eq__):
            switches.prop(getattr(settings, name), "enabled")
        for name in (name for name in names if getattr(settings, name).enabled):
            group, section = getattr(settings, name), SECTIONS[name]
            header, body = layout.panel(f"prim_features_{name}")
            header.label(text=section.switch.keywords["name"])
            if body and "texture" in section.controls:
                _draw_picture(body, group)
            if body:
                draw_properties(body, group, *(each for each in section.controls if "texture" not in each))


def _draw_picture(layout: UILayout, group: Any) -> None:
    row = layout.row(align=True)
    draw_image_choice(row, group.texture, "projector")
    row.operator(
        OBJECT_OT_prim_projector_open.bl_idname, text="" if group.texture else "Open", icon="FILEBROWSER"
    )
