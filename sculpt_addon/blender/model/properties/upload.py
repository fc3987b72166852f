"""What the objects of an upload keep, as `mesh_upload`."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty, StringProperty

from ...core.properties import mixin
from ..controls.upload import ERROR, LEVELS, PHYSICS_KINDS


def _may_be_level(group: Any, obj: bpy.types.Object) -> bool:
    return obj.type == "MESH" and obj != group.id_data


_Levels = mixin(
    {
        field: PointerProperty(
            name=name,
            description="The object for this level, which is stretched to the high one's bounds. "
            "Choose your own, or clear it to have one made",
            type=bpy.types.Object,
            poll=_may_be_level,
        )
        for field, name in LEVELS.items()
    }
)


class MeshUploadGroup(bpy.types.PropertyGroup, _Levels):  # type: ignore[misc]
    is_high: BoolProperty(description="The object is the high level of an upload", options={"HIDDEN"})
    is_holder: BoolProperty(description="The object is the Empty over an upload's parts", options={"HIDDEN"})
    error: ERROR(options=set())
    physics: EnumProperty(
        name="Physics Type",
        description="What the physics object stands for",
        items=PHYSICS_KINDS,
        options=set(),
    )
    checksum: StringProperty(description="Of a lower level's mesh as it was made", options={"HIDDEN"})
    made_from: StringProperty(description="The checksum of the high level at that time", options={"HIDDEN"})
