"""A sculpt's controls, and the sizes of maps."""

from typing import Any

from bpy.props import BoolProperty, EnumProperty

from ...core.properties import control
from .prim import LOD_ITEMS

# The numbers are those of PRIM_SCULPT_TYPE_* in scripts.
STITCHING_ITEMS = (
    ("SPHERE", "Sphere", "Join the sides, and close the top and bottom to points", 1),
    ("TORUS", "Torus", "Join the sides, and join the top to the bottom", 2),
    ("PLANE", "Plane", "Join nothing", 3),
    ("CYLINDER", "Cylinder", "Join the sides only", 4),
)
BUILD_ITEMS = (
    ("MESH", "Mesh", "A smooth quad mesh, as the viewer draws it"),
    ("POINTS", "Points", "The control vertices, as dots in their map colours"),
    ("NURBS", "NURBS", "A NURBS surface on the control vertices"),
)
STITCHING = control(EnumProperty, "Stitching", "Which edges of the map are joined", items=STITCHING_ITEMS)
MIRROR = control(BoolProperty, "Mirror", "Mirror the shape along X, as the viewer's Mirror box does")
INVERT = control(
    BoolProperty, "Inside-out", "Turn the surface inside out, as the viewer's Inside-out box does"
)
LOD = control(EnumProperty, "Detail", "Which of the viewer's levels of detail to show", items=LOD_ITEMS)
BUILD = control(EnumProperty, "Build", "What to make of the map", items=BUILD_ITEMS)
TEXTURE_SIDES = 128, 256, 512, 1024, 2048
TEXTURE_SIZE = control(
    EnumProperty,
    "Texture Size",
    "The side of the texture in pixels",
    items=[(str(side), f"{side} x {side}", f"A texture {side} pixels square") for side in TEXTURE_SIDES],
    default="512",
)


def _map_size_item(width: int, height: int) -> tuple[str, str, str]:
    upload = (
        "Can be uploaded without loss" if width * height <= 128 * 128 else "Too large for a lossless upload"
    )
    detail = "full detail" if width * height >= 64 * 64 else f"{width * height // 4} faces at most"
    return f"{width}x{height}", f"{width} x {height}", f"{upload}; {detail}"


_SIDES = [2**power for power in range(3, 11)]
_SIZES = [(w, h) for w in _SIDES for h in _SIDES if w * h <= 128 * 128 or w == h]
# The usual sizes, which have 4,096 pixels, come first, and of each kind the squarest.
_SIZES.sort(key=lambda size: (size[0] * size[1] != 4096, size[0] * size[1], max(size), size))
MAP_SIZE_ITEMS = tuple(_map_size_item(*size) for size in _SIZES)


def map_size_items(automatic: str, name: str = "Automatic") -> tuple[tuple[str, str, str], ...]:
    return ("AUTO", name, automatic), *MAP_SIZE_ITEMS


def parse_map_size(identifier: str) -> Any:
    """The width and height of one of MAP_SIZE_ITEMS, or None for AUTO."""
    return None if identifier == "AUTO" else tuple(map(int, identifier.split("x")))


def stitching_items(automatic: str) -> tuple[tuple[str, str, str, int], ...]:
    return ("AUTO", "Automatic", automatic, 0), *STITCHING_ITEMS
