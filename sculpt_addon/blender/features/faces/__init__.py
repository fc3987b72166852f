"""The Faces panel and its operators, the numbers in the view, and planar mapping that follows the size."""

import bpy
from bpy.app.handlers import persistent
from bpy.props import BoolProperty
from bpy.types import Depsgraph, Scene

from ...core.feature import Feature
from ...core.overlays import redraw
from ...core.scene import updated_objects, users_of
from ...model.kinds import has
from ...model.stored import refusal
from ...model.types import Object
from . import operators, overlay, panel


@persistent
def follow_size(scene: Scene, depsgraph: Depsgraph) -> None:
    planar = {obj.data: obj for obj in updated_objects(depsgraph) if _is_out_of_date(obj)}
    for mesh, obj in planar.items():
        # Linked duplicates have one set of UVs, which stays while it is right for any of them.
        if not (mesh.is_editmode or refusal(mesh)) and (
            mesh.users == 1 or all(map(_is_out_of_date, users_of(mesh)))
        ):
            from ...model.faces import store, uvs

            uvs.move(mesh, store.faces_of(mesh), obj.scale[:])


def _is_out_of_date(obj: Object) -> bool:
    return has(obj.data, "prim_faces", "has_planar") and any(
        abs(abs(now) - was) > 1e-6 * was for now, was in zip(obj.scale, obj.data.prim_faces.size, strict=True)
    )


_NUMBERS = BoolProperty(
    name="Face Numbers", description="Draw each face's number on the selected prims", update=redraw
)

FEATURE = Feature(
    classes=(*operators.CLASSES, panel.VIEW3D_PT_prim_faces),
    properties=((bpy.types.WindowManager, "prim_face_numbers", _NUMBERS),),
    handlers=(("depsgraph_update_post", follow_size),),
    start=overlay.NUMBERS.start,
    stop=overlay.NUMBERS.stop,
)
