"""Splitting ground into meshes with levels of detail, named as game engines expect."""

from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Context

from ....errors import ShapeError
from ....geometry.surface import Surface
from ....geometry.terrain.seams import seam_normals
from ....geometry.terrain.simplify import Simplified, simplify_levels
from ....geometry.terrain.window import Window, windows_between
from ....report import Report, Show, within
from ...core import meshes
from ...core.properties import Options
from ...core.scene import metres_per_unit
from ..part import names
from ..types import Object
from .fitting import split_counts
from .land import Land, within_limit
from .looks import Looks
from .seams import shade_seams

_USUAL_ERROR = 1 / 500  # of the relief
_USUAL_TRIANGLES = 250_000
_FINER = 4  # than a region's grid, for a mesh that has none of its own
_ROOM_FOR_ENDING = len("-99_x255_y255_LOD7")


class Tile(NamedTuple):
    group: Object | None  # the Empty that holds its levels, if it has several
    levels: list[Object]  # the finest first


def make_tiles(
    context: Context, land: Land, sources: Sequence[Object], options: Options, report: Report, show: Show
) -> list[Tile]:
    """Objects in the place of `sources`, whose ground `land` is. They are not yet in a scene."""
    shape = land.shape if land.has_grid else within_limit((land.shape[0] * _FINER, land.shape[1] * _FINER))
    east, north = split_counts(land, tuple(options.split))
    if east >= shape[1] or north >= shape[0]:
        raise ShapeError(f"its {shape[1]:,} x {shape[0]:,} samples do not make so many tiles. Ask for fewer")
    heights, missed = land.heights(shape)
    lines = (
        np.rint(np.linspace(0, size - 1, tiles + 1)).astype(np.int64)
        for size, tiles in zip(shape[::-1], (east, north), strict=True)
    )
    windows = windows_between(*(each.tolist() for each in lines))
    limit, budget = options.max_error, options.max_triangles
    if not (limit or budget):
        limit, budget = _USUAL_ERROR * float(np.ptp(heights)), _USUAL_TRIANGLES
    levels = simplify_levels(
        heights,
        windows,
        limit,
        budget,
        [options.error_growth**level for level in range(1, options.levels)],
        missed if missed.any() else None,
        within(show, 0, 0.8),
    )
    maker = _Maker(context, land, heights, sources)
    normals = seam_normals([maker.surface(mesh) for mesh in levels[0]])
    stem, tiles = _unused_stem(land.name), []
    for number, window in enumerate(windows):
        show(0.8 + 0.2 * number / len(windows))
        if len(levels[0][number].faces):
            name = f"{stem}_x{number % east}_y{number // east}"
            tiles.append(maker.tile(name, window, [level[number] for level in levels], normals[number]))
    if not tiles:
        raise ShapeError("its holes leave no face. Fill them")
    _describe(len(tiles), levels, report)
    return tiles


class _Maker:
    def __init__(self, context: Context, land: Land, heights: np.ndarray, sources: Sequence[Object]) -> None:
        self.heights, self.corner = heights, np.array(land.corner)
        self.xs, self.ys = (
            _exactly_movable(side, size) for side, size in zip(land.sides, heights.shape[::-1], strict=True)
        )
        self.looks = Looks(context, sources, land, heights.shape)

    def surface(self, mesh: Simplified) -> Surface:
        places = [self.xs[mesh.columns], self.ys[mesh.rows], self.heights[mesh.rows, mesh.columns]]
        return Surface.from_faces(np.stack(places, axis=1), mesh.faces)

    def tile(self, name: str, window: Window, levels: list[Simplified], normals: np.ndarray) -> Tile:
        """`normals` are the finest level's. All levels have its vertices along the seams, and take theirs."""
        origin = np.array([self.xs[window.west], self.ys[window.south], 0], np.float32)
        finest, objects = self._samples(levels[0]), []
        for number, level in enumerate(levels):
            whole, materials = self.looks.dressed(self.surface(level), level.columns, level.rows)
            whole.positions[:] -= origin
            label = f"{name}_LOD{number}" if len(levels) > 1 else name
            mesh = meshes.new_mesh(label, whole)
            meshes.set_materials(mesh, materials)
            samples = self._samples(level)
            nearest = np.searchsorted(finest, samples).clip(max=len(finest) - 1)
            shade_seams(mesh, normals[nearest] * (finest[nearest] == samples)[:, None])
            objects.append(bpy.data.objects.new(label, mesh))
        group: Any = None
        if len(levels) > 1:
            group = bpy.data.objects.new(name, None)
            group["fbx_type"] = "LodGroup"  # which Blender's FBX exporter writes, and Unreal reads
            for obj in objects:
                obj.parent = group
        top, unit = group or objects[0], metres_per_unit()
        top.location, top.scale = (self.corner + origin) / unit, (1 / unit,) * 3
        return Tile(group, list[Any](objects))

    def _samples(self, mesh: Simplified) -> np.ndarray:
        return mesh.rows.astype(np.int64) * len(self.xs) + mesh.columns


def _exactly_movable(length: float, size: int) -> np.ndarray:
    """Even places whose differences are exact in 32 bits, so that each tile can have its own origin."""
    grain = np.spacing(np.float32(length)).astype(np.float64)
    return (np.rint(np.linspace(0, length, size) / grain) * grain).astype(np.float32)


def _unused_stem(name: str) -> str:
    """Blender would put its own number after _LOD0, where it hides that from an engine."""
    taken = {name.rpartition("_x")[0] for name in [*bpy.data.objects.keys(), *bpy.data.meshes.keys()]}
    first = names.shown(name, _ROOM_FOR_ENDING)
    stems = (first if number == 1 else f"{first}-{number}" for number in count(1))
    return next(stem for stem in stems if stem not in taken)


def _describe(tiles: int, levels: list[list[Simplified]], report: Report) -> None:
    triangles = [sum(len(mesh.faces) for mesh in level) for level in levels]
    errors = [max(mesh.error for mesh in level) for level in levels]
    parts = [
        f"{f'LOD{number} ' * (len(levels) > 1)}{faces:,} triangles within {error:.4g} m"
        for number, (faces, error) in enumerate(zip(triangles, errors, strict=True))
    ]
    report.info(f"{tiles:,} tile{'s' * (tiles > 1)}: {', '.join(parts)}")
    report.figures |= {"tiles": tiles, "level_triangles": triangles, "level_errors": errors}
