"""What meshes, objects and materials store about faces, and the panel's view of the chosen face."""

import math
from functools import cache
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    PointerProperty,
    StringProperty,
)

from ...geometry.prim.face_settings import ALL_SIDES, BUMPS, MAPPINGS, SHINY, FaceSettings
from ..interface import show_in_solid_view
from ..live import sharing

_BUMP_NAMES = {"BRIGHT": "Brightness", "DARK": "Darkness", "WOOD": "Woodgrain", "LARGETILE": "Large Tile"}
_MAPPING_TIPS = ("The texture is stretched over the face", "The texture keeps its size in metres")

# A field of FaceSettings -> how to declare it, for the operator and the panel alike.
FIELDS: dict[str, tuple[Any, dict[str, Any]]] = {
    "mapping": (
        EnumProperty,
        {
            "name": "Mapping",
            "description": "How the texture is laid on the face",
            "items": [(name, name.title(), tip) for name, tip in zip(MAPPINGS, _MAPPING_TIPS, strict=True)],
        },
    ),
    "repeats": (
        FloatVectorProperty,
        {
            "name": "Repeats",
            "description": "Across and up the face, or per half metre if planar. Negative flips",
            **{"size": 2, "default": (1, 1), "min": -10000, "max": 10000, "step": 10, "precision": 3},
        },
    ),
    "offset": (
        FloatVectorProperty,
        {
            "name": "Offset",
            "description": "How far the texture is slid across and up, in repeats",
            **{"size": 2, "min": -1, "max": 1, "step": 1, "precision": 3},
        },
    ),
    "rotation": (
        FloatProperty,
        {
            "name": "Rotation",
            "description": "How far the texture is turned",
            **{"subtype": "ANGLE", "soft_min": -math.tau, "soft_max": math.tau, "step": 100},
            **{"min": -100 * math.tau, "max": 100 * math.tau},
        },
    ),
    "color": (
        FloatVectorProperty,
        {
            "name": "Color",
            "description": "Tints the texture; sRGB, as in-world",
            **{"subtype": "COLOR_GAMMA", "default": (1, 1, 1), "min": 0, "max": 1},
        },
    ),
    "alpha": (
        FloatProperty,
        {"name": "Alpha", "description": "1 is solid and 0 invisible", "default": 1, "min": 0, "max": 1},
    ),
    "shiny": (
        EnumProperty,
        {
            "name": "Shininess",
            "description": "How much the face reflects",
            "items": [(name, name.title(), f"Shininess {number} of 3") for number, name in enumerate(SHINY)],
        },
    ),
    "fullbright": (
        BoolProperty,
        {"name": "Full Bright", "description": "Show the face unshaded, in any light"},
    ),
    "bump": (
        EnumProperty,
        {
            "name": "Bumpiness",
            "description": "Relief from the texture, or a likeness of an in-world pattern",
            "items": [(name, _BUMP_NAMES.get(name, name.title()), f"PRIM_BUMP_{name}") for name in BUMPS],
        },
    ),
    "glow": (
        FloatProperty,
        {"name": "Glow", "description": "How much light the face gives off", "min": 0, "max": 1, "step": 5},
    ),
}


def chosen_number(mesh: Any) -> int:
    """The face that the panel shows. The choice is of a side, so it outlives a change of numbers."""
    from .store import sides_of

    roles = list(sides_of(mesh))
    return roles.index(mesh.prim_faces.chosen) if mesh.prim_faces.chosen in roles else ALL_SIDES


def chosen_face(mesh: Any) -> FaceSettings:
    """For ALL_SIDES, face 0 speaks for the rest."""
    from . import store

    roles = list(store.sides_of(mesh))
    return store.read(mesh, roles[max(chosen_number(mesh), 0)]) if roles else store.BLANK


def _change(group: Any, **values: Any) -> None:
    from . import settings

    mesh = group.id_data
    if settings.has_faces(mesh) and not mesh.is_editmode and sharing.claim(mesh):
        obj = sharing.meant_user(mesh)
        size = settings.size_of(obj) if obj else tuple(group.size)
        settings.change_mesh_face(mesh, chosen_number(mesh), size, values)


def _view(field: str) -> Any:
    def read(group: Any) -> Any:
        value = getattr(chosen_face(group.id_data), field)
        if field == "bump" and value >= len(BUMPS):
            return 0
        return MAPPINGS.index(value) if field == "mapping" else value

    def write(group: Any, value: Any) -> None:
        _change(group, **{field: MAPPINGS[value] if field == "mapping" else value})

    kind, options = FIELDS[field]
    return kind(**options, get=read, set=write, options=set())


def _set_texture(group: Any, name: str) -> None:
    if not name or name in bpy.data.images:
        _change(group, texture=name)
        show_in_solid_view(bpy.context, "TEXTURE")


def _set_face(group: Any, value: int) -> None:
    from .store import sides_of

    group.chosen = ["", *sides_of(group.id_data)][value]


@cache  # Blender needs the strings kept alive
def _face_items(names: tuple[str, ...]) -> list[tuple[str, str, str, int]]:
    from .slots import label

    faces = [(str(n), label(n, name), f"Change face {n} only", n + 1) for n, name in enumerate(names)]
    return [("ALL_SIDES", "All Sides", "Change every face, and any that appears later", 0), *faces]


def _faces(group: Any, context: Any) -> list[tuple[str, str, str, int]]:
    from .store import sides_of

    return _face_items(tuple(sides_of(group.id_data).values()))


class SideSettings(bpy.types.PropertyGroup):
    values_json: StringProperty(description="The settings that differ from a blank face's")
    image: PointerProperty(type=bpy.types.Image, description="The side's texture")


class SideMaterial(bpy.types.PropertyGroup):
    material: PointerProperty(type=bpy.types.Material, description="Comes back when the side does")


class MaterialOrigin(bpy.types.PropertyGroup):
    look: StringProperty(description="The face settings that the material was made for")
    image: PointerProperty(type=bpy.types.Image, description="The texture that the material was made for")
    checksum: StringProperty(description="Of the material as it was made")


class Faces(bpy.types.PropertyGroup):
    sides: StringProperty(description="The role and name of each face that exists, as JSON")
    entries: CollectionProperty(type=SideSettings, description="Settings by role")
    materials: CollectionProperty(type=SideMaterial, description="The user's materials on vanished sides")
    is_named_by_look: BoolProperty(description="Materials are shared between faces of any number")
    has_planar: BoolProperty(description="Some side has planar mapping")
    size: FloatVectorProperty(
        description="The size that planar mapping was worked out for", default=(1, 1, 1)
    )
    chosen: StringProperty(description="The role of the face that the panel shows")

    # The rest is the panel's view of that face, and is not stored.
    face: EnumProperty(
        name="Face",
        description="The face to change",
        items=_faces,
        get=lambda group: chosen_number(group.id_data) + 1,
        set=_set_face,
        options=set(),
    )
    texture: StringProperty(
        name="Texture",
        description="The picture on the face",
        get=lambda group: chosen_face(group.id_data).texture,
        set=_set_texture,
    )
    mapping: _view("mapping")
    repeats: _view("repeats")
    repeats_per_meter: FloatVectorProperty(
        **FIELDS["repeats"][1]
        | {"name": "Repeats per Meter", "description": "Across and up. Negative flips"},
        get=lambda group: [2 * count for count in group.repeats],
        set=lambda group, counts: _change(group, repeats=(counts[0] / 2, counts[1] / 2)),
        options=set(),
    )
    offset: _view("offset")
    rotation: _view("rotation")
    color: _view("color")
    transparency: FloatProperty(
        name="Transparency",
        description="How much can be seen through the face",
        subtype="PERCENTAGE",
        min=0,
        max=100,
        precision=0,
        get=lambda group: 100 * (1 - chosen_face(group.id_data).alpha),
        set=lambda group, percent: _change(group, alpha=1 - percent / 100),
        options=set(),
    )
    shiny: _view("shiny")
    fullbright: _view("fullbright")
    bump: _view("bump")
    glow: _view("glow")


CLASSES = (SideSettings, SideMaterial, MaterialOrigin, Faces)
