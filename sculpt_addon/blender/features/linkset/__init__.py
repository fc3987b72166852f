"""Whole builds and regions, in from their files and back out to OpenSimulator."""

from bpy.app.handlers import persistent

from ...core.feature import Feature
from . import mannequin, operators, panel, tools, wearing


@persistent
def before_saving(*_: object) -> None:
    from ...model.linkset.originals import mark_copies

    mark_copies()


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
    handlers=(("save_pre", before_saving),),
    start=start,
    stop=stop,
)
