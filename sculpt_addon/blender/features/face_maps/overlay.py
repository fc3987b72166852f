"""Face maps painted over the 3D view. Nothing is stored, so no colour can reach a render or an export."""

import colorsys
from typing import Any, cast

import bpy
from bpy.app.handlers import persistent
from bpy.types import Context, Scene

from ...core.overlays import Overlay, redraw
from ...model.face_maps.names import map_names

OPACITY = 0.55  # lets the shading and the selection show through
TOWARDS_EYE = 0.001  # the share of its distance by which paint is lifted off the surface
_GOLDEN_TURN = 0.381966

_hues: dict[str, float] = {}
_batches: dict[int, list[tuple[str, Any]]] = {}  # by the object's session_uid


def color_of(name: str) -> tuple[float, float, float]:
    """The same for a name on every object, and far from the colours of the names seen just before."""
    return colorsys.hsv_to_rgb(_hues.setdefault(name, len(_hues) * _GOLDEN_TURN % 1), 0.8, 0.95)


def painted_triangles(context: Context, obj: bpy.types.Object) -> tuple[Any, dict[str, Any]]:
    """The positions (V, 3) as shown, and the triangles (T, 3) of each map that has some in view."""
    import numpy as np

    from ...core import meshes
    from ...model.face_maps import members

    with meshes.evaluated_mesh(context, obj) as mesh:
        indices = members.map_indices(mesh)
        if obj.mode == "EDIT":
            indices[~members.shown_faces(mesh)] = members.NO_MAP
        indices = indices[meshes.read_array(mesh.loop_triangle_polygons, "value", dtype=np.int32)]
        triangles = meshes.read_faces(mesh)[0][meshes.read_triangles(mesh)]
        by_name = {name: triangles[indices == index] for index, name in enumerate(map_names(mesh))}
        return meshes.read_positions(mesh), {name: found for name, found in by_name.items() if len(found)}


def _make_batches(obj: bpy.types.Object) -> list[tuple[str, Any]]:
    import gpu

    if not map_names(cast(bpy.types.Mesh, obj.data)):
        return []
    positions, by_name = painted_triangles(bpy.context, obj)
    if not by_name:
        return []
    types: Any = gpu.types
    layout = types.GPUVertFormat()
    layout.attr_add(id="pos", comp_type="F32", len=3, fetch_mode="FLOAT")
    vertices = types.GPUVertBuf(layout, len(positions))
    vertices.attr_fill("pos", positions)
    return [
        (name, types.GPUBatch(type="TRIS", buf=vertices, elem=types.GPUIndexBuf(type="TRIS", seq=triangles)))
        for name, triangles in by_name.items()
    ]


def _draw(context: Context) -> None:
    import gpu

    matrices: Any = gpu.matrix
    shader: Any = gpu.shader.from_builtin("UNIFORM_COLOR")
    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.depth_mask_set(True)
    with matrices.push_pop(), matrices.push_pop_projection():
        matrices.load_projection_matrix(_lifted_projection(context.region_data))
        for obj in context.visible_objects:
            if obj.type == "MESH" and obj.session_uid not in _batches:
                _batches[obj.session_uid] = _make_batches(obj)
            for name, batch in _batches.get(obj.session_uid, ()):
                matrices.load_matrix(context.region_data.view_matrix @ obj.matrix_world)
                shader.uniform_float("color", (*color_of(name), OPACITY))
                batch.draw(shader)
    gpu.state.depth_mask_set(False)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


def _lifted_projection(view: Any) -> Any:
    """The view's projection with depths a little nearer, so that paint does not flicker with the surface."""
    matrix = view.window_matrix.copy()
    if view.is_perspective:
        matrix[2][3] *= 1 + TOWARDS_EYE
    else:
        matrix[2][3] += matrix[2][2] * view.view_distance * TOWARDS_EYE
    return matrix


@persistent
def forget_changed(_scene: Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if _batches:
        for update in depsgraph.updates:
            if update.is_updated_geometry:
                _batches.pop(update.id.original.session_uid, None)


@persistent
def forget_all(*_: Any) -> None:
    _batches.clear()


def on_toggle(manager: bpy.types.WindowManager, context: Context) -> None:
    forget_all()
    redraw(manager, context)


def stop() -> None:
    PAINT.stop()
    forget_all()


PAINT = Overlay("show_face_maps", "POST_VIEW", _draw)
