"""A region's terrain and water, into the scene and out of it."""

import math
from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from bpy.types import Context

from ....errors import ShapeError, naming
from ....formats.images import open_image
from ....formats.linkset.model import Build, Region
from ....formats.linkset.region_xml import LARGEST_SIDE
from ....formats.terrain import REGION_SIDE
from ....geometry.prim.face_settings import FaceSettings
from ....geometry.surface import Surface
from ...core import meshes
from ...core.frames import in_metres, world_matrix
from ..faces.materials import Palette
from ..kinds import is_water
from ..part import names
from ..part.source import Source, held_assets, keep_origin, keep_source, origin_of, shape_checksum, source_of
from ..terrain.fitting import Regions
from ..terrain.region import terrain_object, terrain_r32
from ..types import Object
from .ground import ground_face

_PLAIN_TERRAINS = (".r32", ".f32", ".raw", ".ter")
_MOST_STRETCH = 0.05  # of a side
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


def add_regions(context: Context, build: Build, terrains: list[Object]) -> None:
    """Give `build` a region for each terrain, and their south-west corner as its origin."""
    # Make Region hides the real place that it started from.
    terrains = [each for each in terrains if each.visible_get() or not _needs_fitting(each)] or terrains
    matrices = [in_metres(world_matrix(terrain)) for terrain in terrains]
    origin = np.min([matrix[:3, 3] for matrix in matrices], axis=0)
    build.origin = tuple(origin.tolist())
    for terrain, matrix in zip(terrains, matrices, strict=True):
        with naming(terrain.name):
            region = _region(context, terrain, matrix, origin)
            parts = _squares(region)
            if any(part.corner == other.corner for part in parts for other in build.regions):
                raise ShapeError("another selected terrain lies in the same place. Select only one of them")
        if not (region.is_as_imported or np.allclose(_sides(terrain, matrix), region.size or 0, 0, 1.01)):
            build.summary.add(
                "Terrain stretched to fill whole regions, without the objects on it", terrain.name
            )
        if len(parts) > 1:
            build.summary.add("Oblong terrain cut into square regions, as a simulator needs", terrain.name)
        build.regions += parts
        build.assets = held_assets(terrain, is_mesh=False) | build.assets


def _sides(terrain: Object, matrix: np.ndarray) -> np.ndarray:
    return np.ptp(np.array(terrain.bound_box), axis=0)[:2] * np.linalg.norm(matrix[:3, :2], axis=0)


def _whole_sides(sides: np.ndarray) -> tuple[int, int]:
    width, depth = (min(max(round(side / REGION_SIDE), 1) * REGION_SIDE, LARGEST_SIDE) for side in sides)
    return width, depth


def _needs_fitting(terrain: Object) -> bool:
    """Whether it is a real place that stretching to whole regions would spoil."""
    sides = _sides(terrain, in_metres(world_matrix(terrain)))
    is_near = np.allclose(_whole_sides(sides), sides, _MOST_STRETCH)
    return terrain.data.height_field.source == "ELEVATION" and not is_near


def _squares(region: Region) -> list[Region]:
    """OpenSimulator reads every terrain as a square. An oblong one that came in an archive is left whole."""
    columns, rows = region.size or (REGION_SIDE, REGION_SIDE)
    if columns == rows or region.origin:
        return [region]
    side, heights = math.gcd(columns, rows), np.frombuffer(region.terrain, "<f4").reshape(rows, columns)
    return [
        replace(
            part,
            corner=(region.corner[0] + part.corner[0], region.corner[1] + part.corner[1]),
            water_height=region.water_height,
            ground=region.ground,
        )
        for part in Regions(heights, (side, side)).for_archive(region.name)
    ]


def _region(context: Context, terrain: Object, matrix: np.ndarray, origin: np.ndarray) -> Region:
    offset = matrix[:3, 3] - origin
    corner = np.round(offset / REGION_SIDE) * (REGION_SIDE, REGION_SIDE, 0)
    if np.abs(offset - corner).max() > 0.01 or corner.max() > 4 * LARGEST_SIDE:
        raise ShapeError(f"regions lie level, on a {REGION_SIDE} m grid. Move it, or select one terrain")
    if _needs_fitting(terrain):
        width, depth = _sides(terrain, matrix)
        raise ShapeError(
            f"it is {width:,.0f} x {depth:,.0f} m of real ground, not a region. "
            "Press Make Region in the Terrain panel, and export what that makes"
        )
    data, size = terrain_r32(context, terrain, _whole_sides(_sides(terrain, matrix)))
    source = source_of(terrain)
    waters = [child for child in terrain.children if is_water(child)]
    return Region(
        name=names.in_world_name(terrain).removesuffix(" terrain"),
        corner=(int(corner[0]), int(corner[1])),
        size=size,
        terrain=data,
        water_height=float(in_metres(world_matrix(waters[0]))[2, 3] - origin[2]) if waters else None,
        ground=source.ground,
        origin=origin_of(terrain),
        is_as_imported=np.allclose(matrix[:3, :3], np.eye(3), 0, 1e-6)
        and not (terrain.modifiers or terrain.data.shape_keys or terrain.data.is_editmode)
        and shape_checksum(meshes.read_positions(terrain.data)) == source.shape_checksum,
    )
