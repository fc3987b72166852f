"""Whole builds and regions, in from their files and back out to OpenSimulator."""

import bpy
from bpy.app.handlers import persistent
from bpy.types import Scene

from ...core.feature import Feature
from ...model.kinds import has
from . import mannequin, operators, panel, tools, wearing


@persistent
def before_saving(*_: object) -> None:
    from ...model.linkset.originals import mark_copies

    mark_copies()


@persistent
def before_moving(scene: Scene, *_: object) -> None:
    if has(scene, "prim_mannequin", "is_shown") and scene == bpy.context.scene:
        from ...model.linkset.dragging import DRAGS

        DRAGS.before_update(bpy.context)


def start() -> None:
    tools.define_macro()
    for overlay in mannequin.OVERLAYS:
        overlay.start()


def stop() -> None:
    for overlay in mannequin.OVERLAYS:
        overlay.stop()


FEATURE = Feature(
    classes=(
        operators.IMPORT_SCENE_OT_linkset,
        operators.IO_FH_linkset,
        operators.EXPORT_SCENE_OT_linkset,
        *tools.CLASSES,
        panel.VIEW3D_PT_linkset,
        panel.VIEW3D_PT_linkset_contents,
        *wearing.CLASSES,
    ),
    menus=(("VIEW3D_MT_object", tools.draw_menu), ("VIEW3D_MT_object_context_menu", tools.draw_menu)),
    handlers=(("save_pre", before_saving), ("depsgraph_update_pre", before_moving)),
    start=start,
    stop=stop,
)
