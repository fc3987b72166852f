"""Importing one height file."""

from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...errors import FileError, naming
from ...formats.files import read_file
from ...formats.terrain.colors import ColorPicture
from ...formats.terrain.elevation import MAX_FILE_BYTES, Elevation, Reading
from ...formats.terrain.readers import read_elevation
from ...geometry.terrain.meshing import Meshing
from ...geometry.terrain.proportions import Proportions, choose_proportions, inverted
from ...geometry.terrain.simplify import Progress
from ...geometry.terrain.voids import value_range
from ..images import decode_with_blender
from . import coloring
from .objects import terrain_mesh

_LOOKS_FLAT = 0.005  # relief as a share of the size


@dataclass(frozen=True)
class Options:
    """Named as the importer's properties are. A `size` or `z_scale` of 0 is chosen to suit the file."""

    reading: Reading = field(default_factory=Reading)
    meshing: Meshing = field(default_factory=Meshing)
    size: float = 0
    z_scale: float = 0
    invert: bool = False
    flip_rows: bool = False
    color_mode: str = "AUTO"
    color_image: Path | None = None


class Imported(NamedTuple):
    obj: bpy.types.Object  # not yet in a scene
    color_mode: str  # NONE, VERTEX or TEXTURE
    notes: list[str]
    warnings: list[str]


def options_from(operator: Any, color_image: Path | None) -> Options:
    try:
        marker = float(operator.no_data_value) if operator.no_data_value.strip() else None
    except ValueError as error:
        raise FileError(f"No-Data Value is {operator.no_data_value!r}. Type a number, or nothing") from error
    reading = Reading(
        encoding=operator.encoding,
        columns=operator.columns,
        byte_order=operator.byte_order,
        no_data_value=marker,
    )
    meshing = Meshing(**{option.name: getattr(operator, option.name) for option in fields(Meshing)})
    placing = operator.size, operator.z_scale, operator.invert, operator.flip_rows
    return Options(reading, meshing, *placing, operator.color_mode, color_image)


def import_height_field(path: Path, options: Options, progress: Progress = lambda share: None) -> Imported:
    data = read_file(path, MAX_FILE_BYTES)
    elevation = _read(data, path, options)
    picture = _color_picture(data, elevation, options)
    proportions = choose_proportions(
        elevation.values, elevation.in_metres, elevation.cell, options.size, options.z_scale
    )
    name = path.name.removesuffix(path.suffix).removesuffix(".hgt")
    mesh, error = terrain_mesh(name, elevation, proportions, options.meshing, progress)
    color_mode = _color_mode(picture, elevation, options)
    if picture and color_mode == "VERTEX":
        coloring.paint_vertices(mesh, picture)
    elif picture:
        coloring.drape_texture(mesh, picture, (options.color_image or path).stem)
    notes, warnings = _describe(elevation, proportions, options), []
    if options.meshing.simplifies:
        notes.append(f"{len(mesh.loops) - 2 * len(mesh.polygons):,} triangles, with an error of {error:.6g}")
    if 0 < options.meshing.max_error < error:
        warnings.append(f"Max Triangles is too low to reach Max Error; the error is {error:.6g}")
    if picture is None and options.color_mode in ("VERTEX", "TEXTURE"):
        warnings.append("it holds no colours. Choose a Color Image")
    return Imported(bpy.data.objects.new(name, mesh), color_mode, notes, warnings)


def _read(data: bytes, path: Path, options: Options) -> Elevation:
    meshing = options.meshing
    reading = replace(options.reading, path=path, decode=decode_with_blender, admit=meshing.admit)
    elevation = read_elevation(data, replace(reading, clear_is_void=meshing.leaves_holes))
    if options.flip_rows:
        elevation.values = elevation.values[::-1]
    if options.invert:
        elevation.values = inverted(elevation.values, elevation.in_metres)
    return elevation


def _color_picture(data: bytes, elevation: Elevation, options: Options) -> ColorPicture | None:
    if options.color_mode == "NONE":
        return None
    if options.color_image:
        with naming(options.color_image.name):
            return ColorPicture(read_file(options.color_image, MAX_FILE_BYTES), decode_with_blender)
    if not (elevation.is_colorful if options.color_mode == "AUTO" else elevation.is_picture):
        return None
    picture = ColorPicture(data, decode_with_blender)
    if options.flip_rows:
        picture.rgb, picture.is_turned = picture.rgb[::-1], True
    return picture


def _color_mode(picture: ColorPicture | None, elevation: Elevation, options: Options) -> str:
    """Unless one was chosen: vertex colours where there is a vertex for every pixel, else a texture."""
    if picture is None:
        return "NONE"
    if options.color_mode != "AUTO":
        return options.color_mode
    thinned = options.meshing.simplifies or options.meshing.step > 1
    return "TEXTURE" if thinned or picture.rgb[..., 0].size > elevation.values.size else "VERTEX"


def _describe(elevation: Elevation, proportions: Proportions, options: Options) -> list[str]:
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
        notes.append(
            f"{voids:,} samples with no data {'left out' if options.meshing.leaves_holes else 'filled'}"
        )
    return notes
