"""A region's terrain in and out of the scene, at one sample a metre, for code that has no file to name."""

import bpy
import numpy as np

from ...errors import FileError
from ...formats.terrain.elevation import Reading
from ...formats.terrain.headerless import read_r32, read_raw
from ...formats.terrain.region import encode_r32
from ...geometry.terrain.grid import grid_surface
from ...geometry.terrain.voids import fill_voids
from .. import meshes
from .objects import map_from_above, remember
from .sampling import sample_heights


def terrain_object(
    name: str, data: bytes, suffix: str = ".r32", size: tuple[int, int] | None = None
) -> bpy.types.Object:
    """An object in metres, not yet in a scene, from a terrain file that ends in `suffix`.

    `size` is the region's, east and north. Without it, or if the file has another, the file decides.
    """
    read = read_raw if suffix == ".raw" else read_r32
    elevation = read(data, Reading(columns=size[0] if size else 0))
    if np.isnan(elevation.values).all():
        raise FileError("no sample has a height. Choose another file")
    rows, columns = elevation.values.shape
    mesh = meshes.new_mesh(
        name, grid_surface(fill_voids(elevation.values), np.arange(columns), np.arange(rows))
    )
    map_from_above(mesh, (columns - 1, rows - 1))
    remember(mesh, elevation, (columns - 1, rows - 1), 1)
    return bpy.data.objects.new(name, mesh)


def is_terrain(obj: bpy.types.Object) -> bool:
    """Whether the object was imported as a height field or a region's terrain."""
    return obj.type == "MESH" and obj.data.height_field.source != "NONE"


def terrain_r32(
    context: bpy.types.Context, obj: bpy.types.Object, size: tuple[int, int] | None = None
) -> tuple[bytes, tuple[int, int]]:
    """The object as it is shown, as the bytes of a .r32 file, and that file's columns and rows.

    `size` is the region's, east and north; the terrain is stretched to fill it. Without it the terrain
    keeps the size that it came with.
    """
    heights = sample_heights(context, obj, *(size or (0, 0))).heights
    return encode_r32(heights), (heights.shape[1], heights.shape[0])
