"""The options of a height field's import."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ...core.picture_fields import picture_field
from ...model.controls.terrain import OF_ONE_FILE

_ENCODINGS = (
    ("AUTO", "Automatic", "Recognise tiles and false-colour palettes, and otherwise take the grey value"),
    ("LUMA", "Gray Value", "0.299 red + 0.587 green + 0.114 blue, from 0 to 1"),
    ("PALETTE_INDEX", "Palette Index", "The index into the palette, over 255"),
    ("TERRAIN_RGB", "Terrain-RGB", "Mapbox's tiles, in metres"),
    ("TERRARIUM", "Terrarium", "Mapzen's tiles, in metres"),
    ("OPENSIM", "OpenSimulator", "As a region loads a picture: a metre to the pixel, and white is 128 m"),
)
_COLOR_MODES = (
    ("AUTO", "Automatic", "Show a picture that has colours, and otherwise colour by height and slope"),
    ("NONE", "None", "Leave the terrain plain"),
    ("VERTEX", "Vertex Colors", "Give each vertex the colour of the picture there"),
    ("TEXTURE", "Texture", "Pack the picture into the file and lay it over the terrain"),
    ("RELIEF", "Height and Slope", "Green low ground, pale high ground and grey cliffs, as a small texture"),
)
_NO_DATA = (
    ("FILL", "Fill", "Span the gaps smoothly from the ground around them"),
    ("HOLE", "Leave Holes", "Make no faces there, nor where a picture is transparent"),
)
_BYTE_ORDERS = (
    ("AUTO", "Automatic", "Whichever gives smoother ground"),
    ("LITTLE", "Little-Endian", "Low byte first, which Unity calls Windows"),
    ("BIG", "Big-Endian", "High byte first, which Unity calls Mac"),
)
_TILES = (
    ("JOIN", "One Ground", "Join the files that know their places into one terrain"),
    ("PIECES", "Pieces That Meet", "Make a terrain of each, side by side and with no crack"),
    ("APART", "Apart", "Take no notice of their places, and put each at the 3D cursor"),
)
_TILE_ORDERS = (
    ("AUTO", "Automatic", "Whichever way makes the tiles' edges match"),
    ("NORTH", "Northward", "y0 is the southern row"),
    ("SOUTH", "Southward", "y0 is the northern row"),
)
_CROPS = (
    ("NONE", "None", "Take the whole ground"),
    ("CENTER", "Center and Size", "Take so many metres round a point"),
    ("CORNERS", "Corners", "Take what lies between two opposite corners"),
)
_COORDINATES = (
    ("DEGREES", "Latitude, Longitude", "In degrees, as a map site gives them"),
    ("FILE", "File's X, Y", "The file's own, or samples from its south-west corner if it has none"),
)
_HEIGHT_UNITS = (
    ("AUTO", "Automatic", "The unit that the file names. If it names none, the report says what was taken"),
    ("METERS", "Meters", "Whatever the file says"),
    ("FEET", "Feet", "0.3048 m"),
    ("US_FEET", "US Survey Feet", "1200 / 3937 m"),
)


class ImportOptions:
    encoding: EnumProperty(
        name="Encoding",
        description="How a picture's pixels hold heights",
        items=_ENCODINGS,
        options=OF_ONE_FILE,
    )
    size: FloatProperty(
        name="Size",
        description="The length of the longer side. 0 takes the true ground size, or else one that suits",
        min=0,
        max=1e9,
        unit="LENGTH",
    )
    z_scale: FloatProperty(
        name="Vertical Scale",
        description="Multiplies the file's metres, or its values from 0 to 1. "
        "0 keeps true proportions, or else picks some that suit",
        min=0,
        max=1e9,
        precision=3,
    )
    invert: BoolProperty(name="Invert", description="Make the high ground low and the low ground high")
    tiles: EnumProperty(
        name="Tiles", description="What becomes of files that know their places", items=_TILES
    )
    crop: EnumProperty(name="Crop", description="Import only an area", items=_CROPS, options=OF_ONE_FILE)
    crop_coordinates: EnumProperty(
        name="Coordinates", description="What the crop's points are given in", items=_COORDINATES
    )
    crop_center: StringProperty(
        name="Center",
        description="Of the crop: two coordinates, such as 46.558, 7.835. Empty takes the middle",
        options=OF_ONE_FILE,
    )
    crop_width: FloatProperty(
        name="Width",
        description="Of the crop, from west to east, in metres on the ground",
        default=1000,
        unit="LENGTH",
        min=0,
        max=1e8,
    )
    crop_depth: FloatProperty(
        name="Depth",
        description="Of the crop, from south to north. 0 makes it square",
        min=0,
        max=1e8,
        unit="LENGTH",
    )
    crop_from: StringProperty(
        name="From",
        description="One corner of the crop: two coordinates, such as 46.5, 7.8",
        options=OF_ONE_FILE,
    )
    crop_to: StringProperty(name="To", description="The opposite corner of the crop", options=OF_ONE_FILE)
    color_mode: EnumProperty(name="Color", description="How the terrain is coloured", items=_COLOR_MODES)
    color_image: StringProperty(
        name="Color Image",
        description="A picture of any size to colour the terrain with, in place of the file's own colours",
        subtype="FILE_PATH",
        options=OF_ONE_FILE,
    )
    color_image_field: picture_field("color_image", "Color Image")
    smooth_terraces: BoolProperty(
        name="Remove Terraces",
        description="Smooth away the steps of an 8-bit picture, moving no height by more than half a step",
    )
    blur: IntProperty(
        name="Blur", description="Soften everything within this many samples", min=0, max=256, soft_max=16
    )
    step: IntProperty(
        name="Step",
        description="Use only every so many samples each way",
        default=1,
        min=1,
        max=65536,
        soft_max=16,
    )
    max_error: FloatProperty(
        name="Max Error",
        description="Simplify the mesh, keeping it within this height of every sample. 0 keeps every sample",
        min=0,
        max=1e9,
        precision=3,
        unit="LENGTH",
    )
    max_triangles: IntProperty(
        name="Max Triangles",
        description="Simplify the ground to this many triangles, and report the error. 0 sets no limit",
        min=0,
        max=8_000_000,
    )
    fast: BoolProperty(
        name="Fast", description="Reach Max Error in less than half the time, with more and rounder triangles"
    )
    quads: BoolProperty(
        name="Quads", description="Make each cell of a full grid a quad, which suits Multires"
    )
    solid: BoolProperty(name="Solid Base", description="Add walls and a floor, watertight for printing")
    base_thickness: FloatProperty(
        name="Thickness",
        description="From the lowest ground down to the floor of the base. 0 takes a fiftieth of the size",
        min=0,
        max=1e9,
        unit="LENGTH",
    )
    no_data: EnumProperty(
        name="No Data", description="What becomes of samples with no height", items=_NO_DATA
    )
    no_data_value: StringProperty(
        name="No-Data Value",
        description="A height that stands for no data, besides the file's own and the customary ones",
        options=OF_ONE_FILE,
    )
    height_unit: EnumProperty(
        name="Height Unit", description="Of the file's heights", items=_HEIGHT_UNITS, options=OF_ONE_FILE
    )
    columns: IntProperty(
        name="Columns",
        description="The samples in each row of a .r32, .r16 or .raw file. 0 finds squares and whole regions",
        min=0,
        max=65536,
        options=OF_ONE_FILE,
    )
    byte_order: EnumProperty(
        name="Byte Order",
        description="Of a .r32, .r16 or .raw file",
        items=_BYTE_ORDERS,
        options=OF_ONE_FILE,
    )
    tile_order: EnumProperty(
        name="Y Counts",
        description="Of tiles named like land_x0_y0",
        items=_TILE_ORDERS,
        options=OF_ONE_FILE,
    )
    flip_rows: BoolProperty(
        name="Swap North and South",
        description="For a file whose rows run the other way",
        options=OF_ONE_FILE,
    )
