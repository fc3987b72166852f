"""What a build's objects and pictures remember, as `linkset`, for their way back in-world."""

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)


class LinksetFlexi(bpy.types.PropertyGroup):
    enabled: BoolProperty(
        name="Flexible Path", description="The prim bends and sways in-world. Blender draws it at rest"
    )
    softness: IntProperty(
        name="Softness", description="How many joints the path has", default=2, min=0, max=3
    )
    gravity: FloatProperty(
        name="Gravity", description="How much it droops", default=0.3, min=-10, max=15.5, soft_max=10
    )
    drag: FloatProperty(
        name="Drag", description="How much the air slows it", default=2, min=0, max=12.7, soft_max=10
    )
    wind: FloatProperty(name="Wind", description="How much the wind moves it", min=0, max=25.5, soft_max=10)
    tension: FloatProperty(
        name="Tension", description="How stiff it is", default=1, min=0, max=12.7, soft_max=10
    )
    force: FloatVectorProperty(
        name="Force",
        description="A steady push along the region's axes",
        subtype="XYZ",
        soft_min=-10,
        soft_max=10,
    )


class LinksetHeldAsset(bpy.types.PropertyGroup):
    """An asset that no image holds, named by its UUID."""

    text: PointerProperty(name="Data", description="The asset, in Base64", type=bpy.types.Text)


class LinksetObject(bpy.types.PropertyGroup):
    prim_name: StringProperty(
        name="Imported Name", description="The name in the file, which is used until the object is renamed"
    )
    description: StringProperty(name="Description", description="The prim's description in-world")
    link_number: IntProperty(
        name="Link Number",
        description="The prim's place in its linkset: 1 is the root. Those with 0 come last, by name",
        min=0,
    )
    flexi: PointerProperty(name="Flexible Path", description="How the prim bends in-world", type=LinksetFlexi)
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
