"""The buttons that start an upload."""

from bpy.types import Context

from ...core.interface import SidebarPanel
from ...core.surfaces import SURFACE_TYPES
from ...model.kinds import active
from ...model.upload.links import highs_under

_TYPES = SURFACE_TYPES | {"EMPTY"}


class VIEW3D_PT_mesh_upload_start(SidebarPanel):
    bl_label = "Mesh Upload"

    @classmethod
    def poll(cls, context: Context) -> bool:
        return (
            context.object is not None and context.object.type in _TYPES and not highs_under(active(context))
        )

    def draw(self, context: Context) -> None:
        column = self.layout.column(align=True)
        column.operator("object.mesh_upload_make", text="Make Uploadable...", icon="MOD_DECIM")
        column.operator("export_scene.mesh_upload", text="Export Upload...", icon="EXPORT")
