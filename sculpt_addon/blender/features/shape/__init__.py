"""Adding prims, and the panels in which prims and sculpts are reshaped, never at the cost of hand edits."""

from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ...core.feature import Feature
from ...core.scene import is_local, updated_objects
from ...model.kinds import has, is_live
from . import add_prim, operators, prim_panel, sculpt_panel, size


@persistent
def follow_edit_mode(scene: Scene, depsgraph: Depsgraph) -> None:
    """Draw the settings that were changed in Edit Mode, once it has been left."""
    for mesh in (obj.data for obj in updated_objects(depsgraph)):
        if has(mesh, "prim_live", "stopped") and not mesh.is_editmode and is_local(mesh):
            from ...model import edits, live

            if mesh.prim_live.stopped == live.IN_EDIT_MODE and is_live(mesh):
                edits.show_settings(mesh)


FEATURE = Feature(
    classes=(
        *operators.CLASSES,
        add_prim.MESH_OT_prim_add,
        add_prim.VIEW3D_MT_prim_add,
        prim_panel.VIEW3D_PT_prim,
        sculpt_panel.VIEW3D_PT_sculpt,
    ),
    properties=(size.PROPERTY,),
    handlers=(("depsgraph_update_post", follow_edit_mode),),
)
