"""File > Import and File > Export for sculpt maps."""

import math
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty
from bpy.types import Context

from ....report import Report
from ...core.interface import DropHandler, draw_properties, draw_wrapped, show_in_solid_view
from ...core.operators import PICTURE_EXTENSIONS, Exporter, Importer
from ...core.picture_fields import picture_field
from ...core.selection import selection_with_children
from ...model.controls.sculpt import (
    BUILD,
    INVERT,
    LOD,
    MIRROR,
    STITCHING,
    map_size_items,
    stitching_items,
)
from ...model.kinds import is_sculpt

BAKEABLE_TYPES = {"MESH", "SURFACE"}


class IMPORT_MESH_OT_sculpt_map(Importer):
    """Build the shapes that sculpt maps describe, as the Second Life viewer does"""

    bl_idname = "import_mesh.sculpt_map"
    bl_label = "Import Sculpt Map"

    filter_glob: StringProperty(
        default=";".join(f"*{ending}" for ending in PICTURE_EXTENSIONS), options={"HIDDEN"}
    )
    stitching: STITCHING(
        items=stitching_items("As stored in a map from Primwright, else judged from the pixels")
    )
    # Not remembered between imports, because left alone they follow what the map has stored.
    mirror: MIRROR(options={"SKIP_SAVE"})
    invert: INVERT(options={"SKIP_SAVE"})
    lod: LOD()
    build: BUILD()
    texture: StringProperty(
        name="Texture",
        description="A picture to put on the surface",
        subtype="FILE_PATH",
        options={"SKIP_SAVE"},
    )
    spread: BoolProperty(
        name="Side by Side", description="Lay several maps out in rows, unless they have a stored place"
    )

    def invoke(self, context: Context, event: bpy.types.Event) -> set[Any]:
        if not self.properties.is_property_set("spread"):
            self.spread = True  # by hand, a heap of maps is of no use; a script places them itself
        return super().invoke(context, event)

    def draw(self, context: Context) -> None:
        draw_properties(self.layout, self, "stitching", "mirror", "invert", "lod", "build", "spread")

    def run(self, context: Context) -> None:
        from ...model.faces.materials import Palette

        self.palette = Palette(is_named_by_look=False)
        super().run(context)

    def load(self, context: Context, path: Path, report: Report) -> list[Any]:
        from .files import import_map

        return [import_map(path, self.given, report, self.palette)]

    def finish(self, context: Context, objects: list[bpy.types.Object]) -> None:
        cursor = context.scene.cursor.location
        if self.spread and (heap := [obj for obj in objects if (obj.location - cursor).length < 1e-4]):
            columns, step = math.ceil(len(heap) ** 0.5), 1.25 * max(max(obj.scale[:]) for obj in heap)
            for index, obj in enumerate(heap):
                obj.location.x += step * (index % columns)
                obj.location.y += step * (index // columns)
        if self.build == "POINTS":
            show_in_solid_view(context, "VERTEX")
        elif self.texture:
            show_in_solid_view(context, "TEXTURE")


class IO_FH_sculpt_map(DropHandler):
    bl_label = "Sculpt Map"
    bl_import_operator = IMPORT_MESH_OT_sculpt_map.bl_idname
    bl_file_extensions = ";".join(PICTURE_EXTENSIONS)


class EXPORT_MESH_OT_sculpt_map(Exporter):
    """Write each selected sculpt, NURBS surface or grid mesh as a sculpt map"""

    bl_idname = "export_mesh.sculpt_map"
    bl_label = "Export Sculpt Map"
    filename_ext = ".png"
    extensions = (".png", ".tga")

    filter_glob: StringProperty(default="*.png;*.tga", options={"HIDDEN"})
    map_size: EnumProperty(
        name="Map Size",
        description="The picture's width and height in pixels",
        items=map_size_items("Keep the sculpt's grid, at a size that uploads without loss"),
    )
    stitching: STITCHING(
        items=stitching_items("A sculpt's own, else as the mesh's edges meet"), options={"SKIP_SAVE"}
    )
    box: EnumProperty(
        name="Box",
        description="The space that the colours 0 to 255 span, which is the prim's size in-world",
        items=(
            ("GROW", "Keep or Grow", "Keep the sculpt's box, and grow it where the mesh has left it"),
            ("FIT", "Fit Each Axis", "Use all 256 steps on every axis: the most precise"),
            (
                "PROPORTIONS",
                "Keep Proportions",
                "A cube, so the shape looks right on a prim with equal sides",
            ),
            ("CENTER", "Keep Center", "The object's origin stays the prim's centre"),
        ),
    )
    alpha: EnumProperty(
        name="Alpha",
        description="What previews of the map show. It never changes the shape",
        items=(
            ("OPAQUE", "Opaque", "The map's colours"),
            ("CLEAR", "Clear", "Nothing, which foils screen captures"),
            ("SILHOUETTE", "Silhouette", "The outline of the shape"),
            ("LOGO", "Logo", "A picture of your own"),
        ),
    )
    logo: StringProperty(
        name="Logo",
        description="The picture for Logo alpha. Its transparency is used, or its brightness if it has none",
        subtype="FILE_PATH",
    )
    logo_field: picture_field("logo", "Logo")
    use_texture: BoolProperty(
        name="Texture", description="Write each sculpt's texture beside its map", default=True
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        is_near = any(obj.type in BAKEABLE_TYPES for obj in context.selected_objects)  # saves a search
        return cls.require(is_near or _selection(context), "Select a sculpt, a NURBS surface or a grid mesh")

    def draw(self, context: Context) -> None:
        layout = self.layout
        draw_properties(layout, self, "map_size", "stitching", "box", "use_texture", "alpha")
        if self.alpha == "LOGO":
            draw_properties(layout, self, "logo_field")
            draw_wrapped(layout, context, "Pick the logo from the list, or paste its path.", "INFO")
        draw_wrapped(layout, context, "End the name in .png or .tga. Only PNG remembers the size.", "INFO")

    def run(self, context: Context) -> None:
        from ....formats import history
        from ....formats.files import without_picture_ending
        from .files import export_maps

        path = self.path()
        if without_picture_ending(path.name) == path.name:
            path = path.with_name(f"{path.name}.png")
        written = export_maps(context, _selection(context), path, self.given, report := Report())
        history.note_written(written, path)
        self.tell(report)
        for area in context.screen.areas if context.screen else ():
            area.tag_redraw()  # the Sculpt panel shows what to enter in-world


def _selection(context: Context) -> list[Any]:
    """A linkset's Empty stands for its sculpts."""
    return [
        obj
        for obj in selection_with_children(context)
        if obj.type in BAKEABLE_TYPES and (obj.select_get() or is_sculpt(obj.data))
    ]
