"""The Faces panel, which reads like the viewer's Texture tab."""

from typing import Any

import bpy
from bpy.types import Context, UILayout

from ....geometry.prim.face_settings import ALL_SIDES, LOOK
from ...core.interface import SidebarPanel, draw_pair, draw_properties, draw_wrapped, labelled
from ...model.controls.faces import FACE_CONTROLS
from ...model.kinds import active_data, has_faces
from ...model.types import Faces, Mesh


class VIEW3D_PT_prim_faces(SidebarPanel):
    bl_label = "Faces"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return has_faces(active_data(context))

    def draw(self, context: Context) -> None:
        from ...model.faces.store import chosen_number, faces_of

        mesh: Any = context.object.data
        layout: Any = self.layout
        if len(faces_of(mesh)) > 1:
            _draw_choice(layout, context, mesh)
        if mesh.is_editmode:
            draw_wrapped(layout, context, "Leave Edit Mode to change faces.", "EDITMODE_HLT")
            return
        _draw_look(layout, context, mesh)
        _draw_placement(layout, mesh.prim_faces)
        if chosen_number(mesh) == ALL_SIDES and len(set(faces_of(mesh))) > 1:
            draw_wrapped(layout, context, "The faces differ. These are the values of face 0.", "INFO")


def _draw_choice(layout: UILayout, context: Context, mesh: Mesh) -> None:
    row = layout.row(align=True)
    row.prop(context.window_manager, "prim_face_numbers", text="Numbers", toggle=True, icon="OVERLAY")
    row.operator("object.prim_faces_color", text="Colors", icon="COLOR")
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    grid.prop(mesh.prim_faces, "face", expand=True)


def _draw_look(layout: UILayout, context: Context, mesh: Mesh) -> None:
    from ...model.faces import slots, store

    group, number = mesh.prim_faces, store.chosen_number(mesh)
    if own := [n for n in slots.own_materials(mesh) if number in (n, ALL_SIDES)]:
        box = layout.box()
        which = f"face {own[0]}" if len(own) == 1 else f"faces {', '.join(map(str, own))}"
        draw_wrapped(box, context, f"Own material on {which}", "MATERIAL")
        box.operator("object.prim_face_restore").face = number
        return
    row = layout.row(align=True)
    row.prop_search(group, "texture", bpy.data, "images", text="", icon="IMAGE_DATA")
    text = "" if group.texture else "Open Texture"
    row.operator("object.prim_texture_open", text=text, icon="FILEBROWSER").face = number
    column = labelled(layout.column())
    for name in (name for name in FACE_CONTROLS if name in LOOK):
        column.prop(group, "transparency" if name == "alpha" else name, slider=True)


def _draw_placement(layout: UILayout, group: Faces) -> None:
    column = layout.column()
    draw_properties(column, group, "mapping", "rotation")
    if group.mapping == "PLANAR":
        draw_pair(column, group, "repeats_per_meter", "UV", "Repeats / m")
    else:
        draw_pair(column, group, "repeats", "UV")
    draw_pair(column, group, "offset", "UV")
