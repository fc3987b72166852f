"""Changing faces."""

from bpy.props import EnumProperty, IntProperty, StringProperty
from bpy.types import Context

from ....geometry.prim.face_settings import ALL_SIDES, DATA_MAPS
from ...core import scene
from ...core.interface import show_in_solid_view
from ...core.operators import Operator, PictureChooser, absolute_path
from ...core.properties import control, mixin
from ...model.controls.faces import FACE_CONTROLS, PICTURES, field_value
from ...model.kinds import active_data, has_faces
from ...model.stored import refusal

# In sRGB, by face number.
NUMBER_COLORS = (
    *((0.90, 0.25, 0.22), (0.98, 0.65, 0.10), (0.96, 0.91, 0.30), (0.10, 0.66, 0.45), (0.38, 0.75, 0.95)),
    *((0.20, 0.36, 0.85), (0.70, 0.40, 0.85), (0.98, 0.70, 0.80), (0.62, 0.62, 0.62)),
)


_Controls = mixin({field: declare(options={"SKIP_SAVE"}) for field, declare in FACE_CONTROLS.items()})
_PATH_TIP = "The path of a picture, which is packed into the file; empty for none"
_Paths = mixin(
    {
        field: StringProperty(name=name, description=_PATH_TIP, subtype="FILE_PATH", options={"SKIP_SAVE"})
        for field, (name, _) in PICTURES.items()
    }
)
_FACE = control(
    IntProperty,
    "Face",
    "The face's number, or -1 for all sides",
    **{"default": ALL_SIDES, "soft_min": -1, "soft_max": 8, "options": {"SKIP_SAVE"}},
)


class _FaceOperator(Operator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        mesh = active_data(context)
        return (
            cls.require(has_faces(mesh), "Select a prim or a sculpt")
            and cls.require(not (reason := refusal(mesh)), f"The mesh cannot be changed: {reason}")
            and cls.require(not mesh.is_editmode, "Leave Edit Mode first")
        )

    def change(self, context: Context, number: int, paths: dict[str, str], **values: object) -> None:
        """`paths` has a file, or "" for none, for each picture that is to change."""
        from ...model import edits
        from ...model.faces import slots, textures

        mesh = active_data(context)
        own = slots.own_materials(mesh)
        with scene.rollback(["images"] if paths else []):
            for field, path in paths.items():
                is_data = field.removesuffix("_texture") in DATA_MAPS
                values[field] = path and textures.open_texture(absolute_path(path), is_data).name
            edits.change_face(mesh, number, **values)
        if any(paths.values()):
            show_in_solid_view(context, "TEXTURE")
        for face in (face for face in own if own[face] != mesh.materials[face]):
            self.report({"WARNING"}, f"Face {face} now shows its settings, in place of your own material")


class OBJECT_OT_prim_face_set(_FaceOperator, _Paths, _Controls):  # type: ignore[misc]
    """Change a face of the active prim or sculpt. Only the settings that are given change"""

    bl_idname = "object.prim_face_set"
    bl_label = "Set Prim Face"

    face: _FACE()

    def run(self, context: Context) -> None:
        is_given = self.properties.is_property_set
        values = {
            field: field_value(field, getattr(self, field)) for field in FACE_CONTROLS if is_given(field)
        }
        paths = {field: getattr(self, field) for field in PICTURES if is_given(field)}
        self.change(context, self.face, paths, **values)

    def draw(self, context: Context) -> None:
        for field in ("face", *PICTURES, *FACE_CONTROLS):
            if field == "face" or self.properties.is_property_set(field):
                self.layout.prop(self, field)


class OBJECT_OT_prim_texture_open(PictureChooser, _FaceOperator):
    """Open a picture and put it on the face"""

    bl_idname = "object.prim_texture_open"
    bl_label = "Open Texture"
    bl_options = {"UNDO", "INTERNAL"}

    face: _FACE()
    picture: EnumProperty(
        name="Picture",
        description="Which of the face's pictures this is to be",
        items=[(field, *texts) for field, texts in PICTURES.items()],
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def run(self, context: Context) -> None:
        self.change(context, self.face, {self.picture: self.filepath})


class OBJECT_OT_prim_faces_color(_FaceOperator):
    """Give each face the colour of its number"""

    bl_idname = "object.prim_faces_color"
    bl_label = "Color by Number"

    def run(self, context: Context) -> None:
        from ...model import edits
        from ...model.faces import slots, store

        own = slots.own_materials(mesh := active_data(context))
        for number in range(len(store.sides_of(mesh))):
            if number in own:
                self.report({"INFO"}, f"Face {number} keeps your own material")
            else:
                edits.change_face(mesh, number, color=NUMBER_COLORS[number % len(NUMBER_COLORS)])


class OBJECT_OT_prim_face_restore(_FaceOperator):
    """Take your own material off the face, which then shows its settings again"""

    bl_idname = "object.prim_face_restore"
    bl_label = "Use Face Settings"

    face: _FACE()

    def run(self, context: Context) -> None:
        from ...model import edits
        from ...model.faces import slots, store

        for number, face in enumerate(store.faces_of(mesh := active_data(context))):
            if self.face in (number, ALL_SIDES):
                slots.repaint(mesh, number, face)
        edits.finish(mesh)


CLASSES = (
    OBJECT_OT_prim_face_set,
    OBJECT_OT_prim_texture_open,
    OBJECT_OT_prim_faces_color,
    OBJECT_OT_prim_face_restore,
)
