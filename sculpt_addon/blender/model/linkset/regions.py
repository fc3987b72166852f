"""A region's terrain and water, into the scene."""

from typing import Any

import bpy
import numpy as np

from ....errors import naming
from ....formats.images import open_image
from ....formats.linkset.model import Build, Region
from ....formats.linkset.region_xml import LARGEST_SIDE
from ....formats.terrain import REGION_SIDE
from ....geometry.prim.face_settings import FaceSettings
from ....geometry.surface import Surface
from ...core import meshes
from ..faces.materials import Palette
from ..part import names
from ..part.source import Source, keep_origin, keep_source, shape_checksum
from ..terrain.region import terrain_object
from ..types import Object
from .ground import ground_face

_PLAIN_TERRAINS = (".r32", ".f32", ".raw", ".ter")
_WATER = FaceSettings(color=(0.16, 0.36, 0.48), alpha=0.75, shiny=2)


def region_objects(region: Region, build: Build, palette: Palette) -> list[Object]:
    """The water, which is a child of the terrain, and the terrain."""
    terrain, size = None, region.size or (REGION_SIDE, REGION_SIDE)
    if region.terrain:
        with naming(f"the terrain of {region.name}"):
            if region.terrain_suffix not in _PLAIN_TERRAINS:  # a picture's file says little about its size
                open_image(region.terrain, LARGEST_SIDE**2)
            terrain = terrain_object(
                names.shown(f"{region.name} terrain"), region.terrain, region.terrain_suffix, region.size
            )
        terrain.location = (*region.corner, 0)
        size = _paint_ground(terrain, region, build, palette)
    if region.water_height is None:
        return [terrain] if terrain else []
    water = _water(names.shown(f"{region.name} water"), size, palette)
    water.location = (*((0, 0) if terrain else region.corner), region.water_height)
    if terrain is None:
        return [water]
    water.parent = terrain
    terrain.data.height_field.water_height = min(max(round(region.water_height), 0), 255)
    return [water, terrain]


def _paint_ground(terrain: Object, region: Region, build: Build, palette: Palette) -> tuple[int, int]:
    """Returns the terrain's columns and rows."""
    positions = meshes.read_positions(terrain.data)
    columns, rows = (int(last) + 1 for last in positions[:, :2].max(axis=0))
    face = ground_face(positions[:, 2].reshape(rows, columns), region, build)
    terrain.data.materials.append(palette.material(face))
    keep_source(terrain, Source(ground=region.ground, shape_checksum=shape_checksum(positions)))
    keep_origin(terrain, region.origin)
    return columns, rows


def _water(name: str, size: tuple[int, int], palette: Palette) -> Object:
    corners = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
    sheet = Surface.from_faces(corners * (*size, 0), np.arange(4)[None], uvs=corners[:, :2])
    water: Any = bpy.data.objects.new(name, meshes.new_mesh(name, sheet))
    water.data.materials.append(palette.material(_WATER))
    water.linkset.is_water = True
    return water
