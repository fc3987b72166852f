"""Changing faces: of the active prim, or with `use_selection` those that are chosen in the Faces panel."""

from functools import cache

from bpy.props import BoolProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import Context

from ....errors import ShapeError
from ....geometry.prim.face_settings import ALL_SIDES, DATA_MAPS
from ...core import scene
from ...core.interface import show_in_solid_view
from ...core.operators import Operator, PictureChooser, absolute_path
from ...core.properties import mixin
from ...model import selected
from ...model.controls.faces import FACE_CONTROLS, PICTURES, field_value
from ...model.kinds import active, active_data, has_faces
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


class FaceChoice:
    """A mix-in, named before FaceOperator."""

    face: IntProperty(
        name="Face",
        description="The face's number, or -1 for all sides",
        **{"default": ALL_SIDES, "soft_min": -1, "soft_max": 8, "options": {"SKIP_SAVE"}},
    )
    use_selection: BoolProperty(
        name="Selected",
        description="Act on every selected prim: on the given face, or else on those of the Faces panel",
        options={"SKIP_SAVE"},
    )


class FaceOperator(Operator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        first = (
            active(context)
            if has_faces(active_data(context))
            else selected.first_selected(context, has_faces)
        )
        return (
            cls.require(first, "Select a prim or a sculpt")
            and cls.require(not (reason := refusal(first.data)), f"The mesh cannot be changed: {reason}")
            and cls.require(not first.data.is_editmode, "Leave Edit Mode first")
        )

    def chosen(self, context: Context, is_read_only: bool = False) -> selected.Chosen:
        from ...model.faces.store import sides_of

        number = self.given.face
        if not self.given.use_selection:
            if not has_faces(active_data(context)):
                raise ShapeError("The active object is no prim or sculpt. Click one, or give use_selection")
            return {active(context): [number]}
        chosen = dict(selected.chosen_faces(context))
        if self.given.is_property_set("face"):
            objects = selected.selected(context, has_faces)
            chosen = {obj: [number] for obj in objects if number < len(sides_of(obj.data))}
        chosen = {
            obj: numbers for obj, numbers in chosen.items() if is_read_only or selected.is_editable(obj)
        }
        if not chosen:
            raise ShapeError(f"No selected prim that can be changed has face {number}. Choose another")
        return chosen

    def change(self, context: Context, paths: dict[str, str], **values: object) -> None:
        """`paths` has a file, or "" for none, for each picture that is to change."""
        from ...model import edits
        from ...model.faces import materials, slots, textures

        chosen, draws = self.chosen(context), cache(materials.draws)
        own = {(obj, n): each for obj in chosen for n, each in slots.own_materials(obj.data, draws).items()}
        with scene.rollback(["images"] if paths else []):
            for field, path in paths.items():
                is_data = field.removesuffix("_texture") in DATA_MAPS
                values[field] = path and textures.open_texture(absolute_path(path), is_data).name
            edits.change_faces(chosen, lambda face: values)
        if any(paths.values()):
            show_in_solid_view(context, "TEXTURE")
        for obj, number in (
            place for place, material in own.items() if material != place[0].data.materials[place[1]]
        ):
            name = f"Face {number}" + f" of {obj.name}" * (len(chosen) > 1)
            self.report({"WARNING"}, f"{name} now shows its settings, in place of your own material")


class OBJECT_OT_prim_face_set(FaceChoice, FaceOperator, _Paths, _Controls):  # type: ignore[misc]
    """Change a face of the active prim or sculpt. Only the settings that are given change"""

    bl_idname = "object.prim_face_set"
    bl_label = "Set Prim Face"

    def run(self, context: Context) -> None:
        is_given = self.properties.is_property_set
        values = {
            field: field_value(field, getattr(self, field)) for field in FACE_CONTROLS if is_given(field)
        }
        self.change(context, {field: getattr(self, field) for field in PICTURES if is_given(field)}, **values)

    def draw(self, context: Context) -> None:
        for field in ("face", *PICTURES, *FACE_CONTROLS):
            if field == "face" or self.properties.is_property_set(field):
                self.layout.prop(self, field)


class OBJECT_OT_prim_texture_open(PictureChooser, FaceChoice, FaceOperator):
    """Open a picture and put it on the chosen faces"""

    bl_idname = "object.prim_texture_open"
    bl_label = "Open Texture"
    bl_options = {"UNDO", "INTERNAL"}

    picture: EnumProperty(
        name="Picture",
        description="Which of the face's pictures this is to be",
        items=[(field, *texts) for field, texts in PICTURES.items()],
        options={"SKIP_SAVE"},
    )

    def run(self, context: Context) -> None:
        self.change(context, {self.picture: self.filepath})

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "picture")


class OBJECT_OT_prim_faces_color(FaceChoice, FaceOperator):
    """Give each face the colour of its number"""

    bl_idname = "object.prim_faces_color"
    bl_label = "Color by Number"

    def run(self, context: Context) -> None:
        from ...model import edits
        from ...model.faces import slots, store

        counts = {obj: len(store.sides_of(obj.data)) for obj in self.chosen(context)}
        own = {obj: slots.own_materials(obj.data) for obj in counts}
        for number in range(max(counts.values())):
            faces = {obj: [number] for obj in counts if number < counts[obj] and number not in own[obj]}
            values = {"color": NUMBER_COLORS[number % len(NUMBER_COLORS)]}
            edits.change_faces(faces, lambda face, values=values: values)  # type: ignore[misc]
            if any(number in numbers for numbers in own.values()):
                self.report({"INFO"}, f"Face {number} keeps your own material")

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "use_selection")


class OBJECT_OT_prim_face_restore(FaceChoice, FaceOperator):
    """Take your own material off the face, which then shows its settings again"""

    bl_idname = "object.prim_face_restore"
    bl_label = "Use Face Settings"

    def run(self, context: Context) -> None:
        from ...model import edits
        from ...model.faces import slots, store

        chosen = self.chosen(context)
        meshes = {obj.data: numbers for obj, numbers in chosen.items()}
        slots.repaint(
            (mesh, number, face)
            for mesh, numbers in meshes.items()
            for number, face in enumerate(store.faces_of(mesh))
            if number in numbers or ALL_SIDES in numbers
        )
        edits.finish_all(chosen)


CLASSES = (
    OBJECT_OT_prim_face_set,
    OBJECT_OT_prim_texture_open,
    OBJECT_OT_prim_faces_color,
    OBJECT_OT_prim_face_restore,
)
