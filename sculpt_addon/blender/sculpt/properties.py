"""A sculpt's settings, kept on its mesh or NURBS surface as `sculpt`."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty, PointerProperty, StringProperty

from ..interface import LOD_ITEMS
from ..live import Generator, sharing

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
_NURBS = 2
STITCHING_TIP = "Which edges of the map are joined"
BUILD_TIP = "What to make of the map"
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


def _refresh(data: Any) -> None:
    from .objects import refresh

    refresh(data)


def _may_change(data: Any) -> bool:
    return sharing.claim(data) if isinstance(data, bpy.types.Mesh) else True


def _control(kind: Any, store: str, **definition: Any) -> Any:
    """A view of a stored value, so that a mesh shared by an import can be parted before it changes."""

    def write(settings: Any, value: int) -> None:
        if not settings.is_sculpt:
            sharing.warn(settings.id_data, "it is not a sculpt")
        elif store == "build_number" and (value == _NURBS) != (settings.build_number == _NURBS):
            sharing.warn(
                settings.id_data, "a mesh and a NURBS surface cannot become each other. Import again"
            )
        elif _may_change(settings.id_data):
            setattr(settings, store, value)
            _refresh(settings.id_data)

    return kind(get=lambda settings: getattr(settings, store), set=write, options=set(), **definition)


def _map_chosen(settings: Any, context: bpy.types.Context) -> None:
    """A pointer can have no setter, so the choice is taken back until the mesh is free to change."""
    chosen = settings.map
    if settings.is_sculpt and chosen != settings.built_map:
        settings.map = settings.built_map
        if _may_change(settings.id_data):
            settings.built_map = chosen
            settings.map = chosen
            _refresh(settings.id_data)


def _texture_chosen(settings: Any, context: bpy.types.Context) -> None:
    from .nurbs import show_texture

    show_texture(settings.id_data, settings.nurbs_texture)


class SculptSettings(bpy.types.PropertyGroup):
    is_sculpt: BoolProperty(name="Is a Sculpt", description="Whether the shape is built from a sculpt map")
    built_map: PointerProperty(description="The map in use", type=bpy.types.Image, options={"HIDDEN"})
    stitching_number: IntProperty(description="The stored stitching", default=1, options={"HIDDEN"})
    is_mirrored: BoolProperty(description="The stored Mirror flag", options={"HIDDEN"})
    is_inverted: BoolProperty(description="The stored Inside-out flag", options={"HIDDEN"})
    lod_number: IntProperty(description="The level of detail, counted from High", options={"HIDDEN"})
    build_number: IntProperty(description="The stored kind of build", options={"HIDDEN"})
    nurbs_fingerprint: StringProperty(description="A checksum of the points as built", options={"HIDDEN"})
    problem: StringProperty(description="Why the viewer would not show this map", options={"HIDDEN"})

    map: PointerProperty(name="Map", description="The sculpt map", type=bpy.types.Image, update=_map_chosen)
    stitching: _control(
        EnumProperty, "stitching_number", name="Stitching", description=STITCHING_TIP, items=STITCHING_ITEMS
    )
    mirror: _control(BoolProperty, "is_mirrored", name="Mirror", description=MIRROR_TIP)
    invert: _control(BoolProperty, "is_inverted", name="Inside-out", description=INVERT_TIP)
    lod: _control(EnumProperty, "lod_number", name="Detail", description=LOD_TIP, items=LOD_ITEMS)
    build: _control(EnumProperty, "build_number", name="Build", description=BUILD_TIP, items=BUILD_ITEMS)
    nurbs_texture: PointerProperty(
        name="Texture",
        description="The picture on a NURBS surface. A mesh has its texture under Faces",
        type=bpy.types.Image,
        update=_texture_chosen,
    )

    def start(self, image: Any, stitching: str, mirror: bool, invert: bool, lod: str, build: str) -> None:
        """Make this a sculpt's, with no rebuild."""
        self.built_map = self.map = image
        self.stitching_number = 1 + _position(stitching, STITCHING_ITEMS)
        self.is_mirrored, self.is_inverted = mirror, invert
        self.lod_number, self.build_number = _position(lod, LOD_ITEMS), _position(build, BUILD_ITEMS)
        self.is_sculpt = True


def _position(identifier: str, items: Any) -> int:
    return [item[0] for item in items].index(identifier)


def _is_sculpt(data: Any) -> bool:
    """Without reading `sculpt`, which would add the group to every mesh."""
    return data.is_property_set("sculpt") and data.sculpt.is_sculpt


GENERATOR = Generator(
    "sculpt", _is_sculpt, rebuild=_refresh, forget=lambda mesh: mesh.property_unset("sculpt")
)


def settings_of(obj: Any) -> Any:
    """The object's sculpt settings, or None if it is no sculpt."""
    return obj.data.sculpt if obj and obj.type in {"MESH", "SURFACE"} and _is_sculpt(obj.data) else None
