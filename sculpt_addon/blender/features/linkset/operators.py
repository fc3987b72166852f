"""Importing and exporting builds."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context, Event
from mathutils import Vector

from ....errors import FileError
from ....formats.linkset import EXPORT_SUFFIXES, IMPORT_SUFFIXES
from ....report import Report
from ...core import jobs, scene
from ...core.interface import DropHandler, draw_wrapped, show_in_solid_view
from ...core.operators import Exporter, Importer, LongJob
from ...core.properties import Options
from ...core.view import bring_into_view
from ...model.controls.prim import LOD_ITEMS
from ...model.kinds import is_terrain
from ...model.types import Object

_READING_SHARE = 0.5  # of the time that an import takes


def import_build(
    context: Context, path: Path, options: Options, report: Report, keep: bool = True
) -> list[Object]:
    """The file's objects, for `scene.add_objects`. Without `keep`, they are only fit to be looked at."""
    from ....formats.linkset.kept import drop_contents
    from ....formats.linkset.readers import read_build
    from ...model.linkset import originals
    from ...model.linkset.create import create_objects
    from ...model.linkset.sorting import in_collections

    with jobs.progress(context, path.name) as show:
        build = read_build(
            path,
            lambda share: show(share * _READING_SHARE),
            options.skip_damaged,
            options.keep_position,
            keep,
        )
        regions = build.regions[:]
        if not options.land:
            build.regions.clear()
        with scene.rollback():
            objects = create_objects(
                build,
                options.lod,
                options.linked,
                lambda share: show(_READING_SHARE + share * (1 - _READING_SHARE)),
            )
            build.assets.clear()
            for original in build.originals.values() if objects else ():
                if not options.contents:
                    drop_contents(original)
                cursor = context.scene.cursor.location * scene.metres_per_unit()
                original.cursor = (cursor + Vector(build.origin))[:]
                originals.keep(original, objects)
            for collection in in_collections(path.stem, build, regions, objects):
                context.collection.children.link(collection)
    report.figures |= {
        "objects": len(build.linksets),
        "prims": build.prim_count,
        "regions": len(build.regions),
    }
    report.info(f"imported {build.contents()}")
    report.warn(*build.summary.lines(), *["It holds no objects"] * (not objects))
    return objects


class IMPORT_SCENE_OT_linkset(LongJob, Importer):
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
    contents: BoolProperty(
        name="Contents",
        description="Keep the scripts and other items inside prims, for an export. They never run",
        default=True,
    )
    linked: BoolProperty(
        name="Linked Duplicates",
        description="Let alike prims share a mesh. That saves memory, but an edit to one changes them all",
    )
    keep_position: BoolProperty(
        name="Region Position",
        description="Put object XML or a backup where it last stood in its region, not at the 3D cursor",
    )
    skip_damaged: BoolProperty(
        name="Skip Damaged",
        description="Leave out the objects of an archive that cannot be read, instead of refusing it",
    )

    def load(self, context: Context, path: Path, report: Report) -> list[Object]:
        return import_build(context, path, self.given, report)

    def tell(self, report: Report, subject: str = "") -> None:
        self.report_result(f"{subject}: {report.texts('INFO')[0]}", report.texts("WARNING"))

    def finish(self, context: Context, objects: list[bpy.types.Object]) -> None:
        from ...model.effects.showing import follow

        follow(list[Any](objects))  # or the lights would come in a second update of the whole scene
        show_in_solid_view(context, "TEXTURE")
        if terrains := [*filter(is_terrain, list[Any](objects))]:
            bring_into_view(terrains)


class IO_FH_linkset(DropHandler):
    bl_idname = "IO_FH_linkset"
    bl_label = "Linkset or Region"
    bl_import_operator = IMPORT_SCENE_OT_linkset.bl_idname
    bl_file_extensions = ".oar;.iar;.oxp;.xml;.xml2"


class EXPORT_SCENE_OT_linkset(LongJob, Exporter):
    """Write the selected prims, meshes and linksets for OpenSimulator, as an archive or object XML"""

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
    whole_linksets: BoolProperty(
        name="Whole Linksets",
        description="Let a selected prim bring the rest of its linkset",
        options={"SKIP_SAVE"},
    )
    move_into_region: BoolProperty(
        name="Move Into Region",
        description="Move a build that stands west or south of the origin to the middle of the region. "
        "A simulator would drop it otherwise",
        default=True,
    )
    as_scene: BoolProperty(
        name="XML for the Console",
        description="Wrap even one object in the scene element that the console's load xml2 command expects",
    )

    @classmethod
    def description(cls, context: Context | None, properties: Any) -> str:
        is_whole = properties.is_property_set("use_selection", ghost=False) and not properties.use_selection
        return "Write the whole scene for OpenSimulator, with its land and hidden prims" * is_whole

    def invoke(self, context: Context, event: Event) -> set[Any]:
        from ...model.linkset.scope import scope_of, suited_to

        if not self.properties.is_property_set("whole_linksets"):
            self.whole_linksets = True  # a click selects one prim here, but the whole object in-world
        scope = scope_of(context, self.use_selection, self.whole_linksets)
        self._regions = scope.regions
        if not self.properties.is_property_set("filepath"):
            self.filepath = str(suited_to(scope, self.suggested_path(context)))
        return super().invoke(context, event)

    def run(self, context: Context) -> None:
        from ....formats.linkset.writers import write_build
        from ...model.linkset import originals
        from ...model.linkset.collect import collect_build
        from ...model.linkset.scope import require_nothing_lost, scope_of
        from ...model.upload.mesh_parts import MeshParts

        path = self.path()
        if (kind := path.suffix.lower()) not in EXPORT_SUFFIXES:
            raise FileError(
                f"{path.name}: a build is written as an archive or XML. End the name in .oar, .iar or .xml"
            )
        scope = scope_of(context, self.use_selection, self.whole_linksets)
        require_nothing_lost(path, scope.files)
        originals.mark_copies()
        with jobs.progress(context, path.name) as show:
            meshes = MeshParts if kind in (".oar", ".iar") else None  # a simulator takes no asset from XML
            build = collect_build(
                context, scope.objects, kind == ".oar", lambda share: show(share / 2), mesh_reader=meshes
            )
            originals.add_to(build, scope.left_behind)
            build.may_move = self.move_into_region
            write_build(build, path, self.as_scene, lambda share: show((1 + share) / 2))
        result = f"{path.name}: wrote {build.contents()}"
        if scope.starting_cubes:
            result += ", without Blender's starting cube"
        if any(build.origin) and not build.regions:
            result += ". Blender's origin is at {:g}, {:g}, {:g} in the region".format(
                *(0 - at for at in build.origin)
            )
        if kind == ".oar" and not all(each.is_whole for each in scope.regions):
            result += ". That is only part of the region, so load it with --merge --mergeReplaceObjects"
        self.report_result(result, build.summary.lines())

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "use_selection")
        row = self.layout.row()
        row.active = self.use_selection
        row.prop(self, "whole_linksets")
        ending, regions = Path(self.filepath).suffix.lower(), getattr(self, "_regions", ())
        if ending == ".xml":
            self.layout.prop(self, "as_scene")
        if ending == ".oar" and not any(each.is_whole for each in regions):
            self.layout.prop(self, "move_into_region")
        if ending == ".oar" and self.use_selection and not all(each.is_whole for each in regions):
            advice = "Only part of the region is selected. Turn off Selected Only to write all of it."
            draw_wrapped(self.layout.box(), context, advice, "ERROR")
        column = self.layout.column(align=True)
        column.label(text="The name's ending picks the format:", icon="INFO")
        for text in (".oar for a region", ".iar for inventory", ".xml for objects alone"):
            column.label(text=text, icon="BLANK1")
