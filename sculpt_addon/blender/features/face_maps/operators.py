"""The buttons of the Face Maps panel."""

from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty
from bpy.types import Context

from ....errors import ShapeError
from ...core.operators import Operator
from ...core.selection import editable_objects, is_editable_mesh, outside_edit_mode
from ...core.text import natural_order
from ...model.face_maps import legacy, names
from ...model.kinds import active_data


class _Named:
    name: StringProperty(
        name="Name", description="The face map to use, if not the active one", options={"SKIP_SAVE"}
    )


class _OnActiveMesh(Operator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(
            is_editable_mesh(context.object), "Select a mesh that is not linked from a library"
        )


class _OnMap(_OnActiveMesh):
    @classmethod
    def poll(cls, context: Context) -> bool:
        obj: Any = context.object
        return super().poll(context) and cls.require(names.map_names(obj.data), "Add a face map first")

    def chosen(self, context: Context) -> tuple[Any, str]:
        return active_data(context), names.existing_name(active_data(context), self.name)


class OBJECT_OT_face_map_add(_OnActiveMesh):
    """Add an empty face map to the active mesh"""

    bl_idname = "object.face_map_add"
    bl_label = "Add Face Map"

    name: StringProperty(
        name="Name", description="What to call the face map", default="FaceMap", options={"SKIP_SAVE"}
    )

    def run(self, context: Context) -> None:
        mesh = active_data(context)
        with outside_edit_mode(context):
            mesh.face_map_active = names.add_map(mesh, self.name)
        if self.properties.is_property_set("name") and mesh.face_map_active != self.name:
            self.report({"INFO"}, f'The face map is called "{mesh.face_map_active}"')


class OBJECT_OT_face_map_remove(_OnMap, _Named):
    """Delete the face map. Its faces stay, in no map"""

    bl_idname = "object.face_map_remove"
    bl_label = "Remove Face Map"

    def run(self, context: Context) -> None:
        with outside_edit_mode(context):
            names.remove_map(*self.chosen(context))


class OBJECT_OT_face_map_rename(_OnMap, _Named):
    """Give the face map another name"""

    bl_idname = "object.face_map_rename"
    bl_label = "Rename Face Map"

    new_name: StringProperty(name="New Name", description="What to call the face map", options={"SKIP_SAVE"})

    def run(self, context: Context) -> None:
        if not self.new_name:
            raise ShapeError("The new name is empty. Type one")
        names.rename_map(*self.chosen(context), self.new_name)


class _OnFaces(_OnMap):
    """Subclasses write `change`, which is called for every mesh in Edit Mode, or else the active one."""

    def change(self, mesh: bpy.types.Mesh, name: str) -> None:
        raise NotImplementedError

    def run(self, context: Context) -> None:
        active, name = self.chosen(context)
        edited = {
            obj.data
            for obj in list[Any](context.view_layer.objects)
            if obj.type == "MESH" and obj.mode == "EDIT"
        }
        with outside_edit_mode(context):
            for mesh in edited | {active}:
                self.change(mesh, name)


class OBJECT_OT_face_map_assign(_OnFaces, _Named):
    """Put the selected faces in the face map, taking them out of any other"""

    bl_idname = "object.face_map_assign"
    bl_label = "Assign to Face Map"

    def change(self, mesh: bpy.types.Mesh, name: str) -> None:
        from ...model.face_maps import members

        faces = members.selected_faces(mesh)
        if faces.any():
            members.assign(mesh, name, faces)


class OBJECT_OT_face_map_remove_from(_OnFaces, _Named):
    """Take the selected faces out of the face map"""

    bl_idname = "object.face_map_remove_from"
    bl_label = "Remove from Face Map"

    def change(self, mesh: bpy.types.Mesh, name: str) -> None:
        from ...model.face_maps import members

        if name in names.map_names(mesh):
            members.remove_from(mesh, name, members.selected_faces(mesh))


class _Selecting(_OnFaces):
    selects: bool

    def change(self, mesh: bpy.types.Mesh, name: str) -> None:
        from ...model.face_maps import members

        # In the other select modes, Blender would add every face that the selected vertices surround.
        # Not `context.tool_settings`: in 4.2 and 4.3, reading that leads to a crash once the scene is freed.
        bpy.context.scene.tool_settings.mesh_select_mode = (False, False, True)
        if name in names.map_names(mesh):
            faces = members.selected_faces(mesh)
            faces[members.faces_in(mesh, name)] = self.selects
            members.select_only(mesh, faces)


class OBJECT_OT_face_map_select(_Selecting, _Named):
    """Add the face map's faces to the selection"""

    bl_idname = "object.face_map_select"
    bl_label = "Select Face Map"
    selects = True


class OBJECT_OT_face_map_deselect(_Selecting, _Named):
    """Take the face map's faces out of the selection"""

    bl_idname = "object.face_map_deselect"
    bl_label = "Deselect Face Map"
    selects = False


class _OnSelection(Operator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(context.object or context.view_layer.objects.selected[:1], "Select some meshes")

    def objects(self, context: Context) -> list[Any]:
        """One for each mesh. Among linked duplicates, the active object stands for all."""
        objects = editable_objects(context)
        if not objects:
            raise ShapeError("The selection holds no mesh that can be edited. Select some meshes")
        return list({obj.data: obj for obj in objects}.values())


class OBJECT_OT_face_map_adopt(_OnSelection):
    """Turn the selected meshes' boolean face attributes back into the face maps they were before 4.0"""

    bl_idname = "object.face_map_adopt"
    bl_label = "Restore Old Face Maps"

    def run(self, context: Context) -> None:
        meshes = [obj.data for obj in self.objects(context)]
        with outside_edit_mode(context):
            adopted = {name for mesh in meshes for name in legacy.adopt(mesh)}
        if left := {name for mesh in meshes for name in legacy.candidates(mesh)}:
            self.report({"WARNING"}, f"Left as attributes, because they overlap a face map: {_listed(left)}")
        self.report({"INFO"}, f"Face maps restored: {_listed(adopted)}")


class _Replacing:
    replace: BoolProperty(name="Replace", description="Also move the faces that are already in a face map")


class _Making(_OnSelection, _Replacing):
    def make(self, context: Context, divide: Callable[[Any], Any], advice: str) -> None:
        from ...model.face_maps.sources import make_maps

        with outside_edit_mode(context):
            results = [make_maps(obj.data, divide(obj), self.replace) for obj in self.objects(context)]
        made = {name for found, _ in results for name in found}
        if stayed := sum(count for _, count in results):
            self.report({"WARNING"}, f"{stayed:,} faces stay in their face maps. Tick Replace to move them")
        elif made:
            self.report({"INFO"}, f"Face maps made: {_listed(made)}")
        else:
            self.report({"WARNING"}, f"No face maps were made. {advice}")


class OBJECT_OT_face_map_from_materials(_Making):
    """Make a face map of each material, or each numbered face of a prim, on all the selected meshes"""

    bl_idname = "object.face_map_from_materials"
    bl_label = "Face Maps from Materials"

    naming: EnumProperty(
        name="Names",
        description="What to call the face maps",
        items=(
            ("AUTO", "Automatic", "Face numbers on prims, sculpts and uploads, and otherwise material names"),
            ("MATERIAL", "Materials", "The material's name. Slots with one material share a face map"),
            ("NUMBER", "Face Numbers", "Face 0, Face 1 and so on, by material slot"),
        ),
    )

    def run(self, context: Context) -> None:
        from ...model.face_maps.sources import by_material

        self.make(context, lambda obj: by_material(obj, self.naming), "Select a mesh that has faces")


class OBJECT_OT_face_map_from_vertex_groups(_Making):
    """Make a face map of each vertex group, on all the selected meshes"""

    bl_idname = "object.face_map_from_vertex_groups"
    bl_label = "Face Maps from Vertex Groups"

    threshold: FloatProperty(
        name="Threshold",
        description="The least weight that every vertex of a face must have",
        default=0.5,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    use_bones: BoolProperty(name="Bone Groups", description="Also use the groups that belong to bones")

    def run(self, context: Context) -> None:
        from ...model.face_maps.sources import by_vertex_group

        advice = "No vertex group covers a whole face: lower the threshold, or tick Bone Groups"
        self.make(context, lambda obj: by_vertex_group(obj, self.threshold, self.use_bones), advice)


def _listed(found: set[str]) -> str:
    return ", ".join(sorted(found, key=natural_order)) or "none"


CLASSES = (
    OBJECT_OT_face_map_add,
    OBJECT_OT_face_map_remove,
    OBJECT_OT_face_map_rename,
    OBJECT_OT_face_map_assign,
    OBJECT_OT_face_map_remove_from,
    OBJECT_OT_face_map_select,
    OBJECT_OT_face_map_deselect,
    OBJECT_OT_face_map_adopt,
    OBJECT_OT_face_map_from_materials,
    OBJECT_OT_face_map_from_vertex_groups,
)
