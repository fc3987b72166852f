"""What meshes, objects and materials store about faces, and a script's view of one mesh's faces."""

from functools import cache
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatVectorProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context

from ....errors import PrimwrightError
from ....geometry.prim.face_settings import BLANK_FACE, FaceSettings
from ...core.properties import mixin
from ..kinds import has_faces
from ..stored import refuse
from ..types import Faces
from .face_views import face_views


def _chosen_face(group: Faces) -> FaceSettings:
    """For ALL_SIDES, face 0 speaks for the rest."""
    from ..faces.store import faces_of

    return (faces_of(group.id_data) or [BLANK_FACE])[max(_chosen_number(group), 0)]


def _chosen_number(group: Faces) -> int:
    from ..faces.store import chosen_number

    return chosen_number(group.id_data)


def _change(group: Faces, field: str, value: object) -> None:
    from ..edits import change_face

    try:
        if has_faces(group.id_data):
            change_face(group.id_data, _chosen_number(group), **{field: value})
    except PrimwrightError as error:
        refuse(group.id_data, str(error).removeprefix(f"{group.id_data.name}: "))


def _set_face(group: Faces, value: int) -> None:
    from ..faces.store import sides_of

    group.chosen = ["", *sides_of(group.id_data)][value]


@cache  # Blender needs the strings kept alive
def _face_items(names: tuple[str, ...]) -> list[tuple[str, str, str, int]]:
    from ..faces.slots import label

    faces = [(str(n), label(n, name), f"Change face {n} only", n + 1) for n, name in enumerate(names)]
    return [("ALL_SIDES", "All Sides", "Change every face, and any that appears later", 0), *faces]


def _faces(group: Any, context: Context | None) -> list[tuple[str, str, str, int]]:
    from ..faces.store import sides_of

    return _face_items(tuple(sides_of(group.id_data).values()))


class MapImageGroup(bpy.types.PropertyGroup):
    """Named after the value, such as normal_texture."""

    image: PointerProperty(type=bpy.types.Image, description="The map's picture")


_Images = mixin(
    {
        "image": PointerProperty(type=bpy.types.Image, description="The face's texture"),
        "maps": CollectionProperty(type=MapImageGroup, description="The face's other pictures"),
    }
)


class SideSettingsGroup(bpy.types.PropertyGroup, _Images):  # type: ignore[misc]
    values_json: StringProperty(description="The settings that differ from a blank face's")


class SideMaterialGroup(bpy.types.PropertyGroup):
    material: PointerProperty(type=bpy.types.Material, description="Comes back when the side does")


class MaterialOriginGroup(bpy.types.PropertyGroup, _Images):  # type: ignore[misc]
    look: StringProperty(description="The face settings that the material was made for, as JSON")
    checksum: StringProperty(description="Of the material as it was made")


class FacesGroup(bpy.types.PropertyGroup, face_views(_chosen_face, _change)):  # type: ignore[misc]
    sides: StringProperty(description="The role and name of each face that exists, as JSON")
    entries: CollectionProperty(type=SideSettingsGroup, description="Settings by role")
    materials: CollectionProperty(
        type=SideMaterialGroup, description="The user's materials on vanished sides"
    )
    is_named_by_look: BoolProperty(description="Materials are shared between faces of any number")
    has_planar: BoolProperty(description="Some side has planar mapping")
    size: FloatVectorProperty(
        description="The size that planar mapping was worked out for", default=(1, 1, 1)
    )
    chosen: StringProperty(description="The role of the face that the views show")

    # The rest, with the views, is a picture of that face, and is not stored.
    face: EnumProperty(
        name="Face",
        description="The face to change",
        items=_faces,
        get=lambda group: _chosen_number(group) + 1,
        set=_set_face,
        options=set(),
    )


CLASSES = (MapImageGroup, SideSettingsGroup, SideMaterialGroup, MaterialOriginGroup, FacesGroup)
