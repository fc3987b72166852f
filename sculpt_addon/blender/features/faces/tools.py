"""Copying faces' settings, replacing a texture, and aligning planar faces."""

import json
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event

from ....errors import ShapeError
from ....formats.records import from_json, to_json
from ....geometry.prim.face_settings import ALL_SIDES, FaceSettings, textures_of
from ...core import scene
from ...core.interface import draw_properties
from ...core.operators import Operator, absolute_path
from ...model import selected
from ...model.kinds import has_faces
from .choosing import textures
from .operators import FaceChoice, FaceOperator

COPIED = StringProperty(description="The faces that were copied, as JSON", options={"HIDDEN", "SKIP_SAVE"})


def _names(_operator: object, _context: object, _typed: object) -> list[str]:
    return [image.name_full for image in textures()]


class OBJECT_OT_prim_face_copy(FaceChoice, FaceOperator):
    """Copy all the settings of the chosen face, or of each side if All is chosen"""

    bl_idname = "object.prim_face_copy"
    bl_label = "Copy Face Settings"
    bl_options = set()

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(selected.first_selected(context, has_faces), "Select a prim or a sculpt")

    def run(self, context: Context) -> None:
        from ...model.faces import slots, store

        obj, (number, *_) = next(iter(self.chosen(context, is_read_only=True).items()))
        own = slots.own_materials(obj.data)
        copied = [
            (role, to_json(face), own[n].name_full if n in own else "")
            for n, (role, face) in enumerate(
                zip(store.sides_of(obj.data), store.faces_of(obj.data), strict=True)
            )
            if number in (n, ALL_SIDES)
        ]
        if not copied:
            raise ShapeError(f"{obj.name} has no face {number}. Choose another")
        context.window_manager.prim_faces_copied = json.dumps(copied)
        self.report(
            {"INFO"}, f"Copied {'all faces' if number == ALL_SIDES else f'face {number}'} of {obj.name}"
        )


class OBJECT_OT_prim_face_paste(FaceChoice, FaceOperator):
    """Give the chosen faces the settings that were copied. Of a whole prim, each side gets that side's"""

    bl_idname = "object.prim_face_paste"
    bl_label = "Paste Face Settings"

    @classmethod
    def poll(cls, context: Context) -> bool:
        copied = context.window_manager.prim_faces_copied
        return super().poll(context) and cls.require(copied, "Copy a face's settings first")

    def run(self, context: Context) -> None:
        from ...model import edits
        from ...model.faces import slots, store

        copied = json.loads(context.window_manager.prim_faces_copied)
        by_role = {role: (from_json(FaceSettings, text), material) for role, text, material in copied}
        in_order, materials = [*by_role.values()], {each.name_full: each for each in bpy.data.materials}
        chosen, faces, own = self.chosen(context), {}, []
        for obj, numbers in chosen.items():
            faces[obj] = list(store.faces_of(obj.data))
            if max(numbers) >= len(faces[obj]):
                raise ShapeError(f"{obj.name} has no face {max(numbers)}. Choose another")
            for number, role in enumerate(store.sides_of(obj.data)):
                if number in numbers or ALL_SIDES in numbers:
                    face, material = by_role.get(role) or in_order[min(number, len(in_order) - 1)]
                    faces[obj][number] = face._replace(media=faces[obj][number].media)
                    own.append((obj.data, number, face, materials.get(material)))
        edits.set_faces(faces)
        slots.repaint({(mesh, number, face) for mesh, number, face, material in own if material is None})
        for mesh, number, _, material in own:
            if material:
                mesh.materials[number] = material
        edits.finish_all(chosen)

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "use_selection")


class OBJECT_OT_prim_texture_replace(Operator):
    """Put another picture wherever a prim or a sculpt has this one: as a texture, a map or a projection"""

    bl_idname = "object.prim_texture_replace"
    bl_label = "Replace Texture"

    old: StringProperty(name="Replace", description="The name of the image that is to go", search=_names)
    new: StringProperty(name="With", description="The name of an image; empty for none", search=_names)
    filepath: StringProperty(
        name="Or File", description="A picture to open instead", subtype="FILE_PATH", options={"SKIP_SAVE"}
    )
    use_selection: BoolProperty(name="Selected Only", description="Leave the scene's other prims as they are")

    def invoke(self, context: Context, event: Event) -> set[Any]:
        if not self.properties.is_property_set("old", ghost=False):
            view: Any = context.scene.selected_faces
            self.old = view.pbr_base_texture or view.texture
        return context.window_manager.invoke_props_dialog(self, width=360)

    def draw(self, context: Context) -> None:
        draw_properties(self.layout, self, "old", "new", "filepath", "use_selection")

    def run(self, context: Context) -> None:
        from ...model import edits
        from ...model.faces import store
        from ...model.faces.textures import open_texture
        from ...model.sections import read_section

        if not self.old:
            raise ShapeError("No texture was chosen. Choose the one to replace")
        objects: Any = context.selected_objects if self.use_selection else context.scene.objects
        objects = [obj for obj in objects if has_faces(obj.data) and selected.is_editable(obj)]
        with scene.rollback(["images"]):
            new = open_texture(absolute_path(self.filepath)).name if self.filepath else self.new
            store.images_of([FaceSettings(self.old), FaceSettings(new)])

            def replaced(face: FaceSettings) -> dict[str, str]:
                return {field: new for field, name in textures_of(face).items() if name == self.old}

            users = [obj for obj in objects if any(map(replaced, store.entries_of(obj.data).values()))]
            edits.change_faces({obj: [ALL_SIDES] for obj in users}, replaced)
        for obj in objects:
            if (projector := read_section(obj, "projector")) and projector.texture == self.old:
                obj.linkset.projector.texture = new
                users.append(obj)
        self.report({"INFO"}, f"Replaced {self.old} on {len({*users}):,} prim(s)")


class OBJECT_OT_prim_faces_align(FaceOperator):
    """Let the texture run on from the face that was clicked last over the other chosen flat faces"""

    bl_idname = "object.prim_faces_align"
    bl_label = "Align Planar Faces"

    def run(self, context: Context) -> None:
        from ...model import edits
        from ...model.faces.aligning import aligned_faces

        chosen = {
            obj: numbers for obj, numbers in selected.chosen_faces(context) if selected.is_editable(obj)
        }
        faces, count, curved = aligned_faces(context, chosen)
        edits.set_faces(faces)
        edits.finish_all(faces)
        self.report_result(f"Aligned {count} face(s)", [f"{curved} curved one(s) were left"] * bool(curved))


CLASSES = (
    OBJECT_OT_prim_face_copy,
    OBJECT_OT_prim_face_paste,
    OBJECT_OT_prim_texture_replace,
    OBJECT_OT_prim_faces_align,
)
