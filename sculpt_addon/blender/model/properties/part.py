"""What a build's objects and pictures remember, as `linkset`, for their way back in-world."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)
from bpy.types import Context

from ...core.properties import Control, mixin
from ..controls.part import SECTIONS, Section
from ..types import Group


def _section_group(name: str, section: Section) -> type[bpy.types.PropertyGroup]:
    def declare(field: str, control: Control, default: object) -> object:
        def changed(group: Group, context: Context) -> None:
            if group.id_data.is_property_set("prim_loop_piece"):
                from ..loop.update import follow_section

                follow_section(group.id_data, name, field)

        return control(default=default, update=changed)

    defaults = section.record._field_defaults
    fields = {field: declare(field, control, defaults[field]) for field, control in section.controls.items()}
    fields["enabled"] = declare("enabled", section.switch, False)
    return type(f"Linkset{name.title()}", (bpy.types.PropertyGroup, mixin(fields)), {})


_SECTION_GROUPS = {name: _section_group(name, section) for name, section in SECTIONS.items()}
_Sections = mixin(
    {
        name: PointerProperty(type=group, description=SECTIONS[name].switch.keywords["description"])
        for name, group in _SECTION_GROUPS.items()
    }
)


class LinksetHeldAsset(bpy.types.PropertyGroup):
    """An asset that no image holds, named by its UUID."""

    text: PointerProperty(name="Data", description="The asset, in Base64", type=bpy.types.Text)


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
    is_upload: BoolProperty(name="Is an Uploaded Mesh", description="In-world the object is a mesh asset")
    is_water: BoolProperty(name="Is Water", description="The object's height is that of a region's water")
    stored: StringProperty(description="Values from the file that are not drawn, as JSON", options={"HIDDEN"})
    assets: CollectionProperty(
        description="An uploaded mesh, or a region's ground textures",
        type=LinksetHeldAsset,
        options={"HIDDEN"},
    )


class LinksetImage(bpy.types.PropertyGroup):
    asset_id: StringProperty(name="UUID", description="The picture's id in-world; empty for a stand-in")
    checksum: StringProperty(description="Of the picture's file as it was imported", options={"HIDDEN"})


CLASSES = (*_SECTION_GROUPS.values(), LinksetHeldAsset, LinksetObject, LinksetImage)
