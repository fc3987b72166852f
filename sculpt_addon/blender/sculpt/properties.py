"""A sculpt's settings, kept on its mesh or NURBS surface as `sculpt`."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, PointerProperty

from ..interface import LOD_ITEMS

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
MIRROR_TIP = "Mirror the shape along X, as the viewer's Mirror box does"
INVERT_TIP = "Turn the surface inside out, as the viewer's Inside-out box does"
LOD_TIP = "Which of the viewer's levels of detail to show"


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


def parse_map_size(identifier: str) -> tuple[int, int]:
    """The width and height of one of MAP_SIZE_ITEMS."""
    width, height = identifier.split("x")
    return int(width), int(height)


def _rebuild(settings: Any, context: bpy.types.Context) -> None:
    if settings.is_sculpt:
        from . import objects

        objects.refresh(settings.id_data)


class SculptSettings(bpy.types.PropertyGroup):
    is_sculpt: BoolProperty(name="Is a Sculpt", description="Whether the shape is built from a sculpt map")
    map: PointerProperty(name="Map", description="The sculpt map", type=bpy.types.Image, update=_rebuild)
    stitching: EnumProperty(
        name="Stitching",
        description="Which edges of the map are joined",
        items=STITCHING_ITEMS,
        update=_rebuild,
    )
    mirror: BoolProperty(name="Mirror", description=MIRROR_TIP, update=_rebuild)
    invert: BoolProperty(name="Inside-out", description=INVERT_TIP, update=_rebuild)
    lod: EnumProperty(name="Detail", description=LOD_TIP, items=LOD_ITEMS, update=_rebuild)
    build: EnumProperty(
        name="Build", description="What is made of the map", items=BUILD_ITEMS, update=_rebuild
    )
    fingerprint: bpy.props.StringProperty(options={"HIDDEN"})
    problem: bpy.props.StringProperty(
        description="Why the shape does not follow its settings", options={"HIDDEN"}
    )


def settings_of(obj: bpy.types.Object | None) -> Any:
    """The object's sculpt settings, or None if it is no sculpt."""
    settings = getattr(obj and obj.data, "sculpt", None)
    return settings if settings and settings.is_sculpt else None
