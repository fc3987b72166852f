"""Pieces of the interface that the features share."""

from collections.abc import Callable
from typing import Any

import bpy

LOD_ITEMS = (
    ("HIGH", "High", "What the viewer draws close up"),
    ("MEDIUM", "Medium", "What the viewer draws a little way off"),
    ("LOW", "Low", "What the viewer draws far off"),
    ("LOWEST", "Lowest", "What the viewer draws at the greatest distance"),
)


class SidebarPanel(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Prims"


class DropHandler(bpy.types.FileHandler):
    """Lets files be dropped on the 3D view or the Outliner."""

    @classmethod
    def poll_drop(cls, context: bpy.types.Context) -> bool:
        return context.area is not None and context.area.type in {"VIEW_3D", "OUTLINER"}


def menu_entry(operator: str, text: str, icon: str = "NONE") -> Callable[[Any, Any], None]:
    def draw(menu: Any, context: bpy.types.Context) -> None:
        menu.layout.operator(operator, text=text, icon=icon)

    return draw


def draw_wrapped(layout: Any, context: bpy.types.Context, text: str, icon: str = "NONE") -> None:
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
