"""Making a terrain's mesh."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ....formats.records import from_json
from ....formats.terrain.elevation import Elevation
from ....formats.terrain.layout import Layout
from ....formats.terrain.place import Place
from ....geometry.terrain.meshing import Meshing, terrain_pieces, terrain_surface
from ....geometry.terrain.proportions import Proportions
from ....geometry.terrain.window import Window
from ....report import Show
from ...core import meshes
from .. import stored
from ..types import HeightField, Mesh
from .seams import shade_seams

# Holds a region's own heights where dividing by the vertical scale would not give them back exactly.
SOURCE_HEIGHTS = ".height_field_source"
_BATCH = 1 << 15


class PieceMesh(NamedTuple):
    mesh: Mesh
    error: float
    shares: tuple[float, float, float, float]  # its west, south, east and north side within the whole ground


def terrain_mesh(
    name: str,
    elevation: Elevation,
    proportions: Proportions,
    meshing: Meshing,
    progress: Show = lambda share: None,
) -> tuple[Mesh, float]:
    """The mesh, and its largest vertical distance from a sample."""
    windows = [window for _, window in elevation.pieces]
    surface, error = terrain_surface(elevation.values, *proportions, meshing, progress, windows)
    mesh: Any = meshes.new_mesh(name, surface)
    del surface
    _finish(mesh, elevation, proportions)
    return mesh, error


def piece_meshes(
    elevation: Elevation, proportions: Proportions, meshing: Meshing, progress: Show
) -> Iterator[PieceMesh]:
    """A terrain of its own for each of the elevation's pieces."""
    names, windows = zip(*elevation.pieces, strict=True)
    last = np.array(elevation.values.shape[::-1]) - 1
    pieces = terrain_pieces(elevation.values, *proportions, meshing, progress, windows)
    while pieces:
        surface, error, sides, number, normals = pieces.pop(0)
        mesh: Any = meshes.new_mesh(names[number], surface)
        del surface
        span, window = np.subtract(sides[2:], sides[:2]), Window(*map(round, sides))
        place = elevation.place and elevation.place.moved(*sides[:2])
        place = place and place.spaced(*(span / np.subtract(window[2:], window[:2])).tolist())
        width, depth = span / last * proportions.extent
        part = replace(elevation, values=window.of(elevation.values), place=place)
        _finish(mesh, part, proportions._replace(extent=(width, depth)))
        if normals is not None:
            shade_seams(mesh, normals)
        yield PieceMesh(mesh, error, tuple(np.divide(sides, np.tile(last, 2)).tolist()))


def _finish(mesh: Mesh, elevation: Elevation, proportions: Proportions) -> None:
    map_from_above(mesh, proportions.extent)
    _remember(mesh, elevation, proportions)
    if elevation.is_region and proportions.z_scale != 1:
        source = elevation.values[nearest_samples(mesh)]
        meshes.write_attribute(mesh, SOURCE_HEIGHTS, "FLOAT", "POINT", source)


def nearest_samples(mesh: Mesh) -> tuple[np.ndarray, np.ndarray]:
    """The row and column of each vertex of a mesh that has just been made."""
    record, positions = mesh.height_field, meshes.read_positions(mesh)
    rows = np.rint(positions[:, 1] * ((record.rows - 1) / record.depth))
    columns = np.rint(positions[:, 0] * ((record.columns - 1) / record.width))
    return rows.astype(np.int32), columns.astype(np.int32)


def place_of(record: HeightField) -> Place | None:
    """Of the record's own columns and rows."""
    return from_json(Place, record.place) if record.place else None


def layout_of(record: HeightField) -> Layout | None:
    return from_json(Layout, record.layout) if record.layout else None


def source_of(elevation: Elevation) -> str:
    """As a terrain's record names it."""
    if elevation.in_metres:
        return "REGION" if elevation.is_region else "ELEVATION"
    return "FRACTIONS" if elevation.is_region else "PICTURE"


def _remember(mesh: Mesh, elevation: Elevation, proportions: Proportions) -> None:
    record = mesh.height_field
    record.source = source_of(elevation)
    record.rows, record.columns = elevation.values.shape
    record.width, record.depth = proportions.extent
    record.z_scale = proportions.z_scale
    stored.write(record, "place", elevation.place)
    stored.write(record, "layout", elevation.layout)
    if elevation.water is not None:
        record.water_height = elevation.water


def map_from_above(mesh: Mesh, extent: Any, corner: Any = None) -> None:
    """Give UVs that fill the unit square.

    They are the largest array of all, so they are made only once the surface's arrays have been freed.
    """
    plan = np.divide(meshes.read_positions(mesh)[:, :2], np.array(extent, np.float32), order="C")
    if corner is not None:
        plan -= np.divide(corner, extent)
    pairs = plan.view(np.uint64).reshape(-1)  # one gather moves both numbers
    corners = meshes.read_attribute(mesh, ".corner_vert")
    uvs = np.empty(len(corners), np.uint64)
    for at in range(0, len(corners), _BATCH):  # twice as fast as all at once, in NumPy 1
        pairs.take(corners[at : at + _BATCH], out=uvs[at : at + _BATCH], mode="clip")
    del plan, pairs, corners
    meshes.write_uvs(mesh, uvs.view(np.float32))
