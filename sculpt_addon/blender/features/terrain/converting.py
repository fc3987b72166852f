"""From height files straight to ground that can be written, with no mesh and so no limit of a mesh's."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ....errors import FileError
from ....formats.terrain.elevation import Elevation
from ....formats.terrain.region import DEFAULT_WATER
from ....geometry.terrain import mosaic
from ....geometry.terrain.meshing import Meshing, smoothed
from ....geometry.terrain.proportions import choose_proportions
from ....geometry.terrain.resampling import with_shape
from ....report import Report
from ...core.properties import Options
from ...model.terrain.land import Land, Shape
from ...model.terrain.objects import source_of
from .importing import describe
from .reading import meshing_of, read_height_fields


def read_land(paths: Sequence[Path], options: Options, report: Report, keeps_gaps: bool = False) -> Land:
    """As the importer would show it, with no name. A tile that fails stops it, or its gap would be filled."""
    failures: list[str] = []
    elevation, *others = read_height_fields(paths, options, report, failures)
    if failures:
        raise FileError("; ".join(failures))
    if others:
        raise separate_grounds(1 + len(others))
    proportions = choose_proportions(
        elevation.values, elevation.in_metres, elevation.cell, options.size, options.z_scale
    )
    meshing = replace(meshing_of(options), solid=not keeps_gaps)  # a solid terrain has no holes either
    report.info("; ".join(describe(elevation, proportions, options, meshing, report.figures)))
    values, z_scale = smoothed(elevation.values, meshing), proportions.z_scale
    gaps = _gaps(elevation, meshing) if keeps_gaps else None

    def measure(shape: Shape, divisor: float) -> np.ndarray:
        heights = with_shape(values, shape) * np.float32(z_scale / divisor)
        if gaps is not None:
            heights[with_shape(gaps, shape) >= 0.5] = np.nan
        return heights

    return Land(
        "",
        proportions.extent,
        values.shape,
        measure,
        source=source_of(elevation),
        import_scales=(proportions.extent[0] / (values.shape[1] - 1), z_scale),
        water=DEFAULT_WATER if elevation.water is None else elevation.water,
        layout=elevation.layout,
        place=elevation.place,
    )


def _gaps(elevation: Elevation, meshing: Meshing) -> np.ndarray | None:
    """The mask of the samples that the importer would leave open."""
    if meshing.leaves_holes:
        return np.isnan(elevation.values)
    windows = [window for _, window in elevation.pieces]
    return mosaic.uncovered(elevation.values.shape, windows) if windows else None


def separate_grounds(count: int) -> FileError:
    return FileError(
        f"the input holds {count:,} grounds that do not lie side by side. "
        "Choose the tiles of one, or give a folder and --format"
    )
