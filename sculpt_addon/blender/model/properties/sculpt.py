"""A sculpt's settings, kept on its mesh or NURBS surface as `sculpt`."""

from collections.abc import Sequence

import bpy
from bpy.props import BoolProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context

from ...core.properties import Control
from ..controls.prim import LOD_ITEMS
from ..controls.sculpt import BUILD, BUILD_ITEMS, INVERT, LOD, MIRROR, STITCHING, STITCHING_ITEMS
from ..types import Image, SculptSettings
from .live import may_change, rebuild

_NURBS = 2


def _view(declare: Control, store: str) -> object:
    """Of a stored value, so that a change can be refused."""

    def write(settings: SculptSettings, value: int) -> None:
        objection = "" if settings.is_sculpt else "it is not a sculpt"
        if store == "build_number" and (value == _NURBS) != (settings.build == "NURBS"):
            objection = "a mesh and a NURBS surface cannot become each other. Import again"
        if may_change(settings.id_data, objection):
            setattr(settings, store, value)
            rebuild(settings.id_data)

    return declare(get=lambda settings: getattr(settings, store), set=write, options=set())


def _map_chosen(settings: SculptSettings, context: Context) -> None:
    """A pointer can have no setter, so a choice that is refused is taken back."""
    if settings.is_sculpt and settings.map != settings.built_map:
        if may_change(settings.id_data):
            settings.built_map = settings.map
            rebuild(settings.id_data)
        else:
            settings.map = settings.built_map


def _texture_chosen(settings: SculptSettings, context: Context) -> None:
    from ..sculpt.nurbs import show_texture

    show_texture(settings.id_data, settings.nurbs_texture)


class SculptGroup(bpy.types.PropertyGroup):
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
    stitching: _view(STITCHING, "stitching_number")
    mirror: _view(MIRROR, "is_mirrored")
    invert: _view(INVERT, "is_inverted")
    lod: _view(LOD, "lod_number")
    build: _view(BUILD, "build_number")
    nurbs_texture: PointerProperty(
        name="Texture",
        description="The picture on a NURBS surface. A mesh has its texture under Faces",
        type=bpy.types.Image,
        update=_texture_chosen,
    )

    def start(
        self, image: Image | None, stitching: str, mirror: bool, invert: bool, lod: str, build: str
    ) -> None:
        """Make this a sculpt's, with no rebuild."""
        self.built_map = self.map = image
        self.stitching_number = 1 + _position(stitching, STITCHING_ITEMS)
        self.is_mirrored, self.is_inverted = mirror, invert
        self.lod_number, self.build_number = _position(lod, LOD_ITEMS), _position(build, BUILD_ITEMS)
        self.is_sculpt = True


def _position(identifier: str, items: Sequence[tuple[object, ...]]) -> int:
    return [item[0] for item in items].index(identifier)
