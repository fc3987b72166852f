"""Carrying the look of terrains over to new meshes of the same ground."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.types import Context

from ....geometry.surface import Surface
from ....geometry.terrain.voids import fill_voids
from ...core import meshes
from ...core.frames import in_metres, world_matrix
from ..types import Object
from .land import Land, Shape

_CORNERS_LOOKED_AT = 20_000


class _Look(NamedTuple):
    bounds: np.ndarray  # (2, 2) in plan
    to_uv: np.ndarray  # (3, 2) from x, y and 1
    material: Any


class Looks:
    """Each source's main material, its UVs as a projection from above, and its vertex colours.

    Places are in metres from the land's corner.
    """

    def __init__(self, context: Context, sources: Sequence[Object], land: Land, shape: Shape) -> None:
        self._land, self._shape = land, shape
        self._colors: np.ndarray | None = None
        self._looks = []
        for obj in sources:
            matrix = in_metres(world_matrix(obj))[:2]
            with meshes.evaluated_mesh(context, obj) as mesh:
                if mesh.polygons:
                    plan = meshes.read_positions(mesh) @ matrix[:, :3].T + (matrix[:, 3] - land.corner[:2])
                    bounds = np.stack([plan.min(axis=0), plan.max(axis=0)])
                    self._looks.append(_Look(bounds, self._projection(mesh, plan), _main_material(obj, mesh)))
                    self._gather_colors(mesh, plan)
        if self._colors is not None:
            self._colors = np.stack([fill_voids(channel) for channel in self._colors])

    def dressed(self, surface: Surface, columns: np.ndarray, rows: np.ndarray) -> tuple[Surface, list[Any]]:
        """Triangles, each with the look of the source under its middle. And their material slots."""
        corners = surface.positions[surface.corners, :2].astype(np.float64).reshape(-1, 3, 2)
        middles = corners.mean(axis=1)
        outside = [
            np.maximum(low - middles, middles - high).max(axis=1).clip(0) for (low, high), *_ in self._looks
        ]
        owners = np.argmin(outside, axis=0)
        to_uv = np.stack([look.to_uv for look in self._looks])[owners]
        uvs = (corners @ to_uv[:, :2] + to_uv[:, 2:]).reshape(-1, 2)
        materials = list(dict.fromkeys(self._looks[owner].material for owner in np.unique(owners)))
        slots = np.array(
            [materials.index(look.material) if look.material in materials else 0 for look in self._looks]
        )
        colors = None if self._colors is None else self._colors[:, rows, columns].T
        dressed = replace(surface, uvs=uvs, face_numbers=slots[owners], colors=colors)
        return dressed, materials * any(materials)

    def _projection(self, mesh: bpy.types.Mesh, plan: np.ndarray) -> np.ndarray:
        if not mesh.uv_layers:
            return np.vstack([np.diag(1 / np.array(self._land.sides)), (0, 0)])
        some = slice(None, None, len(mesh.loops) // _CORNERS_LOOKED_AT + 1)
        places = plan[meshes.read_faces(mesh)[0][some]]
        uvs = meshes.read_attribute(mesh, mesh.uv_layers[0].name)[some]
        return np.linalg.lstsq(np.column_stack([places, np.ones(len(places))]), uvs, rcond=None)[0]

    def _gather_colors(self, mesh: bpy.types.Mesh, plan: np.ndarray) -> None:
        layer: Any = mesh.color_attributes.active_color
        if layer is None:
            return
        if self._colors is None:
            self._colors = np.full((4, *self._shape), np.nan, np.float32)
        places = plan if layer.domain == "POINT" else plan[meshes.read_faces(mesh)[0]]
        last = np.array(self._shape[::-1]) - 1
        columns, rows = np.rint(places / self._land.cell(self._shape)).clip(0, last).astype(np.intp).T
        self._colors[:, rows, columns] = meshes.read_attribute(mesh, layer.name).T


def _main_material(obj: Any, mesh: bpy.types.Mesh) -> Any:
    materials, slot = meshes.shown_materials(obj, mesh), 0
    if "material_index" in mesh.attributes:
        slot = int(np.bincount(meshes.read_attribute(mesh, "material_index").clip(0)).argmax())
    return materials[min(slot, len(materials) - 1)] if materials else None
