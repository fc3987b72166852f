"""Reading height files as the importer's options say."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path

from ....errors import FileError
from ....formats.terrain.crop import Crop, read_point
from ....formats.terrain.elevation import Elevation, Reading
from ....formats.terrain.grounds import Ground, Grounds
from ....geometry.terrain.meshing import Meshing
from ....geometry.terrain.proportions import inverted
from ....report import Report, Show
from ...core.images import decode_with_blender
from ...core.properties import Options


def meshing_of(options: Options) -> Meshing:
    return Meshing(**{option.name: getattr(options, option.name) for option in fields(Meshing)})


def grounds_of(paths: Sequence[Path], options: Options, show: Show, is_for_mesh: bool = True) -> Grounds:
    try:
        marker = float(options.no_data_value) if options.no_data_value.strip() else None
    except ValueError as error:
        raise FileError(f"No-Data Value is {options.no_data_value!r}. Type a number, or nothing") from error
    meshing = meshing_of(options)
    reading = Reading(
        encoding=options.encoding,
        columns=options.columns,
        byte_order=options.byte_order,
        no_data_value=marker,
        height_unit=options.height_unit,
        tile_order=options.tile_order,
        flip_rows=options.flip_rows,
        decode=decode_with_blender,
        admit=meshing.admit if is_for_mesh else Reading.admit,
        clear_is_void=meshing.leaves_holes,
    )
    return Grounds(paths, reading, _crop(options), options.tiles != "APART", show)


def _crop(options: Options) -> Crop | None:
    in_degrees = options.crop_coordinates == "DEGREES"
    if options.crop == "CORNERS":
        corners = ((options.crop_from, "From"), (options.crop_to, "To"))
        return Crop(tuple(read_point(text, in_degrees, name) for text, name in corners), in_degrees)
    if options.crop == "CENTER":
        center = (
            [read_point(options.crop_center, in_degrees, "Center")] if options.crop_center.strip() else []
        )
        return Crop(tuple(center), in_degrees, (options.crop_width, options.crop_depth or options.crop_width))
    return None


def heights_of(ground: Ground, options: Options) -> Elevation:
    elevation = ground.elevation
    if options.crop == "NONE" and (options.crop_center or options.crop_from or options.crop_to):
        ground.warnings.append("it was not cropped, since Crop (crop) is None")
    if options.invert:
        elevation.values = inverted(elevation.values, elevation.in_metres)
    return elevation


def tell_failures(grounds: Grounds, any_worked: bool, report: Report, failures: list[str] | None) -> None:
    """They are warnings, unless the caller collects them or nothing could be read."""
    if not any_worked:
        raise FileError("\n".join(grounds.failures))
    if failures is None:
        report.warn(*grounds.failures)
    else:
        failures += grounds.failures


def read_height_fields(
    paths: Sequence[Path], options: Options, report: Report, failures: list[str] | None = None
) -> list[Elevation]:
    """Each ground, joined and cropped, with no mesh."""
    grounds, found = grounds_of(paths, options, lambda share: None, is_for_mesh=False), []
    for ground in grounds:
        found.append(heights_of(ground, options))
        report.info(*(grounds.said(ground.label, note) for note in ground.notes))
        report.warn(*(grounds.said(ground.label, warning) for warning in ground.warnings))
    tell_failures(grounds, bool(found), report, failures)
    return found
