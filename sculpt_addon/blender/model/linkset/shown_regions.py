"""The regions that the scene's terrains make in an archive."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
from bpy.types import Context

from ....errors import ShapeError, naming
from ....formats.linkset.model import Build, Region
from ....formats.linkset.region_xml import LARGEST_SIDE
from ....formats.terrain import REGION_SIDE
from ....formats.terrain.writers.region import encode_r32
from ...core import meshes
from ...core.frames import in_metres, world_matrix
from ..part import names
from ..part.source import held_assets, origin_of, shape_checksum, source_of
from ..terrain.fitting import Regions
from ..terrain.land import Land
from ..terrain.sampling import shown_land
from ..terrain.water import shown_water
from ..types import Object

_MOST_STRETCH = 0.05  # of a side
_ONE_SAMPLE = 1.01  # metres. A region's last sample is one short of its side


def add_regions(context: Context, build: Build, terrains: list[Object]) -> None:
    """Give `build` a region for each terrain, and their south-west corner as its origin."""
    # Make Region hides the real place that it started from.
    terrains = [each for each in terrains if each.visible_get() or not _needs_fitting(each)] or terrains
    lands = [*map(partial(_land, context), terrains)]
    origin = np.min([land.corner for land in lands], axis=0)
    build.origin = tuple(origin.tolist())
    for terrain, land in zip(terrains, lands, strict=True):
        with naming(terrain.name):
            parts = _squares(_region(terrain, land, build))
            if any(part.corner == other.corner for part in parts for other in build.regions):
                raise ShapeError("another selected terrain lies in the same place. Select only one of them")
        if len(parts) > 1:
            build.summary.add("Oblong terrain cut into square regions, as a simulator needs", terrain.name)
        build.regions += parts
        build.assets = held_assets(terrain, is_mesh=False) | build.assets


def _land(context: Context, terrain: Object) -> Land:
    if _needs_fitting(terrain):
        width, depth = _sides(terrain)
        raise ShapeError(
            f"{terrain.name}: it is {width:,.0f} x {depth:,.0f} m of real ground, not a region. "
            "Press Make Region in the Terrain panel, and export what that makes"
        )
    return shown_land(context, [terrain])


def _needs_fitting(terrain: Object) -> bool:
    """Whether it is a real place that stretching to whole regions would spoil."""
    sides = _sides(terrain)
    is_near = np.allclose(_nearest_size(sides), sides, _MOST_STRETCH)
    return terrain.data.height_field.source == "ELEVATION" and not is_near


def _sides(terrain: Object) -> np.ndarray:
    scales = np.linalg.norm(in_metres(world_matrix(terrain))[:3, :2], axis=0)
    return np.ptp(np.array(terrain.bound_box), axis=0)[:2] * scales


def _nearest_size(sides: Iterable[float]) -> tuple[int, int]:
    width, depth = (min(max(round(side / REGION_SIDE), 1) * REGION_SIDE, LARGEST_SIDE) for side in sides)
    return width, depth


def _region(terrain: Object, land: Land, build: Build) -> Region:
    offset = np.subtract(land.corner, build.origin)
    corner = np.round(offset / REGION_SIDE) * (REGION_SIDE, REGION_SIDE, 0)
    if np.abs(offset - corner).max() > 0.01 or corner.max() > 4 * LARGEST_SIDE:
        raise ShapeError(f"regions lie level, on a {REGION_SIDE} m grid. Move it, or select one terrain")
    is_as_imported = _is_as_imported(terrain)
    fills_regions = is_as_imported or np.allclose(land.sides, _nearest_size(land.sides), 0, _ONE_SAMPLE)
    if build.linksets and not fills_regions:
        heights = _at_true_size(land)
        build.summary.add("Terrain that fills no whole region, cut or carried on at its edges", terrain.name)
    else:
        heights, _ = land.unscaled(("REGION",)).heights(_nearest_size(land.sides)[::-1])
        if not fills_regions:
            build.summary.add("Terrain stretched to fill whole regions", terrain.name)
    return Region(
        name=names.in_world_name(terrain).removesuffix(" terrain"),
        corner=(int(corner[0]), int(corner[1])),
        size=(heights.shape[1], heights.shape[0]),
        terrain=encode_r32(heights),
        water_height=shown_water(terrain, build.origin[2]),
        ground=source_of(terrain).ground,
        origin=origin_of(terrain),
        is_as_imported=is_as_imported,
    )


def _is_as_imported(terrain: Object) -> bool:
    return (
        np.allclose(in_metres(world_matrix(terrain))[:3, :3], np.eye(3), 0, 1e-6)
        and not (terrain.modifiers or terrain.data.shape_keys or terrain.data.is_editmode)
        and shape_checksum(meshes.read_positions(terrain.data)) == source_of(terrain).shape_checksum
    )


def _at_true_size(land: Land) -> np.ndarray:
    """The heights of one square region, so that the objects still stand on the ground."""
    width, depth = land.sides
    if max(width, depth) > LARGEST_SIDE:
        raise ShapeError(
            f"it is {width:,.0f} x {depth:,.0f} m, and a region is at most {LARGEST_SIDE:,} m wide. "
            "Scale it down with the objects on it"
        )
    side = max(math.ceil(max(width, depth) / REGION_SIDE - _MOST_STRETCH), 1) * REGION_SIDE
    heights, _ = land.heights((max(round(depth), 1) + 1, max(round(width), 1) + 1))
    heights = heights[:side, :side]
    return np.pad(heights, [(0, side - count) for count in heights.shape], "edge")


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
