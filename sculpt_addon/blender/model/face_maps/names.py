"""A mesh's list of face maps. Each is a boolean face attribute, which joins and modifiers carry along."""

import bpy

from ....errors import ShapeError
from ...core.text import MAX_NAME_BYTES, natural_order, shortened
from ..types import Mesh

PREFIX = "fm:"  # short enough that an attribute's name has room for it and for any name of a map


def is_face_flag(attribute: bpy.types.Attribute) -> bool:
    return attribute.domain == "FACE" and attribute.data_type == "BOOLEAN"


def is_face_map(attribute: bpy.types.Attribute) -> bool:
    return attribute.name.startswith(PREFIX) and is_face_flag(attribute)


def map_names(mesh: bpy.types.Mesh) -> list[str]:
    """In index order. They are sorted, because Blender does not keep attributes in order."""
    attributes = mesh.attributes
    prefixed = (name for name in attributes.keys() if name.startswith(PREFIX))  # noqa: SIM118
    found = (name.removeprefix(PREFIX) for name in prefixed if is_face_flag(attributes[name]))
    return sorted(found, key=natural_order)


def active_name(mesh: Mesh) -> str:
    """The map that the panel highlights, or "" if there are none."""
    names = map_names(mesh)
    return mesh.face_map_active if mesh.face_map_active in names else next(iter(names), "")


def existing_name(mesh: Mesh, name: str) -> str:
    """`name`, or the active map's if it is empty."""
    names = map_names(mesh)
    if not names:
        raise ShapeError("This mesh has no face maps. Add one first")
    if name and name not in names:
        raise ShapeError(f'There is no face map called "{name}". Choose one of: {", ".join(names)}')
    return name or active_name(mesh)


def unused_name(mesh: bpy.types.Mesh, wanted: str) -> str:
    """`wanted`, cut to fit, and numbered if the mesh already has it."""
    name = stem = shortened(wanted) or "FaceMap"
    number = 0
    while PREFIX + name in mesh.attributes:
        number += 1
        name = f"{shortened(stem, MAX_NAME_BYTES - 4)}.{number:03}"
    return name


def add_map(mesh: bpy.types.Mesh, wanted: str) -> str:
    """Add an empty map, and return the name that it got."""
    name = unused_name(mesh, wanted)
    attribute = mesh.attributes.new(PREFIX + name, "BOOLEAN", "FACE")
    if attribute is None:
        raise ShapeError(f'A vertex group is called "{PREFIX}{name}". Rename it, or choose another name')
    return attribute.name.removeprefix(PREFIX)


def rename_map(mesh: Mesh, name: str, wanted: str) -> None:
    if wanted and wanted != name:
        mesh.face_map_active = unused_name(mesh, wanted)
        mesh.attributes[PREFIX + name].name = PREFIX + mesh.face_map_active
        mesh.update_tag()


def remove_map(mesh: bpy.types.Mesh, name: str) -> None:
    mesh.attributes.remove(mesh.attributes[PREFIX + name])
