"""The list from which a face's texture is chosen. Blender's own would hold every image of an import."""

from typing import Any

import bpy
from bpy.props import EnumProperty, StringProperty
from bpy.types import Context, Event

from ...core.operators import Operator
from ...core.text import natural_order
from ...model.kinds import active, has, has_faces
from ...model.selected import first_selected

_NO_TEXTURE = "\n"  # which no name holds
_items: list[tuple[str, str, str, Any, int]] = []  # Blender needs the strings kept alive


def textures() -> list[Any]:
    """All but sculpt maps, the holders of imported files and Blender's own. Those with names come first."""
    maps = {has(data, "sculpt", "map") for data in (*bpy.data.meshes, *bpy.data.curves)}
    found = [
        image
        for image in list[Any](bpy.data.images)
        if image.type not in ("RENDER_RESULT", "COMPOSITING")
        and not image.name.startswith(".")
        and not (image in maps and image.colorspace_settings.is_data)
    ]
    return sorted(
        found, key=lambda each: (each.name == has(each, "linkset", "asset_id"), natural_order(each.name))
    )


def _list_textures() -> None:
    icon: Any = bpy.types.UILayout.icon
    _items[:] = [(_NO_TEXTURE, "None", "", "X", 0)]
    _items.extend((each.name_full, each.name_full, "", icon(each), n) for n, each in enumerate(textures(), 1))


class OBJECT_OT_prim_texture_choose(Operator):
    """Choose a picture that is open in Blender"""

    bl_idname = "object.prim_texture_choose"
    bl_label = "Choose Texture"
    bl_options = {"UNDO", "INTERNAL"}
    bl_property = "image"

    image: EnumProperty(name="Picture", description="The picture to use", items=lambda self, context: _items)
    field: StringProperty(
        description="Of the chosen faces, or else projector", default="texture", options={"HIDDEN"}
    )

    @classmethod
    def poll(cls, context: Context) -> bool:
        return cls.require(first_selected(context, has_faces) or context.object, "Select a prim or a sculpt")

    def invoke(self, context: Context, event: Event) -> set[Any]:
        _list_textures()
        context.window_manager.invoke_search_popup(self)
        return {"INTERFACE"}

    def run(self, context: Context) -> None:
        name = self.image.replace(_NO_TEXTURE, "")
        if self.field == "projector":
            active(context).linkset.projector.texture = name
        else:
            setattr(context.scene.selected_faces, self.field, name)
