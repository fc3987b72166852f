"""File > Import > Height Field."""

from contextlib import nullcontext
from pathlib import Path

from bpy.props import StringProperty
from bpy.types import Context

from ....errors import naming
from ....formats.terrain import EXTENSIONS
from ....report import Report
from ...core import interface, scene
from ...core.operators import Importer, LongJob, absolute_path
from ...core.view import bring_into_view
from .import_options import ImportOptions

_CROP_FIELDS: dict[str, tuple[str, ...]] = {
    "NONE": (),
    "CENTER": ("crop_coordinates", "crop_center", "crop_width", "crop_depth"),
    "CORNERS": ("crop_coordinates", "crop_from", "crop_to"),
}
_SECTIONS = (
    ("Area", ("tiles", "crop"), False),
    ("Heights", ("encoding", "size", "z_scale", "invert", "smooth_terraces", "blur"), False),
    ("Mesh", ("step", "max_error", "max_triangles", "fast", "quads", "solid", "base_thickness"), False),
    ("Color", ("color_mode", "color_image_field"), False),
    (
        "File",
        ("no_data", "no_data_value", "height_unit", "columns", "byte_order", "tile_order", "flip_rows"),
        True,
    ),
)


class IMPORT_MESH_OT_height_field(ImportOptions, LongJob, Importer):
    """Make a terrain from a picture of heights, an elevation file or a set of tiles"""

    bl_idname = "import_mesh.height_field"
    bl_label = "Import Height Field"

    filter_glob: StringProperty(default=";".join(f"*{ending}" for ending in EXTENSIONS), options={"HIDDEN"})

    def paths(self) -> list[Path]:
        """Web tiles lie in a folder for each column, so the folder of their zoom stands for them all."""
        from ....formats.terrain.globe import tiles_in

        if not any(file.name for file in self.files) and (chosen := self.filepath or self.directory):
            return tiles_in(absolute_path(chosen)) or Importer.paths(self)
        return Importer.paths(self)

    def run(self, context: Context) -> None:
        """Tiles are read together, so not one by one as other importers' files are."""
        from .importing import import_height_fields

        paths, report = self.paths(), Report()
        subject = "" if paths[1:] else paths[0].name
        with scene.rollback(), naming(subject) if subject else nullcontext():
            objects = import_height_fields(context, paths, self.given, report)
            scene.leave_edit_mode(context)
            scene.add_objects(context, objects)
            bring_into_view(objects)
        self.tell(report, subject)

    def draw(self, context: Context) -> None:
        simplifies = self.max_error > 0 or self.max_triangles > 0
        in_use = {
            "color_image_field": self.color_mode not in ("NONE", "RELIEF"),
            "fast": self.max_error > 0 and not self.max_triangles,
            "quads": not simplifies,
            "base_thickness": self.solid,
            "no_data": not self.solid,
        }
        layout = interface.labelled(self.layout)
        for title, names, closed in _SECTIONS:
            header, body = layout.panel(f"height_field_{title}", default_closed=closed)
            header.label(text=title)
            shown = names + _CROP_FIELDS[self.crop] if "crop" in names else names
            for name in shown if body else ():
                row = body.row()
                row.active = in_use.get(name, True)
                row.prop(self, name)


class IO_FH_height_field(interface.DropHandler):
    bl_label = "Height Field"
    bl_import_operator = IMPORT_MESH_OT_height_field.bl_idname
    bl_file_extensions = ";".join(EXTENSIONS)
