"""Whole builds and regions, in from their files and back out to OpenSimulator."""

from typing import Any

from bpy.app.handlers import persistent
from bpy.props import StringProperty
from bpy.types import Depsgraph, Object, Scene

from ...core.feature import Feature
from ...model.kinds import has
from ...model.properties import attachment
from ...model.types import Image
from . import mannequin, operators, panel, textures, tools, wearing

_FORMER_SIDES = StringProperty(
    description="Of an imported prim that was mirrored: the side that each was in its file",
    options={"HIDDEN"},
)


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
        *attachment.CLASSES,
        operators.IMPORT_SCENE_OT_linkset,
        operators.IO_FH_linkset,
        operators.EXPORT_SCENE_OT_linkset,
        *tools.CLASSES,
        textures.OBJECT_OT_prim_texture_choose,
        panel.VIEW3D_PT_linkset,
        panel.VIEW3D_PT_linkset_contents,
        *wearing.CLASSES,
    ),
    properties=(*attachment.PROPERTIES, (Object, "prim_former_sides", _FORMER_SIDES)),
    menus=(("VIEW3D_MT_object", tools.draw_menu), ("VIEW3D_MT_object_context_menu", tools.draw_menu)),
    handlers=(("save_pre", before_saving), ("depsgraph_update_post", after_painting)),
    start=start,
    stop=stop,
)
