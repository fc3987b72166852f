"""Whole builds and regions, in from their files and back out to OpenSimulator."""

from bpy.app.handlers import persistent

from ...core.feature import Feature
from . import operators, panel


@persistent
def before_saving(*_: object) -> None:
    from ...model.linkset.originals import mark_copies

    mark_copies()


FEATURE = Feature(
    classes=(
        operators.IMPORT_SCENE_OT_linkset,
        operators.IO_FH_linkset,
        operators.EXPORT_SCENE_OT_linkset,
        operators.OBJECT_OT_linkset_link,
        operators.OBJECT_OT_linkset_select,
        panel.VIEW3D_PT_linkset,
        panel.VIEW3D_PT_linkset_contents,
    ),
    handlers=(("save_pre", before_saving),),
)
