"""Importing one height file."""

from dataclasses import fields
from pathlib import Path
from typing import cast

import bpy
import numpy as np
from bpy.types import Context

from ....errors import FileError, naming
from ....formats.files import read_file
from ....formats.terrain.colors import ColorPicture
from ....formats.terrain.elevation import MAX_FILE_BYTES, Elevation, Reading
from ....formats.terrain.readers import read_elevation
from ....geometry.terrain.meshing import Meshing
from ....geometry.terrain.proportions import Proportions, choose_proportions, inverted
from ....geometry.terrain.voids import value_range
from ....report import Report
from ...core import jobs
from ...core.images import decode_with_blender
from ...core.interface import show_in_solid_view
from ...core.operators import absolute_path
from ...core.properties import Options
from ...model.terrain.objects import terrain_mesh
from ...model.types import Object
from . import coloring

_LOOKS_FLAT = 0.005  # relief as a share of the size


def import_height_field(context: Context, path: Path, options: Options, report: Report) -> Object:
    """The terrain, not yet in a scene. A `size` or `z_scale` of 0 is chosen to suit the file."""
    meshing = Meshing(**{option.name: getattr(options, option.name) for option in fields(Meshing)})
    name = path.name.removesuffix(path.suffix).removesuffix(".hgt")
    with jobs.progress(context, path.name) as show:
        data = read_file(path, MAX_FILE_BYTES)
        elevation = _read(data, path, options, meshing)
        picture = _color_picture(data, elevation, options)
        proportions = choose_proportions(
            elevation.values, elevation.in_metres, elevation.cell, options.size, options.z_scale
        )
        show(0)
        mesh, error = terrain_mesh(name, elevation, proportions, meshing, show)
    if picture:
        color_mode = _color_mode(picture, elevation, options.color_mode, meshing)
        show_in_solid_view(context, color_mode)
        if color_mode == "VERTEX":
            coloring.paint_vertices(mesh, picture)
        else:
            coloring.drape_texture(mesh, picture, Path(options.color_image or path).stem)
    notes = _describe(elevation, proportions, options, meshing, report.figures)
    report.figures |= {"triangles": len(mesh.loops) - 2 * len(mesh.polygons), "error": float(error)}
    if meshing.simplifies:
        notes.append(f"{report.figures['triangles']:,} triangles, with an error of {error:.6g}")
    report.info("; ".join(notes))
    if 0 < meshing.max_error < error:
        report.warn(f"Max Triangles is too low to reach Max Error; the error is {error:.6g}")
    if picture is None and options.color_mode in ("VERTEX", "TEXTURE"):
        report.warn("it holds no colours. Choose a Color Image")
    return cast(Object, bpy.data.objects.new(name, mesh))


def _read(data: bytes, path: Path, options: Options, meshing: Meshing) -> Elevation:
    try:
        marker = float(options.no_data_value) if options.no_data_value.strip() else None
    except ValueError as error:
        raise FileError(f"No-Data Value is {options.no_data_value!r}. Type a number, or nothing") from error
    reading = Reading(
        path=path,
        encoding=options.encoding,
        columns=options.columns,
        byte_order=options.byte_order,
        no_data_value=marker,
        decode=decode_with_blender,
        admit=meshing.admit,
        clear_is_void=meshing.leaves_holes,
    )
    elevation = read_elevation(data, reading)
    if options.flip_rows:
        elevation.values = elevation.values[::-1]
        elevation.layout = elevation.layout and elevation.layout._replace(is_flipped=True)
    if options.invert:
        elevation.values = inverted(elevation.values, elevation.in_metres)
    return elevation


def _color_picture(data: bytes, elevation: Elevation, options: Options) -> ColorPicture | None:
    if options.color_mode == "NONE":
        return None
    if options.color_image:
        with naming((path := absolute_path(options.color_image)).name):
            return ColorPicture(read_file(path, MAX_FILE_BYTES), decode_with_blender)
    if not (elevation.is_colorful if options.color_mode == "AUTO" else elevation.is_picture):
        return None
    picture = ColorPicture(data, decode_with_blender)
    if options.flip_rows:
        picture.rgb, picture.is_turned = picture.rgb[::-1], True
    return picture


def _color_mode(picture: ColorPicture, elevation: Elevation, chosen: str, meshing: Meshing) -> str:
    """Unless one was chosen: vertex colours where there is a vertex for every pixel, else a texture."""
    if chosen != "AUTO":
        return chosen
    thinned = meshing.simplifies or meshing.step > 1
    return "TEXTURE" if thinned or picture.rgb[..., 0].size > elevation.values.size else "VERTEX"


def _describe(
    elevation: Elevation,
    proportions: Proportions,
    options: Options,
    meshing: Meshing,
    figures: dict[str, object],
) -> list[str]:
    rows, columns = elevation.values.shape
    (width, depth), z_scale = proportions
    low, high = (value * z_scale for value in value_range(elevation.values))
    ground = f"{width:,.8g} x {depth:,.8g} m"
    if not options.size and not elevation.cell:
        ground += " (a guess: set Size)"
    notes = [
        f"read as {elevation.description}, {columns:,} x {rows:,} samples over {ground}",
        f"heights {low:,.6g} to {high:,.6g} at a vertical scale of {z_scale:.6g}",
    ]
    if not options.z_scale and 0 < high - low < _LOOKS_FLAT * max(width, depth):
        notes.append("true to scale it looks flat, so you may want to raise Vertical Scale")
    if voids := np.count_nonzero(np.isnan(elevation.values)):
        notes.append(f"{voids:,} samples with no data {'left out' if meshing.leaves_holes else 'filled'}")
    figures.update(columns=columns, rows=rows, width=width, depth=depth, z_scale=z_scale)
    figures.update(lowest=low, highest=high, no_data=voids)
    return notes
