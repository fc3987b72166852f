"""Face maps: named sets of faces, with each face in at most one."""

from typing import Any

import bpy
from bpy.props import BoolProperty, IntProperty, StringProperty

from ..feature import Feature
from ..live import sharing
from . import names, operators, overlay, panel


def _rename_active(mesh: Any, wanted: str) -> None:
    if (name := names.active_name(mesh)) and sharing.claim(mesh):
        names.rename_map(mesh, name, wanted)


def _active_row(mesh: Any) -> int:
    return mesh.attributes.find(names.PREFIX + names.active_name(mesh))


def _activate_row(mesh: Any, row: int) -> None:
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
_SHOW = BoolProperty(
    name="Show as Colors",
    description="Paint each face map in the 3D view. The meshes, renders and exports do not change",
    update=overlay.on_toggle,
)

FEATURE = Feature(
    classes=(*operators.CLASSES, *panel.CLASSES),
    properties=(
        (bpy.types.Mesh, "face_map_active", _ACTIVE),
        (bpy.types.Mesh, "face_map_name", _NAME),
        (bpy.types.Mesh, "face_map_index", _ROW),
        (bpy.types.WindowManager, "show_face_maps", _SHOW),
    ),
    handlers=(
        ("depsgraph_update_post", overlay.forget_changed),
        ("frame_change_post", overlay.forget_changed),
        ("load_post", overlay.forget_all),
        ("undo_post", overlay.forget_all),
        ("redo_post", overlay.forget_all),
    ),
    start=overlay.PAINT.start,
    stop=overlay.stop,
)
