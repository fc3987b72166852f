"""The Loop panel and the Add menu's entries."""

from typing import Any

import bpy

from ..interface import SidebarPanel, draw_wrapped
from . import controls
from .operators import mismatch_text
from .properties import loop_of


class VIEW3D_MT_prim_loop_add(bpy.types.Menu):
    bl_label = "Prim Loop"

    def draw(self, context: Any) -> None:
        self.layout.operator("object.prim_skirt_add", text="Skirt", icon="MESH_CONE")
        self.layout.operator("object.prim_necklace_add", text="Necklace", icon="LINKED")
        self.layout.operator("object.prim_loop_add", text="Loop of Active Object", icon="MESH_CIRCLE")


def draw_add_menu(menu: Any, context: Any) -> None:
    menu.layout.menu(VIEW3D_MT_prim_loop_add.__name__, icon="MESH_CIRCLE")


class _LoopPanel(SidebarPanel):
    @classmethod
    def poll(cls, context: Any) -> bool:
        return loop_of(context.object) is not None


class VIEW3D_PT_prim_loop(_LoopPanel):
    bl_label = "Loop"

    def draw(self, context: Any) -> None:
        settings = loop_of(context.object).prim_loop
        controls.draw_shape(self.layout, settings)
        if settings.problem:  # below the sliders, so that they do not move under the pointer
            box = self.layout.box()
            box.alert = True
            draw_wrapped(box, context, settings.problem, "ERROR")
        column = self.layout.column(align=True)
        column.operator("object.prim_loop_join", icon="MESH_DATA")
        column.operator("object.prim_loop_release", icon="UNLINKED")


class VIEW3D_PT_prim_loop_picture(_LoopPanel):
    bl_label = "Picture"
    bl_parent_id = "VIEW3D_PT_prim_loop"

    def draw(self, context: Any) -> None:
        settings, layout = loop_of(context.object).prim_loop, self.layout
        layout.template_ID(settings, "picture", open="object.prim_loop_wrap")
        if settings.picture:
            layout.use_property_split, layout.use_property_decorate = True, False
            layout.row().prop(settings, "wrap", expand=True)
            layout.prop(settings, "picture_repeats")
            draw_wrapped(layout, context, mismatch_text(settings), "INFO")


class VIEW3D_PT_prim_loop_pieces(_LoopPanel):
    bl_label = "Pieces"
    bl_parent_id = "VIEW3D_PT_prim_loop"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        settings, layout = loop_of(context.object).prim_loop, self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        for index, pattern in enumerate(settings.patterns):
            self.draw_pattern(pattern, index, f"Piece {index + 1}")
        layout.operator("object.prim_loop_piece_add", icon="ADD")
        self.draw_pattern(settings.pendant, -1, "Pendant")
        controls.draw_turns(layout, settings)

    def draw_pattern(self, pattern: Any, index: int, label: str) -> None:
        row = self.layout.row(align=True)
        row.prop(pattern, "source", text=label, placeholder=pattern.mesh.name if pattern.mesh else "Object")
        if index >= 0 or pattern.mesh:
            row.operator("object.prim_loop_piece_remove", text="", icon="REMOVE").index = index


CLASSES = (
    VIEW3D_MT_prim_loop_add,
    VIEW3D_PT_prim_loop,
    VIEW3D_PT_prim_loop_picture,
    VIEW3D_PT_prim_loop_pieces,
)
