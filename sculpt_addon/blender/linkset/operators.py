"""Importing and exporting builds, and linking prims."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ...errors import FileError
from ...formats.linkset import EXPORT_SUFFIXES, IMPORT_SUFFIXES
from .. import scene
from ..interface import LOD_ITEMS, DropHandler, show_in_solid_view
from ..operator_base import Exporter, Importer, Operator
from . import selection

_READING_SHARE = 0.5  # of the time that an import takes


class IMPORT_SCENE_OT_linkset(Importer):
    """Import an OpenSimulator archive or object, or a viewer's backup, as editable prims and sculpts"""

    bl_idname = "import_scene.linkset"
    bl_label = "Import Linkset or Region"

    filter_glob: StringProperty(
        default=";".join(f"*{suffix}" for suffix in IMPORT_SUFFIXES), options={"HIDDEN"}
    )
    lod: EnumProperty(
        name="Detail", description="Which of the viewer's levels of detail to build", items=LOD_ITEMS
    )
    land: BoolProperty(
        name="Terrain and Water", description="Bring in a region's terrain and water", default=True
    )
    keep_position: BoolProperty(
        name="Region Position",
        description="Put object XML or a backup where it last stood in its region, not at the 3D cursor",
    )
    skip_damaged: BoolProperty(
        name="Skip Damaged",
        description="Leave out the objects of an archive that cannot be read, instead of refusing it",
    )

    def load(self, context: bpy.types.Context, path: Path) -> list[bpy.types.Object]:
        from ...formats.linkset.readers import read_build
        from .create import create_objects

        with scene.progress(context, path.name) as show:
            build = read_build(
                path, lambda share: show(share * _READING_SHARE), self.skip_damaged, self.keep_position
            )
            if not self.land:
                build.regions.clear()
            with scene.rollback():
                objects = create_objects(
                    build, self.lod, lambda share: show(_READING_SHARE + share * (1 - _READING_SHARE))
                )
        notes = build.summary.lines() + ["It holds no objects"] * (not objects)
        self.report_result(f"{path.name}: imported {build.contents()}", notes)
        return objects

    def finish(self, context: bpy.types.Context, objects: list[bpy.types.Object]) -> None:
        from ..terrain.record import is_terrain
        from ..terrain.view import bring_into_view

        show_in_solid_view(context, "TEXTURE")
        if terrains := [obj for obj in objects if is_terrain(obj)]:
            bring_into_view(terrains)


class IO_FH_linkset(DropHandler):
    bl_idname = "IO_FH_linkset"
    bl_label = "Linkset or Region"
    bl_import_operator = IMPORT_SCENE_OT_linkset.bl_idname
    bl_file_extensions = ".oar;.iar;.oxp;.xml;.xml2"


class EXPORT_SCENE_OT_linkset(Exporter):
    """Write the selected prims, sculpts and linksets for OpenSimulator, as a region archive or object XML"""

    bl_idname = "export_scene.linkset"
    bl_label = "Export Linkset or Region"
    filename_ext = ".oar"
    extensions = EXPORT_SUFFIXES

    filter_glob: StringProperty(
        default=";".join(f"*{suffix}" for suffix in EXPORT_SUFFIXES), options={"HIDDEN"}
    )
    use_selection: BoolProperty(
        name="Selected Only",
        description="Write the selected objects instead of the whole scene",
        default=True,
    )
    as_scene: BoolProperty(
        name="XML for the Console",
        description="Wrap even one object in the scene element that the console's load xml2 command expects",
    )

    def run(self, context: bpy.types.Context) -> None:
        from ...formats.linkset import writers
        from .collect import collect_build

        path = self.path()
        if path.suffix.lower() not in EXPORT_SUFFIXES:
            raise FileError(
                f"{path.name}: a build is written as an archive or XML. End the name in .oar or .xml"
            )
        is_archive = path.suffix.lower() == ".oar"
        objects = context.selected_objects if self.use_selection else context.view_layer.objects
        with scene.progress(context, path.name) as show:
            build = collect_build(context, objects, is_archive, lambda share: show(share / 2))
            if is_archive:
                writers.write_region_archive(build, path, lambda share: show((1 + share) / 2))
            else:
                writers.write_object_xml(build, path, self.as_scene)
        self.report_result(f"{path.name}: wrote {build.contents()}", build.summary.lines())

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.prop(self, "use_selection")
        if self.filepath.lower().endswith(".xml"):
            self.layout.prop(self, "as_scene")
        else:
            self.layout.label(text="End the name in .xml for object XML", icon="INFO")


class OBJECT_OT_linkset_link(Operator):
    """Link the selected prims, sculpts and linksets into one, with the active prim as its root"""

    bl_idname = "object.linkset_link"
    bl_label = "Link"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        active = context.active_object
        return (
            cls.require(context.mode == "OBJECT", "Switch to Object Mode")
            and cls.require(
                active and active.select_get() and selection.is_piece(active), "Select the root prim last"
            )
            and cls.require(len(context.selected_objects) > 1, "Select more than one prim")
        )

    def run(self, context: bpy.types.Context) -> None:
        from .linking import link

        scene.select_only(context, [link(context, context.active_object, context.selected_objects)])


class OBJECT_OT_linkset_select(Operator):
    """Select the whole of each selected prim's linkset"""

    bl_idname = "object.linkset_select"
    bl_label = "Select Linkset"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.require(context.mode == "OBJECT", "Switch to Object Mode") and cls.require(
            context.selected_objects, "Select a prim of a linkset"
        )

    def run(self, context: bpy.types.Context) -> None:
        heads = [selection.head_of(obj) for obj in context.selected_objects]
        members = [obj for obj in selection.with_pieces(heads, context.scene) if obj.visible_get()]
        for obj in members:
            obj.select_set(True)
        if context.active_object and (head := selection.head_of(context.active_object)).visible_get():
            context.view_layer.objects.active = head
