"""Making terrains of height files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from bpy.types import Context

from ....formats.terrain.elevation import Elevation
from ....formats.terrain.grounds import Ground
from ....geometry.terrain import mosaic
from ....geometry.terrain.meshing import Meshing
from ....geometry.terrain.proportions import Proportions, choose_proportions
from ....geometry.terrain.voids import value_range
from ....report import Report
from ...core import jobs, meshes
from ...core.properties import Options
from ...model.terrain.objects import PieceMesh, piece_meshes, terrain_mesh
from ...model.types import Object
from . import coloring
from .reading import grounds_of, heights_of, meshing_of, tell_failures

_LOOKS_FLAT = 0.005  # relief as a share of the size
_ROW_GAP = 0.1  # of a ground's width


def import_height_fields(
    context: Context,
    paths: Sequence[Path],
    options: Options,
    report: Report,
    failures: list[str] | None = None,
) -> list[Object]:
    """The terrains, not yet in a scene. Where there are several paths, what is said names its file."""
    objects: list[Object] = []
    east = 0.0  # where the last ground ended
    with jobs.progress(context, "Reading") as show:
        for ground in (grounds := grounds_of(paths, options, show)):
            with grounds.trying(ground.label):
                made = _terrains(context, ground, options, told := Report())
                west = east * ground.is_outlier
                east = west + told.figures["width"] * (1 + _ROW_GAP)
                if ground.is_outlier:
                    told.warn(
                        "it lies far from the other tiles, so it was put beside them as a ground of its own"
                    )
                for obj in made:
                    obj.location.x += west
                objects += made
                report.figures |= told.figures
                report.lines += [(level, grounds.said(ground.label, line)) for level, line in told.lines]
    tell_failures(grounds, bool(objects), report, failures)
    return objects


def _terrains(context: Context, ground: Ground, options: Options, report: Report) -> list[Any]:
    """A `size` or `z_scale` of 0 is chosen to suit the ground."""
    elevation, meshing = heights_of(ground, options), meshing_of(options)
    proportions = choose_proportions(
        elevation.values, elevation.in_metres, elevation.cell, options.size, options.z_scale
    )
    paint = coloring.paint_for(ground, proportions, options, meshing)
    with jobs.progress(context, ground.label) as show:
        show(0)
        if options.tiles == "PIECES" and elevation.pieces:
            pieces = list(piece_meshes(elevation, proportions, meshing, show))
        else:
            pieces = [
                PieceMesh(*terrain_mesh(ground.name, elevation, proportions, meshing, show), (0, 0, 1, 1))
            ]
    objects = []
    for mesh, _, shares in pieces:
        if paint:
            coloring.apply(context, mesh, paint._replace(picture=paint.picture.part(*shares)))
        objects.append(obj := bpy.data.objects.new(mesh.name if pieces[1:] else ground.name, mesh))
        obj.location.xy = np.multiply(shares[:2], proportions.extent).tolist()
    notes = describe(elevation, proportions, options, meshing, report.figures) + ground.notes
    error = max(piece.error for piece in pieces)
    triangles = sum(meshes.triangle_count(mesh) for mesh, _, _ in pieces)
    report.figures |= {"triangles": triangles, "error": float(error)}
    if meshing.simplifies:
        notes.append(f"{triangles:,} triangles, with an error of {error:.6g}")
    report.info("; ".join(notes))
    report.warn(*ground.warnings)
    if 0 < meshing.max_error < error:
        report.warn(f"Max Triangles is too low to reach Max Error; the error is {error:.6g}")
    return objects


def describe(
    elevation: Elevation,
    proportions: Proportions,
    options: Options,
    meshing: Meshing,
    figures: dict[str, object],
) -> list[str]:
    rows, columns = elevation.values.shape
    (width, depth), z_scale = proportions
    low, high = (value * z_scale for value in value_range(elevation.values))
    ground = " x ".join(f"{float(f'{side:.6g}'):,.12g}" for side in (width, depth)) + " m"
    if not options.size and not elevation.cell:
        ground += " (a guess: set Size)"
    notes = [
        f"read as {elevation.description}, {columns:,} x {rows:,} samples over {ground}",
        f"heights {low:,.6g} to {high:,.6g} at a vertical scale of {z_scale:.6g}",
    ]
    if elevation.in_metres and elevation.unit not in (None, 1):
        notes.append(f"its heights were in units of {elevation.unit:.6g} m")
    if not options.z_scale and 0 < high - low < _LOOKS_FLAT * max(width, depth):
        notes.append("true to scale it looks flat, so you may want to raise Vertical Scale")
    void, windows = np.isnan(elevation.values), [window for _, window in elevation.pieces]
    if windows and not mosaic.covers(void.shape, windows):
        void &= ~mosaic.uncovered(void.shape, windows)
        is_filled = meshing.solid and options.tiles != "PIECES"
        notes.append(f"where a tile is missing, the ground is {'filled in' if is_filled else 'left open'}")
    if voids := int(np.count_nonzero(void)):
        notes.append(f"{voids:,} samples with no data {'left out' if meshing.leaves_holes else 'filled'}")
    figures.update(columns=columns, rows=rows, width=width, depth=depth, z_scale=z_scale)
    figures.update(lowest=low, highest=high, no_data=voids)
    return notes
