"""A region's terrain as an object, at one sample a metre, for code that has no file to name."""

from pathlib import PurePath
from typing import cast

import bpy

from ....formats.terrain import EXTENSIONS
from ....formats.terrain.elevation import Reading
from ....formats.terrain.readers import read_elevation
from ....geometry.terrain.meshing import Meshing
from ....geometry.terrain.proportions import Proportions
from ...core.images import decode_with_blender
from ..types import Object
from .objects import terrain_mesh


def terrain_object(
    name: str, data: bytes, suffix: str = ".r32", size: tuple[int, int] | None = None
) -> Object:
    """An object in metres, not yet in a scene, from a terrain file that ends in `suffix`.

    `size` is the region's, east and north. It settles the shape of a file that has no header.
    """
    meshing = Meshing(quads=True)  # which suit brushes and subdivision
    fits = size is not None and len(data) in [size[0] * size[1] * sample for sample in (2, 4, 13)]
    reading = Reading(
        PurePath(f"terrain{suffix}"),
        "OPENSIM",
        size[0] if size and fits else 0,
        decode=decode_with_blender,
        admit=meshing.admit,
    )
    elevation = read_elevation(data, reading)
    if EXTENSIONS.get(suffix.lower()) == "TERRAGEN" and elevation.cell:  # OpenSimulator ignores its scale
        elevation.values /= elevation.cell[0]
    elevation.is_region = elevation.in_metres = True
    rows, columns = elevation.values.shape
    mesh, _ = terrain_mesh(name, elevation, Proportions((columns - 1, rows - 1), 1), meshing)
    return cast(Object, bpy.data.objects.new(name, mesh))
