"""File > Import and File > Export for sculpt maps."""

import math
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ...errors import ShapeError
from ..interface import LOD_ITEMS, DropHandler, draw_properties, draw_wrapped, show_in_solid_view
from ..operator_base import PICTURE_EXTENSIONS, Exporter, Importer, absolute_path
from ..picture_fields import picture_field
from . import properties
from .properties import BUILD_ITEMS, MAP_SIZE_ITEMS, STITCHING_ITEMS

MAP_EXTENSIONS = PICTURE_EXTENSIONS
BAKEABLE_TYPES = {"MESH", "SURFACE"}


class IMPORT_MESH_OT_sculpt_map(Importer):
    """Build the shapes that sculpt maps describe, as the Second Life viewer does"""

    bl_idname = "import_mesh.sculpt_map"
    bl_label = "Import Sculpt Map"

    filter_glob: StringProperty(
        default=";".join(f"*{ending}" for ending in MAP_EXTENSIONS), options={"HIDDEN"}
    )
    stitching: EnumProperty(
        name="Stitching",
        description=properties.STITCHING_TIP,
        items=(
            ("AUTO", "Automatic", "As stored in a map from Primwright, else judged from the pixels", 0),
            *STITCHING_ITEMS,
        ),
    )
    # Not remembered between imports, because left alone they follow what the map has stored.
    mirror: BoolProperty(name="Mirror", description=properties.MIRROR_TIP, options={"SKIP_SAVE"})
    invert: BoolProperty(name="Inside-out", description=properties.INVERT_TIP, options={"SKIP_SAVE"})
    lod: EnumProperty(name="Detail", description=properties.LOD_TIP, items=LOD_ITEMS)
    build: EnumProperty(name="Build", description=properties.BUILD_TIP, items=BUILD_ITEMS)
    texture: StringProperty(
        name="Texture",
        description="A picture to put on the surface",
        subtype="FILE_PATH",
        options={"SKIP_SAVE"},
    )
    spread: BoolProperty(
        name="Side by Side", description="Lay several maps out in rows, unless they have a stored place"
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if not self.properties.is_property_set("spread"):
            self.spread = True  # by hand, a heap of maps is of no use; a script places them itself
        return super().invoke(context, event)

    def draw(self, context: bpy.types.Context) -> None:
        draw_properties(self.layout, self, "stitching", "mirror", "invert", "lod", "build", "spread")

    def run(self, context: bpy.types.Context) -> None:
        from ..faces.materials import Palette

        self.palette = Palette(is_named_by_look=False)
        super().run(context)

    def load(self, context: bpy.types.Context, path: Path) -> list[Any]:
        from .files import import_map

        flags = {
            name: getattr(self, name)
            for name in ("mirror", "invert")
            if self.properties.is_property_set(name)
        }
        texture = absolute_path(self.texture) if self.texture else None
        make_object, guessed, warnings = import_map(
            path, self.stitching, self.lod, self.build, texture, self.palette, **flags
        )
        if guessed:
            self.report({"INFO"}, f"{path.name}: {guessed.lower()} stitching, judged from the pixels")
        for warning in warnings:
            self.report({"WARNING"}, f"{path.name}: {warning}")
        return [make_object]

    def finish(self, context: bpy.types.Context, objects: list[bpy.types.Object]) -> None:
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
    bl_file_extensions = ";".join(MAP_EXTENSIONS)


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
        items=(
            ("AUTO", "Automatic", "Keep the sculpt's grid, at a size that uploads without loss"),
            *MAP_SIZE_ITEMS,
        ),
    )
    stitching: EnumProperty(
        name="Stitching",
        description=properties.STITCHING_TIP,
        items=(("AUTO", "Automatic", "A sculpt's own, else as the mesh's edges meet", 0), *STITCHING_ITEMS),
        options={"SKIP_SAVE"},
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

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return cls.require(_selection(context), "Select a sculpt, a NURBS surface or a grid mesh")

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        draw_properties(layout, self, "map_size", "stitching", "box", "alpha")
        if self.alpha == "LOGO":
            draw_properties(layout, self, "logo_field")
            draw_wrapped(layout, context, "Pick the logo from the list, or paste its path.", "INFO")
        draw_wrapped(layout, context, "End the name in .png or .tga. Only PNG remembers the size.", "INFO")

    def run(self, context: bpy.types.Context) -> None:
        from .. import images
        from .files import export_maps, read_picture

        # A script that names a logo means it to be used; one that the dialog remembers does not.
        is_given = self.properties.is_property_set
        alpha = "LOGO" if self.logo and is_given("logo") and not is_given("alpha") else self.alpha
        logo = b""
        if alpha == "LOGO":
            if not self.logo:
                raise ShapeError("No logo was chosen. Choose a picture, or another kind of alpha")
            image = bpy.data.images.get(self.logo)
            logo = images.file_bytes(image) if image else read_picture(absolute_path(self.logo))
        size = None if self.map_size == "AUTO" else properties.parse_map_size(self.map_size)
        options = size, self.box, alpha, logo, self.stitching
        for level, line in export_maps(context, _selection(context), self.path(), *options):
            self.report({level}, line)


def _selection(context: bpy.types.Context) -> list[bpy.types.Object]:
    return [obj for obj in context.selected_objects if obj.type in BAKEABLE_TYPES]
