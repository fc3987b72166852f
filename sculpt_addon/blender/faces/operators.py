"""Changing faces."""

from typing import Any

import bpy
from bpy.props import IntProperty, StringProperty

from ...geometry.prim.face_settings import ALL_SIDES, BUMPS, SHINY
from .. import scene
from ..interface import show_in_solid_view
from ..live.state import is_local
from ..operator_base import Operator, PictureChooser, absolute_path
from .properties import FIELDS

# In sRGB, by face number.
NUMBER_COLORS = (
    *((0.90, 0.25, 0.22), (0.98, 0.65, 0.10), (0.96, 0.91, 0.30), (0.10, 0.66, 0.45), (0.38, 0.75, 0.95)),
    *((0.20, 0.36, 0.85), (0.70, 0.40, 0.85), (0.98, 0.70, 0.80), (0.62, 0.62, 0.62)),
)


def _option(field: str) -> Any:
    kind, options = FIELDS[field]
    return kind(**options, options={"SKIP_SAVE"})


def _face_option() -> Any:
    tip = "The face's number, or -1 for all sides"
    return IntProperty(
        name="Face", description=tip, default=ALL_SIDES, soft_min=-1, soft_max=8, options={"SKIP_SAVE"}
    )


class _FaceOperator(Operator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        from .store import has_faces

        mesh: Any = getattr(context.object, "data", None)
        return (
            cls.require(has_faces(mesh), "Select a prim or a sculpt")
            and cls.require(is_local(mesh), "The mesh is linked from another file. Make it local first")
            and cls.require(not mesh.is_editmode, "Leave Edit Mode first")
        )

    def change(self, context: bpy.types.Context, number: int, texture: str | None, **values: Any) -> None:
        """`texture` is a file's path, "" for no texture, or None to leave it."""
        from . import settings, slots, textures

        obj: Any = context.object
        own = [slots.own_material(obj.data, n, face) for n, face in enumerate(settings.faces_of(obj.data))]
        with scene.rollback():
            if texture is not None:
                values["texture"] = texture and textures.open_texture(absolute_path(texture)).name
            settings.change_face(obj, number, **values)
        if texture:
            show_in_solid_view(context, "TEXTURE")
        for face, (material, now) in enumerate(zip(own, obj.data.materials, strict=False)):
            if material is not None and material != now:
                self.report({"WARNING"}, f"Face {face} now shows its settings, in place of your own material")


class OBJECT_OT_prim_face_set(_FaceOperator):
    """Change a face of the active prim or sculpt. Only the settings that are given change"""

    bl_idname = "object.prim_face_set"
    bl_label = "Set Prim Face"

    face: _face_option()
    texture: StringProperty(
        name="Texture",
        description="The path of a picture, which is packed into the file; empty for none",
        subtype="FILE_PATH",
        options={"SKIP_SAVE"},
    )
    mapping: _option("mapping")
    repeats: _option("repeats")
    offset: _option("offset")
    rotation: _option("rotation")
    color: _option("color")
    alpha: _option("alpha")
    shiny: _option("shiny")
    fullbright: _option("fullbright")
    bump: _option("bump")
    glow: _option("glow")

    def run(self, context: bpy.types.Context) -> None:
        values = {field: getattr(self, field) for field in FIELDS if self.properties.is_property_set(field)}
        for field, names in ("shiny", SHINY), ("bump", BUMPS):
            if field in values:
                values[field] = names.index(values[field])
        for field in values.keys() & {"repeats", "offset", "color"}:
            values[field] = tuple(values[field])
        texture = self.texture if self.properties.is_property_set("texture") else None
        self.change(context, self.face, texture, **values)


class OBJECT_OT_prim_texture_open(PictureChooser, _FaceOperator):
    """Open a picture and put it on the face"""

    bl_idname = "object.prim_texture_open"
    bl_label = "Open Texture"
    bl_options = {"UNDO", "INTERNAL"}

    face: _face_option()

    def run(self, context: bpy.types.Context) -> None:
        self.change(context, self.face, self.filepath)


class OBJECT_OT_prim_faces_color(_FaceOperator):
    """Give each face the colour of its number"""

    bl_idname = "object.prim_faces_color"
    bl_label = "Color by Number"

    def run(self, context: bpy.types.Context) -> None:
        from . import settings, slots

        obj: Any = context.object
        for number, face in enumerate(settings.faces_of(obj.data)):
            if slots.own_material(obj.data, number, face):
                self.report({"INFO"}, f"Face {number} keeps your own material")
            else:
                settings.change_face(obj, number, color=NUMBER_COLORS[number % len(NUMBER_COLORS)])


class OBJECT_OT_prim_face_restore(_FaceOperator):
    """Take your own material off the face, which then shows its settings again"""

    bl_idname = "object.prim_face_restore"
    bl_label = "Use Face Settings"

    face: _face_option()

    def run(self, context: bpy.types.Context) -> None:
        from ..live import sharing
        from . import settings, slots

        obj: Any = context.object
        sharing.separate(obj)
        for number, face in enumerate(settings.faces_of(obj.data)):
            if self.face in (number, ALL_SIDES):
                slots.repaint(obj.data, number, face)


CLASSES = (
    OBJECT_OT_prim_face_set,
    OBJECT_OT_prim_texture_open,
    OBJECT_OT_prim_faces_color,
    OBJECT_OT_prim_face_restore,
)
