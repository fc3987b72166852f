"""The Faces panel, which reads like the viewer's Texture tab."""

from typing import Any

import bpy

from ...geometry.prim.face_settings import ALL_SIDES
from ..interface import SidebarPanel, draw_pair, draw_properties, draw_wrapped, labelled
from .properties import chosen_number


class VIEW3D_PT_prim_faces(SidebarPanel):
    bl_label = "Faces"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        from .store import has_faces

        return has_faces(getattr(context.object, "data", None))

    def draw(self, context: bpy.types.Context) -> None:
        from .store import faces_of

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


def _draw_choice(layout: Any, context: bpy.types.Context, mesh: Any) -> None:
    row = layout.row(align=True)
    row.prop(context.window_manager, "prim_face_numbers", text="Numbers", toggle=True, icon="OVERLAY")
    row.operator("object.prim_faces_color", text="Colors", icon="COLOR")
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    grid.prop(mesh.prim_faces, "face", expand=True)


def _draw_look(layout: Any, context: bpy.types.Context, mesh: Any) -> None:
    from . import slots, store

    group, number, faces = mesh.prim_faces, chosen_number(mesh), store.faces_of(mesh)
    chosen = range(len(faces)) if number == ALL_SIDES else [number]
    own = [n for n in chosen if slots.own_material(mesh, n, faces[n])]
    if own:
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
    for name in ("color", "transparency", "glow", "shiny", "bump", "fullbright"):
        column.prop(group, name, slider=True)


def _draw_placement(layout: Any, group: Any) -> None:
    column = layout.column()
    draw_properties(column, group, "mapping", "rotation")
    if group.mapping == "PLANAR":
        draw_pair(column, group, "repeats_per_meter", "UV", "Repeats / m")
    else:
        draw_pair(column, group, "repeats", "UV")
    draw_pair(column, group, "offset", "UV")
