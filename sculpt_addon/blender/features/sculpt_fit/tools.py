"""What the fit borrows from Blender: nearest-point searches, triangulation and the Boolean modifier."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils.geometry import delaunay_2d_cdt

from ....geometry.sculpt.fit.mesh import Mesh
from ....geometry.sculpt.fit.tools import Tools
from ....geometry.surface import Surface
from ...core import meshes
from ...core.nearest import index_triangles


def fill_polygon(polygon: np.ndarray) -> np.ndarray:
    """No triangles if it crosses or touches itself."""
    inside = 1
    found: Any = delaunay_2d_cdt(polygon.tolist(), [], [list(range(len(polygon)))], inside, 1e-9)
    _, _, faces, origins, _, _ = found
    if any(len(origin) != 1 for origin in origins):
        return np.zeros((0, 3), np.int64)
    return np.array(origins, np.int64).ravel()[np.array(faces, np.int64).reshape(-1, 3)]


def unite(solids: Sequence[Mesh]) -> Mesh:
    """In a passing scene, so that the user's is not evaluated."""
    starts = np.cumsum([0, *(len(solid.positions) for solid in solids)])
    corners = np.concatenate(
        [solid.triangles + start for solid, start in zip(solids, starts, strict=False)]
    ).ravel()
    positions = np.concatenate([solid.positions for solid in solids])
    mesh = meshes.new_mesh("Union", Surface(positions, corners, np.arange(0, len(corners), 3)))
    scene, nothing = bpy.data.scenes.new("Union"), bpy.data.collections.new("Union")
    carrier: Any = bpy.data.objects.new("Union", mesh)
    try:
        modifier = carrier.modifiers.new("Union", "BOOLEAN")
        modifier.operation, modifier.solver, modifier.use_self = "UNION", "EXACT", True
        modifier.operand_type, modifier.collection = "COLLECTION", nothing
        scene.collection.objects.link(carrier)
        layer = scene.view_layers[0]
        layer.update()
        union = carrier.evaluated_get(layer.depsgraph).data
        return Mesh(meshes.read_positions(union), meshes.read_faces(union)[0][meshes.read_triangles(union)])
    finally:
        bpy.data.batch_remove([carrier, mesh, nothing, scene])


TOOLS = Tools(index_triangles, fill_polygon, unite)
