"""What a build's objects and pictures remember, as `linkset`, for their way back in-world."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context

from ...core.properties import Control, mixin
from ..controls.part import SECTIONS, Section
from ..kinds import is_part
from ..stored import refusal


def _show(obj: Any, section: str) -> None:
    if hasattr(bpy.data, "objects") and not refusal(obj):  # the file is out of reach while the add-on starts
        from ..effects.showing import show_section

        show_section(obj, section)


def _set_picture(group: Any, name: str) -> None:
    from ...core.images import image_called

    group.texture_id = ""
    group.image = image_called(name) if name else None


# A record names its image. What is stored points at it, and so follows a change of name.
_PICTURE: dict[str, Any] = {"get": lambda group: getattr(group.image, "name_full", ""), "set": _set_picture}


def _section_group(name: str, section: Section) -> type[bpy.types.PropertyGroup]:
    def declare(field: str, control: Control, default: object) -> object:
        def changed(group: Any, context: Context) -> None:
            if group.enabled or field == "enabled":
                _show(group.id_data, name)
            if group.id_data.is_property_set("prim_loop_piece"):
                from ..loop.update import follow_section

                follow_section(group.id_data, name, field)

        return control(
            update=changed, options=set(), **_PICTURE if field == "texture" else {"default": default}
        )

    defaults = section.record._field_defaults
    fields = {field: declare(field, control, defaults[field]) for field, control in section.controls.items()}
    fields["enabled"] = declare("enabled", section.switch, False)
    if "texture" in fields:
        fields["image"] = PointerProperty(type=bpy.types.Image, description="The picture")
    return type(f"Linkset{name.title().replace('_', '')}", (bpy.types.PropertyGroup, mixin(fields)), {})


_SECTION_GROUPS = {name: _section_group(name, section) for name, section in SECTIONS.items()}
_Sections = mixin(
    {
        name: PointerProperty(type=group, description=SECTIONS[name].switch.keywords["description"])
        for name, group in _SECTION_GROUPS.items()
    }
)


class LinksetHeldAsset(bpy.types.PropertyGroup):
    """An asset that 0.1.0 kept, named by its UUID."""

    text: PointerProperty(name="Data", description="The asset, in Base64", type=bpy.types.Text)


def _for_linkset(stored: str, name: str, description: str) -> object:
    """In-world, a flag holds for all the prims of a linkset."""

    def write(group: Any, value: bool) -> None:
        from ..linkset.selection import head_of

        head = head_of(group.id_data)
        for obj in (head, *head.children_recursive):
            if is_part(obj) and head_of(obj) == head and not refusal(obj):
                setattr(obj.linkset, stored, value)

    return BoolProperty(
        name=name, description=description, get=lambda group: getattr(group, stored), set=write, options=set()
    )


_PHYSICS_SHAPES = (
    ("PRIM", "Prim", "Collide with the shape itself"),
    ("NONE", "None", "Collide with nothing. A root prim cannot have this"),
    ("CONVEX", "Convex Hull", "Collide with a tight wrapping of the shape"),
)


class LinksetObject(bpy.types.PropertyGroup, _Sections):  # type: ignore[misc]
    prim_name: StringProperty(
        name="Imported Name", description="The name in the file, which is used until the object is renamed"
    )
    description: StringProperty(name="Description", description="The prim's description in-world")
    link_number: IntProperty(
        name="Link Number",
        description="The prim's place in its linkset: 1 is the root. Those with 0 come last, by name",
        min=0,
    )
    phantom: _for_linkset("is_phantom", "Phantom", "Avatars and objects pass through the whole linkset")
    physical: _for_linkset("is_physical", "Physical", "The whole linkset falls and can be pushed")
    physics_shape: EnumProperty(
        name="Physics Shape", description="What the prim collides with", items=_PHYSICS_SHAPES, options=set()
    )
    is_phantom: BoolProperty(description="This prim's own Phantom flag", options={"HIDDEN"})
    is_physical: BoolProperty(description="This prim's own Physical flag", options={"HIDDEN"})
    original: PointerProperty(description="Holds the imported file", type=bpy.types.Image, options={"HIDDEN"})
    origin: StringProperty(description="Which prim or region of that file this is", options={"HIDDEN"})
    is_copy: BoolProperty(description="A duplicate, which gets ids of its own", options={"HIDDEN"})
    is_followed: BoolProperty(description="It has a light, hover text or spin to keep up", options={"HIDDEN"})
    shown: StringProperty(description="What those were last drawn for", options={"HIDDEN"})
    light_object: PointerProperty(description="Draws its light", type=bpy.types.Object, options={"HIDDEN"})
    text_object: PointerProperty(
        description="Draws its hover text", type=bpy.types.Object, options={"HIDDEN"}
    )
    is_companion: BoolProperty(description="It draws its parent's light or text", options={"HIDDEN"})
    is_upload: BoolProperty(name="Is an Uploaded Mesh", description="In-world the object is a mesh asset")
    is_water: BoolProperty(name="Is Water", description="The object's height is that of a region's water")
    stored: StringProperty(description="Values from the file that are not drawn, as JSON", options={"HIDDEN"})
    assets: CollectionProperty(
        description="An uploaded mesh, or a region's ground textures",
        type=LinksetHeldAsset,
        options={"HIDDEN"},
    )


class LinksetHolder(bpy.types.PropertyGroup):
    image: PointerProperty(description="Holds some of an imported file", type=bpy.types.Image)


class LinksetImage(bpy.types.PropertyGroup):
    asset_id: StringProperty(name="UUID", description="The picture's id in-world; empty for a stand-in")
    checksum: StringProperty(description="Of the picture's file as it was imported", options={"HIDDEN"})
    original_key: StringProperty(
        description="Of the imported file whose index this holds", options={"HIDDEN"}
    )
    holders: CollectionProperty(description="Of that file", type=LinksetHolder, options={"HIDDEN"})


CLASSES = (*_SECTION_GROUPS.values(), LinksetHeldAsset, LinksetObject, LinksetHolder, LinksetImage)
