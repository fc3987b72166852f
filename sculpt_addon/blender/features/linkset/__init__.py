"""Whole builds and regions, in from their files and back out to OpenSimulator."""

from typing import Any

from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ...core.feature import Feature
from ...model.kinds import has
from ...model.types import Image
from . import mannequin, operators, panel, tools, wearing


@persistent
def before_saving(*_: object) -> None:
    from ...model.linkset.originals import mark_copies

    mark_copies()


@persistent
def after_painting(scene: Scene, depsgraph: Depsgraph) -> None:
    for update in depsgraph.updates if depsgraph.id_type_updated("IMAGE") else ():
        image: Any = update.id.original
        if isinstance(image, Image) and image.is_dirty and has(image, "linkset", "asset_id"):
            from ...model.linkset.originals import set_aside

            set_aside(image)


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
    handlers=(("save_pre", before_saving), ("depsgraph_update_post", after_painting)),
    start=start,
    stop=stop,
)
