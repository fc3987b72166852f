"""The active face map. The maps themselves are attributes."""

from bpy.props import IntProperty, StringProperty

from ..face_maps import names
from ..types import Mesh
from .live import may_change


def _rename_active(mesh: Mesh, wanted: str) -> None:
    if (name := names.active_name(mesh)) and may_change(mesh):
        names.rename_map(mesh, name, wanted)


def _active_row(mesh: Mesh) -> int:
    return mesh.attributes.find(names.PREFIX + names.active_name(mesh))


def _activate_row(mesh: Mesh, row: int) -> None:
    if 0 <= row < len(mesh.attributes) and names.is_face_map(mesh.attributes[row]):
        mesh.face_map_active = mesh.attributes[row].name.removeprefix(names.PREFIX)


_ACTIVE = StringProperty(name="Active Face Map", description="The face map that the buttons work on")
_NAME = StringProperty(
    name="Name",
    description="The active face map's name. Changing it renames the map",
    get=names.active_name,
    set=_rename_active,
)
_ROW = IntProperty(
    name="Face Map",
    description="The active face map's place among the mesh's attributes",
    get=_active_row,
    set=_activate_row,
    options=set(),
)
PROPERTIES = {"face_map_active": _ACTIVE, "face_map_name": _NAME, "face_map_index": _ROW}
