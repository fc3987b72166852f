"""The Faces panel, which reads like the viewer's Texture tab."""

from typing import Any

import bpy
from bpy.types import Context, UILayout

from ....geometry.prim.face_settings import ALL_SIDES, PBR_MAPS
from ...core.interface import SidebarPanel, draw_pair, draw_properties, draw_wrapped, labelled
from ...model.controls.faces import PICTURES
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
        _draw_placement(layout, group)
        return
    plain = layout.column()
    plain.active = not group.pbr
    _draw_picture(plain, group, "", number)
    _draw_sliders(
        plain, group, "color", "transparency", "alpha_mode", *["alpha_cutoff"] * (group.alpha_mode == "MASK")
    )
    _draw_sliders(plain, group, "glow", "shiny", "bump", "fullbright")
    _draw_placement(plain, group)
    if body := _fold(layout, group, "maps", "Normal and Specular"):
        body.active = not group.pbr
        for name in ("normal", "specular"):
            _draw_picture(body, group, name, number)
        if store.faces_of(mesh)[max(number, 0)].specular:
            _draw_sliders(body, group, "specular_color", "gloss", "environment")
    if body := _fold(layout, group, "pbr"):
        _draw_pbr(body, group, number)
    if body := _fold(layout, group, "animation"):
        _draw_animation(body, group)


def _fold(layout: Any, group: Faces, name: str, title: str = "") -> Any:
    """A part that folds away. With no title, `name` is its switch. Returns its layout while that is shown."""
    header, body = layout.panel(f"prim_faces_{name}", default_closed=bool(title))
    if title:
        header.label(text=title)
        return body
    header.prop(group, name)
    return body if getattr(group, name) else None


def _draw_sliders(layout: UILayout, group: Faces, *names: str) -> None:
    column = labelled(layout.column())
    for name in names:
        column.prop(group, name, slider=True)


def _draw_picture(layout: UILayout, group: Faces, name: str, number: int) -> None:
    """`name` is a map's flat name, or empty for the texture."""
    field = f"{name}_texture".lstrip("_")
    is_set, label = bool(getattr(group, field)), PICTURES[field][0]
    if name:
        layout.label(text=label)
    row = layout.row(align=True)
    row.prop_search(group, field, bpy.data, "images", text="", icon="IMAGE_DATA")
    text = "" if is_set else "Open" if name else "Open Texture"
    button = row.operator("object.prim_texture_open", text=text, icon="FILEBROWSER")
    button.face, button.picture = number, field
    if name and is_set:
        column = layout.column()
        for pair in ("repeats", "offset"):
            draw_pair(column, group, f"{name}_{pair}", "UV")
        draw_properties(column, group, f"{name}_rotation")


def _draw_pbr(layout: UILayout, group: Any, number: int) -> None:
    alpha = {"OPAQUE": [], "BLEND": ["alpha"], "MASK": ["alpha", "alpha_cutoff"]}[group.pbr_alpha_mode]
    names = ("color", "metallic", "roughness", "emission", "alpha_mode", *alpha, "double_sided")
    _draw_sliders(layout, group, *(f"pbr_{name}" for name in names))
    for name in PBR_MAPS:
        _draw_picture(layout, group, f"pbr_{name}", number)


def _draw_animation(layout: UILayout, group: Any) -> None:
    grid = ("columns", "rows") if group.animation_kind == "FRAMES" else ()
    draw_properties(
        layout, group, *(f"animation_{name}" for name in ("kind", *grid, "start", "length", "rate"))
    )
    switches = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    for name in ("loop", "smooth", "reverse", "ping_pong"):
        switches.prop(group, f"animation_{name}", toggle=True)


def _draw_placement(layout: UILayout, group: Faces) -> None:
    column = layout.column()
    draw_properties(column, group, "mapping", "rotation")
    if group.mapping == "PLANAR":
        draw_pair(column, group, "repeats_per_meter", "UV", "Repeats / m")
    else:
        draw_pair(column, group, "repeats", "UV")
    draw_pair(column, group, "offset", "UV")
