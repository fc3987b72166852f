"""The faces that the Faces panel would change, outlined in the 3D view."""

from itertools import islice
from typing import Any

from ....geometry.prim.face_settings import ALL_SIDES
from ...core.overlays import Overlay
from ...model.kinds import has
from ...model.selected import MOST_COMPARED, chosen_faces

_COLOR, _WIDTH = (0.3, 0.85, 1, 0.9), 2
_NEARER = 2e-4  # so that the lines are not lost in their own faces
_drawn: dict[object, Any] = {}  # the lines of the latest choice


def forget() -> None:
    _drawn.clear()


def _is_shown(context: Any) -> bool:
    is_chosen = has(context.scene, "selected_faces", "side") or has(context.scene, "selected_faces", "picked")
    return bool(is_chosen) and context.mode == "OBJECT" and context.space_data.show_region_ui


def _draw(context: Any) -> None:
    import gpu
    import numpy as np
    from gpu_extras.batch import batch_for_shader

    chosen = {obj: own for obj, own in islice(chosen_faces(context), MOST_COMPARED) if ALL_SIDES not in own}
    if not chosen:
        return
    shader: Any = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    if (key := str([(obj.name_full, own) for obj, own in chosen.items()])) not in _drawn:
        depsgraph = context.evaluated_depsgraph_get()
        ends = np.vstack([_outline(obj.evaluated_get(depsgraph), own) for obj, own in chosen.items()])
        forget()
        _drawn[key] = batch_for_shader(shader, "LINES", {"pos": ends.astype(np.float32)})
    matrices: Any = gpu.matrix
    projection = matrices.get_projection_matrix()
    projection[2][3] -= _NEARER * context.region_data.is_perspective
    shader.uniform_float("viewportSize", (context.region.width, context.region.height))
    shader.uniform_float("lineWidth", _WIDTH * context.preferences.system.ui_scale)
    shader.uniform_float("color", _COLOR)
    gpu.state.depth_test_set("LESS_EQUAL")
    gpu.state.blend_set("ALPHA")
    with matrices.push_pop_projection():
        matrices.load_projection_matrix(projection)
        _drawn[key].draw(shader)
    gpu.state.blend_set("NONE")


def _outline(obj: Any, numbers: list[int]) -> Any:
    """(2 N, 3) the ends of the lines round each face, in the world. One with no rim gives all its edges."""
    import numpy as np

    from ...core import meshes

    mesh = obj.data
    if not mesh.loops:
        return np.empty((0, 3))
    surface, edges = meshes.read_surface(mesh), meshes.read_attribute(mesh, ".corner_edge")
    lines = []
    for number in numbers:
        own, counts = np.unique(edges[surface.corner_numbers() == number], return_counts=True)
        lines.append(own[counts == 1] if (counts == 1).any() else own)
    ends = surface.positions[meshes.read_attribute(mesh, ".edge_verts")[np.concatenate(lines)].ravel()]
    matrix = np.array(obj.matrix_world)
    return ends @ matrix[:3, :3].T + matrix[:3, 3]


OUTLINES = Overlay(_is_shown, "POST_VIEW", _draw)
