"""The settings of an upload, for its operators and its objects."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty

from ...core.properties import control

# The stored order never changes.
PHYSICS_KINDS = (
    ("NONE", "None", "Collide with nothing"),
    ("BOX", "Box", "Collide with the bounding box"),
    ("HULL", "Hull", "Collide with one tight wrapping"),
    ("HULLS", "Several Hulls", "Collide with wrappings that leave rooms and doorways open"),
    ("MESH", "Mesh", "Collide with a few wide triangles. It is often the lightest for a large building"),
)
_AUTOMATIC = ("AUTO", "Automatic", "Several hulls for what is large enough to walk into, and else one")
# By the property that points at each, high to low.
LEVELS = {"medium": "Medium", "low": "Low", "lowest": "Lowest", "shape": "Physics Shape"}
ALL_LEVELS = {"high": "High"} | LEVELS

ERROR = control(
    FloatProperty,
    "Error",
    "How far a lower level may stray, in pixels where the viewer switches to it. More lowers the land impact",
    default=4,
    min=1,
    max=16,
    step=50,
    precision=1,
    subtype="PIXEL",
)
UPLOAD_CONTROLS = {
    "error": ERROR,
    "physics": control(
        EnumProperty, "Physics", "What avatars collide with", items=(_AUTOMATIC, *PHYSICS_KINDS)
    ),
    "drop_buried": control(
        BoolProperty,
        "Drop Buried Faces",
        "Leave out the faces inside other closed, opaque objects",
        default=True,
    ),
}
