"""Pieces of the interface that the features share."""

from collections.abc import Container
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


def draw_row(
    layout: UILayout, owner: Any, name: str, letters: str = "", text: str = "", differing: Container[str] = ()
) -> Any:
    """A labelled property; with `letters`, its values side by side, as the viewer lays them out.

    It is marked if it is among `differing`. Returns the layout of the values.
    """
    split, about = layout.split(factor=_LABEL_SHARE), owner.bl_rna.properties[name]
    label, values = split.row(), split.row(align=True)
    label.alignment = "RIGHT"
    label.label(text="" if about.type == "BOOLEAN" else text or about.name)
    for index, letter in enumerate(letters):
        values.prop(owner, name, index=index, text=letter.strip())
    if not letters:
        is_share = about.type in ("FLOAT", "INT") and about.hard_min == 0 and about.hard_max <= 255
        values.prop(owner, name, text=about.name * (about.type == "BOOLEAN"), slider=is_share)
    mark_differing(values, owner, name, differing)
    return values


def mark_differing(row: UILayout, owner: Any, name: str, differing: Container[str]) -> None:
    """With a button that gives the shown value to the whole selection. `owner` is a group of the scene."""
    if name in differing:
        mark = row.row(align=True)
        mark.ui_units_x = 0.9
        button: Any = mark.operator("object.prim_match", text="\u2260", translate=False)
        button.group, button.name = owner.path_from_id(), name


def draw_image_choice(row: Any, image: str, field: str) -> None:
    """A button with the name and the picture of `image`, which lists the textures."""
    from .images import image_called

    icon = {"icon_value": row.icon(image_called(image))} if image else {"icon": "IMAGE_DATA"}
    row.operator(
        "object.prim_texture_choose", text=image or "Choose", translate=not image, **icon
    ).field = field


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
