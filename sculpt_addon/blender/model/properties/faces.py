"""What meshes, objects and materials store about faces, and the panel's view of the chosen face."""

from functools import cache
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context

from ....errors import PrimwrightError
from ....geometry.prim.face_settings import BLANK_FACE, FaceSettings, value_of
from ...core.interface import show_in_solid_view
from ...core.properties import mixin
from ..controls.faces import FACE_CONTROLS, PICTURES, choices, field_value
from ..kinds import has_faces
from ..stored import refuse
from ..types import Faces


def _chosen_face(group: Faces) -> FaceSettings:
    """For ALL_SIDES, face 0 speaks for the rest."""
    from ..faces.store import faces_of

    return (faces_of(group.id_data) or [BLANK_FACE])[max(_chosen_number(group), 0)]


def _chosen_number(group: Faces) -> int:
    from ..faces.store import chosen_number

    return chosen_number(group.id_data)


def _change(group: Faces, **values: object) -> None:
    from ..edits import change_face

    try:
        if has_faces(group.id_data):
            change_face(group.id_data, _chosen_number(group), **values)
    except PrimwrightError as error:
        refuse(group.id_data, str(error).removeprefix(f"{group.id_data.name}: "))


def _view(field: str) -> object:
    names = choices(field)

    def read(group: Faces) -> object:
        value = value_of(_chosen_face(group), field)
        if FACE_CONTROLS[field].func is BoolProperty:
            return bool(value)
        return value if not names else names.index(value) if value in names else value * (value < len(names))

    def write(group: Faces, value: object) -> None:
        _change(group, **{field: field_value(field, value)})

    return FACE_CONTROLS[field](get=read, set=write, options=set())


def _picture(field: str) -> object:
    def write(group: Any, name: str) -> None:
        _change(group, **{field: name})
        show_in_solid_view(bpy.context, "TEXTURE")

    name, description = PICTURES[field]
    return StringProperty(
        name=name, description=description, get=lambda group: value_of(_chosen_face(group), field), set=write
    )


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
_REPEATS = FACE_CONTROLS["repeats"]
_Views = mixin(
    {field: _view(field) for field in FACE_CONTROLS} | {field: _picture(field) for field in PICTURES}
)


class SideSettingsGroup(bpy.types.PropertyGroup, _Images):  # type: ignore[misc]
    values_json: StringProperty(description="The settings that differ from a blank face's")


class SideMaterialGroup(bpy.types.PropertyGroup):
    material: PointerProperty(type=bpy.types.Material, description="Comes back when the side does")


class MaterialOriginGroup(bpy.types.PropertyGroup, _Images):  # type: ignore[misc]
    look: StringProperty(description="The face settings that the material was made for, as JSON")
    checksum: StringProperty(description="Of the material as it was made")


class FacesGroup(bpy.types.PropertyGroup, _Views):  # type: ignore[misc]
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
    chosen: StringProperty(description="The role of the face that the panel shows")

    # The rest, with the views, is the panel's picture of that face, and is not stored.
    face: EnumProperty(
        name="Face",
        description="The face to change",
        items=_faces,
        get=lambda group: _chosen_number(group) + 1,
        set=_set_face,
        options=set(),
    )
    repeats_per_meter: _REPEATS(
        name="Repeats per Meter",
        description="Across and up. Negative flips",
        get=lambda group: [2 * count for count in group.repeats],
        set=lambda group, counts: _change(group, repeats=(counts[0] / 2, counts[1] / 2)),
        options=set(),
    )
    transparency: FloatProperty(
        name="Transparency",
        description="How much can be seen through the face",
        **{"subtype": "PERCENTAGE", "min": 0, "max": 100, "precision": 0},
        get=lambda group: 100 * (1 - _chosen_face(group).alpha),
        set=lambda group, percent: _change(group, alpha=1 - percent / 100),
        options=set(),
    )


CLASSES = (MapImageGroup, SideSettingsGroup, SideMaterialGroup, MaterialOriginGroup, FacesGroup)
