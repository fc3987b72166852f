"""Choosing faces by clicking them in the 3D view, across prims."""

from typing import Any

import bpy
from bpy.props import BoolProperty, IntVectorProperty
from bpy.types import Context, Event

from ...core import scene
from ...core.operators import Operator
from ...model.kinds import has_faces
from ...model.selected import pick_faces, picked_faces

_MOST_PASSED = 64


class VIEW3D_OT_prim_face_pick(Operator):
    """Choose the face under the pointer for the Faces panel, and select its prim"""

    bl_idname = "view3d.prim_face_pick"
    bl_label = "Click Face"
    bl_options = {"UNDO", "INTERNAL"}

    location: IntVectorProperty(description="In the view, in pixels", size=2, options={"SKIP_SAVE"})
    toggle: BoolProperty(description="Add the face to those chosen, or take it out", options={"SKIP_SAVE"})

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(
            context.mode == "OBJECT" and context.region_data, "Point at the 3D view in Object Mode"
        )

    def invoke(self, context: Context, event: Event) -> set[Any]:
        self.location = event.mouse_region_x, event.mouse_region_y
        return self.execute(context)

    def run(self, context: Context) -> None:
        chosen = picked_faces(context) if self.toggle else {}
        if hit := _face_at(context, self.location[:]):
            obj, number = hit
            had = chosen.pop(obj, [])
            numbers = [each for each in had if each != number] if number in had else [number, *had]
            chosen = {obj: numbers} | chosen if numbers else chosen
        elif self.toggle:
            return
        scene.select_only(context, [*chosen][::-1])
        pick_faces(context, chosen)


def _face_at(context: Any, pixel: Any) -> tuple[Any, int] | None:
    """The ray passes what is not drawn, such as the back of a wall, and what cannot be selected."""
    from bpy_extras import view3d_utils

    from ...model.faces.store import sides_of

    view, depsgraph = (context.region, context.region_data, pixel), context.evaluated_depsgraph_get()
    start, way = view3d_utils.region_2d_to_origin_3d(*view), view3d_utils.region_2d_to_vector_3d(*view)
    for _ in range(_MOST_PASSED):
        is_hit, place, normal, polygon, obj, _ = context.scene.ray_cast(depsgraph, start, way)
        if not is_hit:
            break
        if obj.original.visible_get(viewport=context.space_data) and not obj.original.hide_select:
            if not has_faces(obj.original.data):
                break
            if normal.dot(way) < 0:
                number = obj.evaluated_get(depsgraph).data.polygons[polygon].material_index
                return obj.original, min(number, len(sides_of(obj.original.data)) - 1)
        start = place + way * 1e-5 * (10 + place.length)
    return None


class PickTool(bpy.types.WorkSpaceTool):
    bl_idname = "primwright.face_pick"
    bl_label = "Click Faces"
    bl_description = "Choose prims' faces for the Faces panel. Shift adds a face, or takes it out"
    bl_space_type = "VIEW_3D"
    bl_context_mode = "OBJECT"
    bl_icon = "ops.mesh.inset"
    bl_keymap = tuple(
        (
            VIEW3D_OT_prim_face_pick.bl_idname,
            {"type": "LEFTMOUSE", "value": "PRESS", "shift": is_held},
            {"properties": [("toggle", is_held)]},
        )
        for is_held in (False, True)
    )


def is_picking(context: Context) -> bool:
    tool = context.workspace and context.workspace.tools.from_space_view3d_mode("OBJECT", create=False)
    return bool(tool and tool.idname == PickTool.bl_idname)
