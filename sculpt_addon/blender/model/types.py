"""Blender's data-blocks with our properties on them, for the type checker. `properties/` explains each."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import bpy

Entry = TypeVar("Entry", covariant=True)


class Entries(Protocol[Entry]):
    def add(self) -> Entry: ...
    def get(self, name: str) -> Entry | None: ...
    def find(self, name: str) -> int: ...
    def remove(self, index: int) -> None: ...
    def clear(self) -> None: ...
    def __getitem__(self, index: int) -> Entry: ...
    def __iter__(self) -> Iterator[Entry]: ...
    def __len__(self) -> int: ...


class Group(Protocol):
    id_data: Any

    def is_property_set(self, name: str, /) -> bool: ...
    def property_unset(self, name: str, /) -> None: ...


class LiveState(Group, Protocol):
    fingerprint: str
    stopped: str
    is_shared: bool


class Prim(Group, Protocol):
    volume_json: str
    asked_json: str
    lod_number: int
    segment_count: int
    is_flexible: bool
    lod: str


class SculptSettings(Group, Protocol):
    is_sculpt: bool
    map: "Image | None"
    built_map: "Image | None"
    stitching: str
    mirror: bool
    invert: bool
    lod: str
    build: str
    nurbs_fingerprint: str
    nurbs_texture: "Image | None"
    problem: str


class Pictured(Group, Protocol):
    image: "Image | None"
    maps: Entries[Any]


class SideSettings(Pictured, Protocol):
    name: str
    values_json: str


class SideMaterial(Group, Protocol):
    name: str
    material: "Material"


class Faces(Group, Protocol):
    sides: str
    entries: Entries[SideSettings]
    materials: Entries[SideMaterial]
    is_named_by_look: bool
    has_planar: bool
    size: Any
    chosen: str
    texture: str
    mapping: str
    alpha_mode: str
    pbr: bool


class MaterialOrigin(Pictured, Protocol):
    look: str
    checksum: str


class HeightField(Group, Protocol):
    source: str
    columns: int
    rows: int
    width: float
    depth: float
    z_scale: float
    water_height: int
    place: str
    layout: str


class PartSettings(Group, Protocol):
    prim_name: str
    description: str
    link_number: int
    is_upload: bool
    is_water: bool
    stored: str
    assets: Entries[Any]
    original: "Image | None"
    origin: str
    is_copy: bool
    is_followed: bool
    shown: str
    is_companion: bool


class ImageOrigin(Group, Protocol):
    asset_id: str
    checksum: str
    original_key: str
    holders: Entries[Any]


class Pattern(Group, Protocol):
    source: "Object | None"
    mesh: Any  # None until a piece is chosen
    size: Any
    rotation: Any
    parent_scale: Any
    parent_rotation: Any
    stamp: str
    dressing: str


class Piece(Group, Protocol):
    tier: int
    column: int
    size: Any
    place: Any
    stamp: str
    origin: str
    copied: str
    is_source: bool


class Loop(Group, Protocol):
    is_loop: bool
    key: str
    patterns: Entries[Pattern]
    pendant: Pattern
    picture: "Image | None"
    problem: str
    mismatch: float

    def __getattr__(self, control: str) -> Any: ...


if TYPE_CHECKING:

    class Mesh(bpy.types.Mesh):
        prim_version: int
        prim_live: LiveState
        prim: Prim
        sculpt: SculptSettings
        prim_faces: Faces
        height_field: HeightField
        prim_loop_member: bool
        face_map_active: str
        face_map_name: str

    class Curve(bpy.types.Curve):
        sculpt: SculptSettings

    class Object(bpy.types.Object):
        data: Any
        scale: Any
        parent: Any
        children: tuple["Object", ...]
        prim_version: int
        prim_import: str
        prim_former_sides: str
        linkset: PartSettings
        prim_materials: Entries[SideMaterial]
        prim_loop: Loop
        prim_loop_piece: Piece

    class Material(bpy.types.Material):
        prim_version: int
        prim_face: MaterialOrigin

    class Image(bpy.types.Image):
        linkset: ImageOrigin

else:
    Mesh, Curve, Object = bpy.types.Mesh, bpy.types.Curve, bpy.types.Object
    Material, Image = bpy.types.Material, bpy.types.Image
