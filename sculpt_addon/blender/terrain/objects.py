"""Turning a terrain's surface into an object."""

from typing import Any

import bpy
import numpy as np

from ...formats.terrain.elevation import Elevation
from .. import meshes


def record_of(mesh: Any) -> Any:
    """The mesh's HeightFieldRecord."""
    return mesh.height_field


def remember(mesh: bpy.types.Mesh, elevation: Elevation, extent: tuple[float, float], z_scale: float) -> None:
    record = record_of(mesh)
    record.source = "REGION" if elevation.is_region else "ELEVATION" if elevation.in_metres else "PICTURE"
    record.rows, record.columns = elevation.values.shape
    record.width, record.depth = extent
    record.z_scale = z_scale
    if elevation.water is not None:
        record.water_height = elevation.water


def map_from_above(mesh: bpy.types.Mesh, extent: tuple[float, float]) -> None:
    """Give UVs that fill the unit square.

    They are the largest array of all, so they are made only once the surface's arrays have been freed.
    """
    plan = np.divide(meshes.read_positions(mesh)[:, :2], np.array(extent, np.float32), order="C")
    pairs = plan.view(np.uint64).reshape(-1)  # one gather moves both numbers
    uvs = pairs[meshes.read_attribute(mesh, ".corner_vert")]
    del plan, pairs
    meshes.write_uvs(mesh, uvs.view(np.float32))
