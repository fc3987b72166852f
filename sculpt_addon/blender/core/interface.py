"""Pieces of the interface that the features share."""

from typing import TYPE_CHECKING, Any

import bpy
from bpy.types import UILayout

_LABEL_SHARE = 0.4  # of a row, as in Blender's own split layouts


class SidebarPanel(bpy.types.Panel):
    if TYPE_CHECKING:
        layout: UILayout

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Prims"


class DropHandler(bpy.types.FileHandler):
    """Lets files be dropped on the 3D view or the Outliner."""

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return context.area is not None and context.area.type in {"VIEW_3D", "OUTLINER"}


def labelled(layout: UILayout) -> Any:
    """The layout, set to put each property's name in a column on its left."""
    layout.use_property_split, layout.use_property_decorate = True, False
    return layout


def draw_properties(layout: UILayout, owner: Any, *names: str) -> None:
    column = labelled(layout.column())
    for name in names:
        column.prop(owner, name)


def draw_pair(layout: UILayout, owner: Any, name: str, letters: str, text: str = "") -> None:
    """A property's two values side by side, as the viewer lays them out."""
    split = layout.split(factor=_LABEL_SHARE)
    label, values = split.row(), split.row(align=True)
    label.alignment = "RIGHT"
    label.label(text=text or owner.bl_rna.properties[name].name)
    for index, letter in enumerate(letters):
        values.prop(owner, name, index=index, text=letter)


def draw_wrapped(layout: UILayout, context: bpy.types.Context, text: str, icon: Any = "NONE") -> None:
    """Text that would be cut off as one label, broken to the region's width."""
    import textwrap

    pixels = context.region.width / context.preferences.system.ui_scale
    column = layout.column(align=True)
    for index, line in enumerate(textwrap.wrap(text, max(int((pixels - 90) / 6.2), 16))):
        column.label(text=line, icon=icon if index == 0 or icon == "NONE" else "BLANK1")


def show_in_solid_view(context: bpy.types.Context, color_type: str) -> None:
    """Let Solid shading show vertex colours (VERTEX) or textures (TEXTURE), unless the user chose a look."""
    for area in context.screen.areas if context.screen else ():
        shading: Any = getattr(area.spaces.active, "shading", None)
        if shading and shading.color_type in {"MATERIAL", "VERTEX", "TEXTURE"}:
            shading.color_type = color_type
