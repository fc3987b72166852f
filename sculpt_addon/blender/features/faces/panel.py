"""The Faces panel, which reads like the viewer's Texture tab and edits every selected prim."""

from itertools import islice
from typing import Any

import bpy
from bpy.types import Context, UILayout

from ....geometry.prim.face_settings import ALL_SIDES, PBR_MAPS, FaceSettings, value_of
from ...core.interface import SidebarPanel, draw_image_choice, draw_row, draw_wrapped, mark_differing
from ...model.controls.faces import PICTURES
from ...model.kinds import has_faces, is_piece
from ...model.properties.face_views import STANDS_FOR
from ...model.selected import MOST_COMPARED, chosen_faces, counted, first_selected
from .picking import PickTool, is_picking


class VIEW3D_MT_prim_faces(bpy.types.Menu):
    """More things to do with the chosen faces"""

    bl_label = "Face Tools"

    def draw(self, context: Context) -> None:
        layout: Any = self.layout
        layout.operator_context = "INVOKE_DEFAULT"
        layout.operator("object.prim_faces_align", icon="UV")
        layout.operator("object.prim_texture_replace", text="Replace Texture...", icon="FILE_REFRESH")
        layout.separator()
        layout.operator("object.prim_faces_color", icon="COLOR").use_selection = True
        layout.prop(context.window_manager, "prim_face_numbers")


class VIEW3D_PT_prim_faces(SidebarPanel):
    bl_label = "Faces"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return first_selected(context, has_faces) is not None

    def draw_header_preset(self, context: Context) -> None:
        chosen = [*islice(chosen_faces(context), MOST_COMPARED + 1)]
        if len(chosen) > 1:
            self.layout.label(text=counted(len(chosen), "prim"))

    def draw(self, context: Context) -> None:
        from ...model.faces import slots, store

        chosen, layout = dict(islice(chosen_faces(context), MOST_COMPARED)), self.layout
        view: Any = context.scene.selected_faces
        first, numbers = next(iter(chosen.items()))
        _draw_choice(layout.column(), context, view)
        if first.data.is_editmode:
            draw_wrapped(layout, context, "Leave Edit Mode to change faces.", "EDITMODE_HLT")
            return
        faces = dict.fromkeys(
            face
            for obj, own in chosen.items()
            for number, face in enumerate(store.faces_of(obj.data))
            if number in own or ALL_SIDES in own
        )
        form = _Form(view, [*faces])
        if own := [n for n in slots.own_materials(first.data) if n in numbers or ALL_SIDES in numbers]:
            box = layout.box()
            which = f"face {own[0]}" if len(own) == 1 else f"faces {', '.join(map(str, own))}"
            draw_wrapped(box, context, f"Own material on {which}", "MATERIAL")
            box.operator("object.prim_face_restore").use_selection = True
            form.placement(layout.column())
        elif _is_wrapped(first):
            draw_wrapped(layout, context, "The loop's Picture sets the texture.", "INFO")
            form.look(layout, has_texture=False)
        else:
            form.look(layout)


def _is_wrapped(obj: Any) -> bool:
    """Whether a loop's picture would replace any texture and placement that the prim was given."""
    return is_piece(obj) and obj.prim_loop_piece.column >= 0 and bool(obj.parent.prim_loop.picture)


def _draw_choice(layout: Any, context: Context, view: Any) -> None:
    row = layout.row(align=True)
    is_on = is_picking(context)
    tool = row.operator("wm.tool_set_by_id", text="Click Faces", icon="RESTRICT_SELECT_OFF", depress=is_on)
    tool.name = "builtin.select_box" if is_on else PickTool.bl_idname
    row.operator("object.prim_face_copy", text="", icon="COPYDOWN").use_selection = True
    row.operator("object.prim_face_paste", text="", icon="PASTEDOWN").use_selection = True
    row.prop(context.window_manager, "prim_face_numbers", text="", icon="LINENUMBERS_ON")
    row.menu(VIEW3D_MT_prim_faces.__name__, text="", icon="DOWNARROW_HLT")
    layout.row(align=True).prop(view, "face", expand=True)


class _Form:
    """The rows for a face's values. Those in which `faces` differ are marked."""

    def __init__(self, view: Any, faces: list[FaceSettings]) -> None:
        self.view, self.faces = view, faces

    def __contains__(self, name: object) -> bool:
        field = STANDS_FOR.get(str(name), str(name))
        is_switch = field in ("pbr", "animation")
        values = (value_of(face, field) for face in self.faces)
        return len({*map(bool, values)} if is_switch else {*values}) > 1

    def look(self, layout: Any, has_texture: bool = True) -> None:
        view, plain = self.view, layout.column()
        plain.active = not view.pbr
        if has_texture:
            self._picture(plain, "")
        self._rows(plain, "color", "transparency")
        if has_texture:
            self.placement(plain)
        if body := _fold(layout, "more", "Alpha, Shine and Maps"):
            body.active = not view.pbr
            self._rows(body, "alpha_mode", *["alpha_cutoff"] * (view.alpha_mode == "MASK"))
            self._rows(body, "glow", "fullbright", "shiny", "bump")
            for name in ("normal", "specular"):
                self._picture(body, name)
            if self.faces[0].specular:
                self._rows(body, "specular_color", "gloss", "environment")
        switches = layout.row()
        for name in ("pbr", "animation"):
            (row := switches.row(align=True)).prop(view, name)
            mark_differing(row, view, name, self)
        if view.pbr and (body := _fold(layout, "pbr", "PBR Material", is_closed=False)):
            self._pbr(body)
        if view.animation and (body := _fold(layout, "animation", "Animation", is_closed=False)):
            self._animation(body)

    def placement(self, layout: UILayout) -> None:
        if self.view.mapping == "PLANAR":
            draw_row(layout, self.view, "repeats_per_meter", "UV", "Repeats / m", self)
        else:
            self._rows(layout, "repeats")
        self._rows(layout, "offset", "rotation", "mapping")

    def _rows(self, layout: UILayout, *names: str) -> None:
        for name in names:
            draw_row(layout, self.view, name, "UV" * name.endswith(("repeats", "offset")), differing=self)

    def _picture(self, layout: Any, name: str) -> None:
        """`name` is a map's flat name, or empty for the texture."""
        field = f"{name}_texture".lstrip("_")
        is_set = bool(getattr(self.view, field))
        if name:
            layout.label(text=PICTURES[field][0])
        row = layout.row(align=True)
        draw_image_choice(row, getattr(self.view, field), field)
        button = row.operator("object.prim_texture_open", text="" if is_set else "Open", icon="FILEBROWSER")
        button.use_selection, button.picture = True, field
        mark_differing(row, self.view, field, self)
        if name and is_set:
            self._rows(layout, *(f"{name}_{each}" for each in ("repeats", "offset", "rotation")))

    def _pbr(self, layout: UILayout) -> None:
        alpha = {"OPAQUE": [], "BLEND": ["alpha"], "MASK": ["alpha", "alpha_cutoff"]}[
            self.view.pbr_alpha_mode
        ]
        names = ("color", "metallic", "roughness", "emission", "alpha_mode", *alpha, "double_sided")
        self._rows(layout, *(f"pbr_{name}" for name in names))
        for name in PBR_MAPS:
            self._picture(layout, f"pbr_{name}")

    def _animation(self, layout: UILayout) -> None:
        grid = ("columns", "rows") if self.view.animation_kind == "FRAMES" else ()
        self._rows(layout, *(f"animation_{name}" for name in ("kind", *grid, "start", "length", "rate")))
        switches = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name in ("loop", "smooth", "reverse", "ping_pong"):
            (row := switches.row(align=True)).prop(self.view, f"animation_{name}", toggle=True)
            mark_differing(row, self.view, f"animation_{name}", self)


def _fold(layout: Any, name: str, title: str, is_closed: bool = True) -> Any:
    """A part that folds away. Returns its layout while it is open."""
    header, body = layout.panel(f"prim_faces_{name}", default_closed=is_closed)
    header.label(text=title)
    return body and body.column()
