"""Mesh upload: a lean mesh with its lower levels and physics, and the files for the viewer's uploader."""

from bpy.app.handlers import persistent
from bpy.types import Depsgraph, Scene

from ...core.feature import Feature
from ...model.upload.kept_figures import forget
from . import operators, panel


@persistent
def after_change(scene: Scene, depsgraph: Depsgraph) -> None:
    forget(update.id.original for update in depsgraph.updates if update.is_updated_geometry)


@persistent
def after_loading(*_: object) -> None:
    forget()


FEATURE = Feature(
    classes=(
        operators.OBJECT_OT_mesh_upload_make,
        operators.OBJECT_OT_mesh_upload_remake,
        operators.OBJECT_OT_mesh_upload_show,
        operators.EXPORT_SCENE_OT_mesh_upload,
        panel.VIEW3D_PT_mesh_upload_start,
    ),
    handlers=(
        ("depsgraph_update_post", after_change),
        *((event, after_loading) for event in ("load_post", "undo_post", "redo_post")),
    ),
)
