"""The Loop panel and the Add menu's entries."""

import bpy
from bpy.types import Context

from ...core.interface import SidebarPanel, draw_properties, draw_wrapped, labelled
from ...model.kinds import active, is_piece, loop_of
from ...model.types import Pattern
from .drawing import draw_shape, draw_turns, mismatch_text


class VIEW3D_MT_prim_loop_add(bpy.types.Menu):
    """Add a skirt, a necklace, or copies of any piece round an ellipse"""

    bl_label = "Skirt or Loop"

    def draw(self, context: Context) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        self.layout.operator("object.prim_skirt_add", text="Skirt", icon="MESH_CONE")
        self.layout.operator("object.prim_necklace_add", text="Necklace", icon="LINKED")
        self.layout.operator("object.prim_loop_add", text="Loop of Active Object", icon="MESH_CIRCLE")
        self.layout.separator()
        self.layout.operator("object.prim_mannequin_add", text="Mannequin", icon="USER")


class _LoopPanel(SidebarPanel):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return loop_of(active(context)) is not None


class VIEW3D_PT_prim_loop(_LoopPanel):
    bl_label = "Loop"

    def draw(self, context: Context) -> None:
        from ...model.loop.hanging import can_sway
        from ...model.loop.placing import is_moved

        settings = loop_of(active(context)).prim_loop
        if can_sway(settings):
            draw_properties(self.layout, settings, "length", "flexible")
        draw_shape(self.layout, settings)
        if settings.problem:  # below the sliders, so that they do not move under the pointer
            box = self.layout.box()
            box.alert = True
            draw_wrapped(box, context, settings.problem, "ERROR")
        if is_piece(active(context)) and is_moved(active(context)):
            box = self.layout.box()
            draw_wrapped(box, context, "This piece was moved by hand.", "INFO")
            box.operator("object.prim_loop_put_back", icon="LOOP_BACK")
        column = self.layout.column(align=True)
        column.operator("object.prim_loop_join", icon="MESH_DATA")
        column.operator("object.prim_loop_release", icon="UNLINKED")


class VIEW3D_PT_prim_loop_picture(_LoopPanel):
    bl_label = "Picture"
    bl_parent_id = "VIEW3D_PT_prim_loop"

    def draw(self, context: Context) -> None:
        settings, layout = loop_of(active(context)).prim_loop, self.layout
        layout.template_ID(settings, "picture", open="object.prim_loop_wrap")
        if settings.picture:
            labelled(layout)
            layout.row().prop(settings, "wrap", expand=True)
            layout.prop(settings, "picture_repeats")
            draw_wrapped(layout, context, mismatch_text(settings), "INFO")


class VIEW3D_PT_prim_loop_pieces(_LoopPanel):
    bl_label = "Pieces"
    bl_parent_id = "VIEW3D_PT_prim_loop"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Context) -> None:
        settings, layout = loop_of(active(context)).prim_loop, self.layout
        labelled(layout)
        for index, pattern in enumerate(settings.patterns):
            self.draw_pattern(pattern, index, f"Piece {index + 1}")
        layout.operator("object.prim_loop_piece_add", icon="ADD")
        self.draw_pattern(settings.pendant, -1, "Pendant")
        draw_turns(layout, settings)

    def draw_pattern(self, pattern: Pattern, index: int, label: str) -> None:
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
